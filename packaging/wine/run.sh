#!/usr/bin/env bash
# Runs a Windows command under Wine, on the current display, with this checkout's Diorama:
#   packaging/wine/run.sh python -m diorama
# Linux's files are on drive Z:. One prefix can't serve two displays, so each has its own, or the one that
# WINE_PREFIX_NAME names.
set -euo pipefail
. "$(dirname "$0")/environment.sh"
bash "$checkout/packaging/wine/setup.sh"

# The copy shares Windows' files through hard links, but has a registry of its own.
copy_new_prefix() {
  cp --archive --link --no-target-directory "$cache/new-prefix" "$WINEPREFIX"
  cp --remove-destination "$cache/new-prefix"/*.reg "$WINEPREFIX"
}

display=${DISPLAY:-none}
export WINEPREFIX=$cache/prefixes/${WINE_PREFIX_NAME:-display-${display#*:}}
mkdir -p "$cache/prefixes"
(flock 9 && { [ -d "$WINEPREFIX" ] || copy_new_prefix; }) 9>"$cache/prefixes/lock"

export WINEPATH=$(windows_path "$cache/venv/Scripts") PYTHONPATH=$(windows_path "$checkout")
unset XDG_CONFIG_HOME XDG_DATA_HOME QT_QPA_PLATFORM PYTHONDONTWRITEBYTECODE

# Python under Wine can't write to a file directly, so its output goes through pipes.
{ in_debian wine "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat
