#!/usr/bin/env bash
# Downloads Wine, Python for Windows and Diorama's libraries into the cache. With nothing to do, it returns at once.
set -euo pipefail
. "$(dirname "$0")/environment.sh"
constraints=$checkout/packaging/wine/constraints.txt

install_system_packages() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq || true # one broken source should not stop the others
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade \
    bubblewrap ca-certificates debian-archive-keyring mmdebstrap python3-venv uidmap xauth xvfb
}

# Qt aborts in Debian 12's Wine 8, so Wine 10 comes with a small Debian 13 of its own.
unpack_wine() {
  local packages=(
    wine wine64 fonts-dejavu-core libegl1 libgl1 libgl1-mesa-dri libglx-mesa0 libxcomposite1 libxcursor1 libxfixes3
    libxi6 libxinerama1 libxrandr2 libxrender1 libxxf86vm1
  )
  rm -rf "$debian" && mkdir "$debian"
  mmdebstrap --quiet --variant=essential --include="${packages[*]}" trixie - | tar -x -C "$debian" ./usr ./etc
}

fetch_python() {
  rm -rf "$cache/python"
  python3 -m venv --clear "$cache/downloader"
  "$cache/downloader/bin/pip" install --quiet 'py-rattler==0.30.*'
  RATTLER_CACHE_DIR=$cache/downloader/packages "$cache/downloader/bin/python" \
    "$checkout/packaging/wine/fetch_python.py" "$cache/python"
  rm -rf "$cache/downloader"
}

# A prefix is Wine's C: drive and registry. Each display gets a copy of this one.
create_prefix() {
  rm -rf "$WINEPREFIX" "$cache/prefixes"
  in_debian wineboot --init
  in_debian wineserver --wait
  cp --remove-destination "$cache/python/ucrtbase.dll" "$WINEPREFIX/drive_c/windows/system32"
  cp "$debian"/usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$WINEPREFIX/drive_c/windows/Fonts"
}

install_libraries() {
  [ -e "$cache/venv/Scripts/pip.exe" ] || in_debian wine "$cache/python/python.exe" -m venv "$(windows_path "$cache/venv")"
  in_debian wine "$cache/venv/Scripts/python.exe" -m pip install --quiet --disable-pip-version-check \
    --only-binary :all: --constraint "$constraints" --editable "$(windows_path "$checkout")[dev]"
  in_debian wineserver --wait
}

# Runs a step unless it has been finished before, with the same other arguments.
once() {
  local stamp="$cache/finished/$*"
  [ ! -e "$stamp" ] || return 0
  mkdir -p "$cache/finished"
  (
    flock 9
    [ ! -e "$stamp" ] || exit 0
    echo "Setting up Wine in $cache: ${1//_/ }" >&2
    "$1" </dev/null 9>&- 2>&1 | cat >&2 # Python under Wine can't write to a file directly
    touch "$stamp"
  ) 9>"$cache/lock"
}

export WINEPREFIX=$cache/new-prefix
unset DISPLAY PYTHONPATH
once install_system_packages
once unpack_wine
once fetch_python
once create_prefix
once install_libraries "$(sed -n '/^dependencies/,/^\[tool/p' "$checkout/pyproject.toml" | cat - "$constraints" | cksum)"
