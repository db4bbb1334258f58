# What the scripts of this folder share. They source it.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${DIORAMA_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/diorama-wine}
debian=$cache/debian-13

export WINEDEBUG=${WINEDEBUG:--all}
# Microsoft's C library, since Wine's lacks functions that NumPy calls. No .NET, browser, crash dialog, menu or Wayland.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe,winewayland.drv='
export LC_ALL=C.UTF-8 # Wine decodes file names by the locale

windows_path() { echo "Z:${1//\//\\}"; }

# Runs a command with Debian 13's programs and libraries in place of this system's. All other files stay where they are.
in_debian() {
  local mounts=() folder
  for folder in usr etc/alternatives etc/fonts etc/ld.so.cache; do
    mounts+=(--ro-bind "$debian/$folder" "/$folder")
  done
  bwrap --dev-bind / / "${mounts[@]}" "$@"
}
