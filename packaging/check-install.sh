#!/usr/bin/env bash
# Installs a wheel of this checkout, or else the given requirement, in a clean place, and plays an example there.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
export XDG_DATA_HOME=$place/data XDG_CONFIG_HOME=$place/settings PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

"$checkout/.venv/bin/python" -m venv venv
if [ $# = 0 ]; then
  # The copy is like a clone on Windows, where each symbolic link is a small text file.
  mkdir clone
  tar -C "$checkout" --exclude __pycache__ -c diorama editor panels resources runtime pyproject.toml setup.py README.md |
    tar -C clone -x
  for link in $(find clone -type l); do
    target=$(readlink "$link")
    rm "$link"
    printf %s "$target" >"$link"
  done
  venv/bin/pip wheel --quiet --no-deps ./clone
  set -- ./*.whl
fi
venv/bin/pip install --quiet --no-compile "$1"

installed=$(cat venv/lib/*/site-packages/diorama_editor-*.dist-info/RECORD | cut -d/ -f1 | grep -v -e dist-info -e '^\.\.$' | sort -u)
[ "$installed" = diorama ] || { echo "The wheel must hold only diorama, and it holds:" $installed >&2; exit 1; }
test -f venv/lib/*/site-packages/diorama/py.typed
for name in editor panels resources runtime; do # a user's own modules must not shadow Diorama's
  echo "raise SystemExit('The user\'s own $name.py was imported.')" >"$name.py"
done

cp "$checkout/packaging/play_example.py" . # so that those modules are on its path
bash "$checkout/packaging/with-display.sh" --private venv/bin/python play_example.py
example=$(echo data/*/*/examples/sky_steps)
venv/bin/diorama run "$example/sky_steps.scene.json" --tape "$example/sky_steps.tape.json" >report.json
grep -q '"signal": "won"' report.json
echo "The installed Diorama opens an example, plays it and wins it."
