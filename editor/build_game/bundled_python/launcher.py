"""The launcher, which starts a module in a build's own Python, wherever the build has been moved to."""

import sys
from functools import partial

from diorama.editor.build_game.build_files import BuildFile
from diorama.editor.build_game.bundled_python.interpreter import (
    EXECUTABLE,
    LIBRARIES_FOLDER,
    OPTIONS,
    PYTHON_FOLDER,
    UNSET_VARIABLES,
)
from diorama.editor.build_game.bundled_python.windows_launcher import windows_launcher

LAUNCHER_SUFFIX = {"win32": ".exe", "darwin": ".command"}.get(sys.platform, "")


def launcher(module: str, icon_png: bytes, has_console: bool, explained_status: int | None = None) -> BuildFile:
    """Only Windows uses the arguments after `module`.

    With no console there, a program that fails has the end of its output shown in a message box. `explained_status` is
    an exit status that needs none, since the program has shown its own.
    """
    if sys.platform == "win32":
        return BuildFile(partial(windows_launcher, module, icon_png, has_console, explained_status))
    return BuildFile.of(_shell_script(module), is_executable=True)


def _shell_script(module: str) -> bytes:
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
        f"unset {' '.join(UNSET_VARIABLES)}",
        f'{libraries} exec "$python/{EXECUTABLE}" {OPTIONS} -m {module} "$@"',
    ]
    return "\n".join([*lines, ""]).encode()
