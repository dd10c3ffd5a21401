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

defaults:
  run:
    shell: bash

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - &check-out
        uses: actions/checkout@v7
        with:
          persist-credentials: false
      - &install-rust
        name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Run the golden hashes
        run: |
          cargo test --locked --no-default-features golden | tee golden.log
          # A filter that matches no test would pass too.
          grep -q '^test result: ok\. [1-9]' golden.log

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            command: tools/release
          # These runners have no GPU to rely on, so the unpacked game only simulates its stage.
          - os: windows-latest
            command: python tools/make_release.py --no-window
          - os: macos-latest
            command: tools/release --no-window
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    steps:
      - *check-out
      - *install-rust
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Make the archive
        run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v7
        with:
          name: tiltway-${{ runner.os }}
          path: dist/tiltway-*
          if-no-files-found: error

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - *check-out
      - *install-rust
      - name: Build the site
        run: tools/web
      - uses: actions/upload-artifact@v7
        with:
          name: tiltway-web
          path: dist/web
          if-no-files-found: error
      - name: Verify the replays with it, and play it in Chromium
        run: tools/check-platforms wasm32 chromium --site dist/web

  emulated:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - *check-out
      - *install-rust
      - name: Verify the replays under QEMU and Wine
        run: tools/check-platforms arm64 windows
