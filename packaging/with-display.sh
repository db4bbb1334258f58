#!/usr/bin/env bash
# Runs a command on the current display, or under Xvfb when there is none.
# With --private it prefers Xvfb anyway, since the tests take the pointer and the keyboard focus.
set -euo pipefail

private=
if [ "$1" = --private ]; then
  private=yes
  shift
fi

if command -v xvfb-run >/dev/null && { [ -n "$private" ] || [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }; then
  [ -n "$private" ] || echo "There is no display, so this runs on a virtual one that you can't see." >&2
  exec env -u WAYLAND_DISPLAY QT_QPA_PLATFORM=xcb xvfb-run -n "${XVFB_FIRST_DISPLAY:-99}" -a -s "-screen 0 1600x1000x24 -noreset" "$@"
fi
exec "$@"
