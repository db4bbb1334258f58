"""The short script that starts a module in a build's own Python, wherever the build has been moved to."""

import sys

from diorama.editor.build_game.bundled_python.interpreter import EXECUTABLE, LIBRARIES_FOLDER

PYTHON_FOLDER = "python"
LAUNCHER_SUFFIX = {"win32": ".cmd", "darwin": ".command"}.get(sys.platform, "")


def launcher_script(module: str) -> bytes:
    arguments = f"-X utf8 -B -m {module}"
    if sys.platform == "win32":
        # pythonw opens no console, and has standard streams only if they are redirected.
        return f'@start "" /b "%~dp0{PYTHON_FOLDER}\\pythonw.exe" {arguments} %* <nul >nul 2>&1\r\n'.encode()
    if sys.platform == "darwin":
        libraries = f'DYLD_LIBRARY_PATH="$python/{LIBRARIES_FOLDER}"'
    else:
        # The loader expands $ORIGIN itself, so the folder's path may hold a colon.
        libraries = f"LD_LIBRARY_PATH='$ORIGIN/{LIBRARIES_FOLDER}'\"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\""
    lines = [
        "#!/bin/sh",
        'launcher=$0; [ -L "$0" ] && launcher=$(readlink -f -- "$0")',
        "case $launcher in */*) ;; *) launcher=./$launcher ;; esac",
        f'python="${{launcher%/*}}/{PYTHON_FOLDER}"',
        "unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH PYSDL2_DLL_PATH",
        f'{libraries} exec "$python/{EXECUTABLE}" {arguments} "$@"',
    ]
    return "\n".join([*lines, ""]).encode()
