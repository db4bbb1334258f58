"""Finds the files of the running Python: its executable, its standard library and its extension modules."""

import io
import json
import sys
import sysconfig
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path

from diorama.editor.build_game.build_files import Progress, Source
from diorama.editor.build_game.bundled_python.bytecode import compiled

PYTHON_FOLDER = "python"
EXECUTABLE = "python"  # on Linux and macOS
PACKAGES_FOLDER = "packages"
LIBRARIES_FOLDER = "libraries"

# How a launcher runs it, so that no other Python or Qt on the player's machine has any effect.
OPTIONS = "-I -X utf8 -B"
UNSET_VARIABLES = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYSDL2_DLL_PATH")

# Development tools, and modules for a terminal or for Tk. The libraries behind readline and dbm are under the GPL.
LEFT_OUT_MODULES = frozenset(
    {"idlelib", "ensurepip", "venv", "lib2to3", "distutils", "pydoc_data", "test", "turtle", "turtledemo"}
    | {"tkinter", "_tkinter", "curses", "_curses", "_curses_panel", "readline", "_dbm", "_gdbm", "nis", "_crypt"}
)

_STDLIB_ZIP = "stdlib.zip"
_EXTENSIONS_FOLDER = "extensions"
# A ._pth file beside the executable replaces sys.path, and makes Python ignore its environment variables.
_SEARCH_PATH = f"{_STDLIB_ZIP}\n{_EXTENSIONS_FOLDER}\n{PACKAGES_FOLDER}\nimport site\n"


def interpreter_files(progress: Progress) -> dict[str, Source]:
    search_path = _SEARCH_PATH.encode()
    files: dict[str, Source] = {_STDLIB_ZIP: _zipped_stdlib(progress), "python._pth": search_path}
    for name in sorted(sys.stdlib_module_names - LEFT_OUT_MODULES):
        spec = None if name in ("__main__", "antigravity", "this") else find_spec(name)
        if spec and spec.origin and spec.origin.endswith(tuple(EXTENSION_SUFFIXES)):
            files[f"{_EXTENSIONS_FOLDER}/{Path(spec.origin).name}"] = Path(spec.origin)
    executable, prefix = Path(getattr(sys, "_base_executable", sys.executable)).resolve(), Path(sys.base_prefix)
    if sys.platform == "win32":
        return files | {name: prefix / name for name in ("python.exe", "pythonw.exe")} | {"pythonw._pth": search_path}
    if sys.platform == "darwin":
        for pattern in ("Python", "lib/*.dylib", f"{LIBRARIES_FOLDER}/*"):
            files |= {f"{LIBRARIES_FOLDER}/{it.name}": it for it in prefix.glob(pattern) if it.is_file()}
        # A framework's bin/python only starts this one.
        executable = next(prefix.glob("Resources/Python.app/Contents/MacOS/Python"), executable)
    return files | {EXECUTABLE: executable}


def python_license() -> Path | None:
    folders = (_stdlib(), Path(sys.base_prefix), Path(sys.base_prefix).parent / "licenses" / "Python")
    paths = [*(it / "LICENSE.txt" for it in folders), Path(sys.base_prefix, "LICENSE_PYTHON.txt")]  # conda's name
    return next((it for it in paths if it.is_file()), None)


def _stdlib() -> Path:
    """Returns the standard library's folder, or in the standalone app its zip file."""
    return Path(json.__file__).parents[1]


def _zipped_stdlib(progress: Progress) -> Source:
    if (folder := _stdlib()).is_file():
        return folder
    sysconfig.get_config_vars()  # this imports _sysconfigdata, whose name depends on the platform
    names = sys.stdlib_module_names - LEFT_OUT_MODULES | {it for it in sys.modules if it.startswith("_sysconfigdata")}
    modules = [it for name in sorted(names) for it in (*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py"))]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for index, module in enumerate(modules):
            progress(index / len(modules), "Packing Python…")
            path = module.relative_to(folder)
            if not {"test", "tests"}.intersection(path.parts):
                entry = zipfile.ZipInfo(f"{path.as_posix()}c")
                writer.writestr(entry, compiled(module, path.as_posix()), zipfile.ZIP_DEFLATED)
    return archive.getvalue()
