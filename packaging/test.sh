#!/usr/bin/env bash
# Runs the tests that the arguments name. With none, it runs them all, in two halves at once.
# The halves need a display each, since the tests take the pointer and the keyboard focus.
set -euo pipefail
shopt -s extglob

unset PYTHONDONTWRITEBYTECODE # many tests start Diorama in a new process, which would compile it each time
pytest=(bash packaging/with-display.sh --private .venv/bin/python -m pytest)
if [ $# -gt 0 ] || ! command -v xvfb-run >/dev/null; then
  exec "${pytest[@]}" "$@"
fi

report=$(mktemp)
trap 'rm -f "$report"; kill $(jobs -p) 2>/dev/null || true' EXIT
status=0
evens_the_halves=(tests/panels/inspector/test_every_row.py tests/panels/inspector/test_fields.py)
XVFB_FIRST_DISPLAY=199 "${pytest[@]}" tests/panels "${evens_the_halves[@]/#/--ignore=}" >"$report" 2>&1 &
"${pytest[@]}" "${evens_the_halves[@]}" tests/!(panels)/ || status=$?
wait $! || status=$?
cat "$report"
exit "$status"
