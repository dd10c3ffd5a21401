# shellcheck shell=bash
# The set-up that the scripts in tools and .ci/run share. They source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Outside the clone, for the tools that are fetched once.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tiltway

has() { command -v "$1" >/dev/null; }

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

uses_apt() { grep -qsE '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release && has apt-get; }

# Installs whichever of these Debian packages are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    has sudo || fail "Some system packages are missing. As root, run:" "  apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing system packages: ${missing[*]}" >&2
  # One broken third-party source fails the update, though the packages can still be had.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need PROBE PACKAGE...: installs the packages on Debian and Ubuntu. On another Linux it names them, if PROBE fails.
need() {
  local probe=$1
  shift
  if uses_apt; then
    install_packages "$@"
  elif [ "$(uname -s)" = Linux ] && ! "$probe"; then
    fail "Some system packages are missing. Install your system's equivalents of these Debian packages:" "  $*"
  fi
}

need_rust() {
  local wanted found
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  wanted=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$root/Cargo.toml")
  has cargo || fail "Tiltway needs Rust $wanted or newer. Install it from https://rustup.rs, then run this again."
  found=$(cargo --version | cut -d ' ' -f 2)
  [ "$(printf '%s\n' "$wanted" "$found" | sort -V | sed -n 1p)" = "$wanted" ] ||
    fail "Tiltway needs Rust $wanted or newer, and this is $found. Run 'rustup update', or see https://rustup.rs."
}

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

# A whole toolchain from conda-forge, for when rustup is missing or cannot add a target. conda-forge has no 1.95.
use_conda_rust() {
  local version=1.96.0 folder=$cache/rust-cross
  [ -x "$folder/bin/cargo" ] ||
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge \
      "rust=$version" "rust-src=$version" "rust-std-wasm32-unknown-unknown=$version" >&2
  PATH=$folder/bin:$PATH
}

# need_target TARGET: sets up this shell's cargo to build for another platform, in a target folder of its own.
# It changes the environment, so call it in a subshell if a native build follows.
need_target() {
  need_rust
  export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/cross
  has_target "$1" || rustup target add "$1" >/dev/null 2>&1 || true
  # rustup may not be what gave this shell its cargo.
  if has_target "$1"; then
    return
  fi
  has micromamba || fail "Rust's library for $1 is missing. Add it with 'rustup target add $1', then run this again."
  use_conda_rust
  # conda-forge has the standard library of few targets. For the rest, cargo builds it from source.
  has_target "$1" || export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
}

can_build() { has cc && has pkg-config && pkg-config --exists alsa libudev wayland-client xkbcommon; }

need_game() {
  need_rust
  need can_build gcc libc6-dev pkg-config libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev \
    libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1 libvulkan1 mesa-vulkan-drivers
}

can_drive_a_window() { has Xvfb && has xdotool && has import; }

need_virtual_screen() { need can_drive_a_window xvfb xauth xdotool imagemagick; }

has_postgres() { has initdb && has pg_isready && has timeout; }

# The server's tests start their own, on the loopback address.
need_postgres() { need has_postgres postgresql; }

has_mingw_and_wine() { has x86_64-w64-mingw32-gcc && has x86_64-w64-mingw32-windres && has wine; }

need_mingw_and_wine() { need has_mingw_and_wine gcc-mingw-w64-x86-64 wine wine64; }

can_run_python() { has python3 && python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; }

need_python() {
  can_run_python || need can_run_python python3
  can_run_python || fail "The tools need Python 3.10 or newer, as python3."
}

has_node() { has node && has npm; }

# need_node VERSION: at least that major version.
need_node() {
  has_node || need has_node nodejs npm
  [ "$(node --print 'parseInt(process.versions.node)')" -ge "$1" ] ||
    fail "This needs Node $1 or newer, and this is $(node --version). See https://nodejs.org."
}

# Installs the packages that tools/page/package.json names.
need_node_packages() {
  need_node 18
  [ "$root/tools/page/node_modules/.package-lock.json" -nt "$root/tools/page/package-lock.json" ] ||
    npm ci --prefix "$root/tools/page" --silent >&2
}
