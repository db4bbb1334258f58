#!/usr/bin/env bash
# Runs the tests that the arguments name under Wine. With none, it runs them all, in two halves at once.
set -euo pipefail
. "$(dirname "$0")/environment.sh"
cd "$checkout"
bash packaging/wine/setup.sh

unset DIORAMA_GODOT DIORAMA_GLTF_VALIDATOR # Python under Wine can't wait for a Linux program
[ -z "${DIORAMA_CORPUS:-}" ] || DIORAMA_CORPUS=$(windows_path "$(realpath "$DIORAMA_CORPUS")")

pytest=(bash packaging/with-display.sh --private packaging/wine/run.sh python -m pytest -p no:cacheprovider)
[ $# = 0 ] || exec "${pytest[@]}" "$@"

report=$(mktemp)
trap 'rm -f "$report"' EXIT
status=0
XVFB_FIRST_DISPLAY=199 "${pytest[@]}" tests/panels >"$report" 2>&1 &
"${pytest[@]}" --ignore=tests/panels || status=$?
wait $! || status=$?
cat "$report"
exit "$status"
