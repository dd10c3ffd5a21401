# shellcheck shell=bash
# The set-up that tools/play, tools/test, tools/release, tools/fuzz and .ci/run share. They source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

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

can_build() { has cc && has pkg-config && pkg-config --exists alsa libudev wayland-client xkbcommon; }

need_game() {
  need_rust
  need can_build gcc libc6-dev pkg-config libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev \
    libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1 libvulkan1 mesa-vulkan-drivers
}

can_drive_a_window() { has Xvfb && has xdotool && has import; }

need_virtual_screen() { need can_drive_a_window xvfb xauth xdotool imagemagick; }

can_run_python() { has python3 && python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; }

need_python() {
  can_run_python || need can_run_python python3
  can_run_python || fail "The tools need Python 3.10 or newer, as python3."
}
