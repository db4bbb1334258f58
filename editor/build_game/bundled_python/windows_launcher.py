"""Makes an `.exe` that starts a module in a build's own Python.

It is distlib's launcher, which pip uses for commands, followed by a line that names the Python and by a zip file. The
launcher runs that Python on itself, and Python runs the `__main__.py` in the zip file.
"""

import io
import zipfile
from importlib.resources import files

from diorama.editor.build_game.bundled_python.exe_icon import with_icon
from diorama.editor.build_game.bundled_python.interpreter import OPTIONS, PYTHON_FOLDER, UNSET_VARIABLES

_START = """\
import os, runpy, sys

for name in {unset_variables!r}:
    os.environ.pop(name, None)

def run():
    runpy.run_module({module!r}, run_name="__main__", alter_sys=True)
"""

# This imports nothing of Diorama, since it must also report that Diorama can't be imported.
_RUN_WITHOUT_CONSOLE = """
import ctypes, io, tempfile, traceback

def show_end_of(log):
    log.seek(max(0, log.seek(0, os.SEEK_END) - 1500))
    text = log.read().decode(errors="replace").strip()
    text = "This program has stopped because of an error.\\n\\n" + text
    error_icon = 0x10
    ctypes.windll.user32.MessageBoxW(None, text, os.path.basename(sys.argv[0]), error_icon)

def run_with_log():
    log = tempfile.TemporaryFile(buffering=0)
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)
    sys.stdout = sys.stderr = io.TextIOWrapper(log, errors="backslashreplace", write_through=True)
    try:
        run()
    except SystemExit as stop:
        if stop.code and stop.code != {explained_status!r}:
            show_end_of(log)
        raise
    except Exception:
        traceback.print_exc(limit=-1, chain=False)
        show_end_of(log)
        sys.exit(1)

run() if sys.stderr else run_with_log()
"""


def windows_launcher(module: str, icon_png: bytes, has_console: bool, explained_status: int | None) -> bytes:
    """Raises OSError."""
    stub, python = ("t64.exe", "python.exe") if has_console else ("w64.exe", "pythonw.exe")
    source = _START.format(module=module, unset_variables=UNSET_VARIABLES)
    source += "run()\n" if has_console else _RUN_WITHOUT_CONSOLE.format(explained_status=explained_status)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr(zipfile.ZipInfo("__main__.py"), source)
    shebang = f"#!<launcher_dir>\\{PYTHON_FOLDER}\\{python} {OPTIONS}\n"
    return with_icon((files("distlib") / stub).read_bytes(), icon_png) + shebang.encode() + archive.getvalue()
