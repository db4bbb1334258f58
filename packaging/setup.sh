#!/usr/bin/env bash
# Installs the missing system packages, then builds .venv. With nothing to do, it returns at once.
set -euo pipefail
cd "$(dirname "$0")/.."

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# Some libraries gained a t64 suffix in Debian 13 and Ubuntu 24.04.
is_installed() {
  [[ "$(dpkg-query -W -f '${db:Status-Status} ' "$1" "$1t64" 2>/dev/null)" =~ (^| )installed ]]
}

require_packages() {
  has_apt || return 0
  local missing=() as_root=() package
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing: ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  if [ "$(id -u)" = 0 ] || { command -v sudo >/dev/null && sudo true; }; then
    "${as_root[@]}" apt-get update -qq || true # one broken source should not stop the others
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" && return 0
  fi
  echo "Some system packages are missing. Run this as root, then try again:" >&2
  echo "  apt-get update && apt-get install -y ${missing[*]}" >&2
  exit 1
}

# 3.11 comes first because it is the only current Python with a pybullet wheel.
find_python() {
  local candidate
  for candidate in ${PYTHON:-python3.11 python3 python3.12 python3.13}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return 0
    fi
  done
  return 1
}

packages=(
  libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core
  libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
  libxcb-shape0 libxcb-xinerama0 xdotool
)
[ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || packages+=(xvfb xauth)
require_packages "${packages[@]}"

stamp=.venv/installed-from.toml
if [ -x .venv/bin/diorama ] && cmp -s pyproject.toml "$stamp"; then
  exit 0
fi

if [ ! -x .venv/bin/pip ]; then
  if ! python=$(find_python); then
    has_apt && [ -z "${PYTHON:-}" ] && require_packages python3
    python=$(find_python) || { require_packages python3.11 && python=$(find_python); } || {
      echo "Diorama needs Python 3.11 or newer. Install it, or name it: make setup PYTHON=/path/to/python" >&2
      exit 1
    }
  fi
  version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  "$python" -c 'import ensurepip' 2>/dev/null || require_packages "python$version-venv"
  if [ "$version" != 3.11 ] || [ "$(uname -sm)" != "Linux x86_64" ]; then
    echo "pybullet has no wheel for this Python and machine, so it is compiled. That takes some minutes."
    require_packages build-essential
    "$python" -c 'import os, sys, sysconfig; sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' ||
      require_packages "python$version-dev"
  fi
  "$python" -m venv --clear .venv
fi

echo "Installing Diorama and its libraries into .venv"
.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
.venv/bin/python -m compileall -q diorama editor panels runtime # pip leaves an editable install uncompiled
cp pyproject.toml "$stamp"
