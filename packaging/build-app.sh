#!/usr/bin/env bash
# Builds dist/diorama, a folder that runs without Python.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/python -m pip install --quiet --disable-pip-version-check 'pyinstaller>=6'
# PyOpenGL's platform and the editor's tools are imported by name. No import leads to SDL, the examples or the
# plug-in API.
.venv/bin/pyinstaller --noconfirm --log-level WARN --name diorama --specpath build --paths . \
  --add-data "$PWD/resources:diorama/resources" --collect-all sdl2dll --collect-submodules OpenGL.platform \
  --collect-submodules diorama.editor.tools --collect-submodules diorama.editor.checks.built_in \
  --hidden-import diorama.plugins \
  --exclude-module tkinter --exclude-module pytest --exclude-module mypy --exclude-module hypothesis \
  diorama/__main__.py
cp resources/diorama.png packaging/diorama.desktop dist/diorama/
install -m 755 packaging/add-to-menu.sh dist/diorama/
echo "Built dist/diorama. Run dist/diorama/diorama, or dist/diorama/add-to-menu.sh."
