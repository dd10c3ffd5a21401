# A replay must give the same bits everywhere, and the game must build everywhere.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Run the golden hashes
        run: |
          cargo test --locked --no-default-features golden | tee golden.log
          # A filter that matches no test would pass too.
          grep -q '^test result: ok\. [1-9]' golden.log
      - name: Install system packages
        if: runner.os == 'Linux'
        run: bash -ec 'source tools/setup.sh; need_game'
      - name: Build the game
        run: cargo run --locked --bin tiltway -- --version
