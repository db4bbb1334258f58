"""Imports a folder of scripts as a private package, always from source and never from cached bytecode."""

import ast
import builtins
import importlib
import io
import itertools
import sys
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from diorama.runtime.nodes.core.script_names import SCRIPT_PACKAGE
from diorama.runtime.nodes.core.watchdog import ScriptTimeout, watchdog
from diorama.runtime.tree.scripts.catch_alls import TIMEOUT_NAME, reraise_timeouts

PrintCallback = Callable[[str], None]

_package_numbers = itertools.count(1)


class ScriptPackage:
    """A uniquely named package, which shares no module with another. Its modules are unloaded when it is collected."""

    def __init__(self, folder: Path, on_print: PrintCallback | None = None) -> None:
        """Creates the package. `on_print` receives each line that the scripts print, instead of standard output."""
        self.name = f"{SCRIPT_PACKAGE}{next(_package_numbers)}"
        overrides: dict[str, Any] = {"__import__": partial(_import, self.name, folder), TIMEOUT_NAME: ScriptTimeout}
        if on_print:
            overrides["print"] = partial(print, file=_LineWriter(on_print))
        top = sys.modules[self.name] = module_from_spec(ModuleSpec(self.name, None, is_package=True))
        vars(top).update(__path__=[str(folder)], __builtins__=vars(builtins) | overrides)
        if _ScriptFinder not in sys.meta_path:
            sys.meta_path.insert(0, _ScriptFinder)
        weakref.finalize(self, _unload_modules, self.name)
        watchdog.start()

    def import_file(self, file: Path) -> ModuleType:
        """Imports a script. It runs only once, even if another script has already imported it."""
        return importlib.import_module(f"{self.name}.{file.stem}")


class _ScriptLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Compiles the source. Cached bytecode would miss an edit within the same second, and litter the project."""
        source = self.get_data(self.path)
        code = reraise_timeouts(ast.parse(source, self.path)) if b"except" in source else source
        return compile(code, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        package = vars(sys.modules[self.name.partition(".")[0]])
        vars(module)["__builtins__"] = package["__builtins__"]
        timeouts = package.setdefault("__timeouts__", {})
        if self.name in timeouts:  # or else each script that imports this one would wait as long
            raise timeouts[self.name]
        try:
            super().exec_module(module)
        except ScriptTimeout as error:
            timeouts[self.name] = error
            raise


class _ScriptFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if path and name.startswith(SCRIPT_PACKAGE):
            return FileFinder(next(iter(path)), (_ScriptLoader, [".py"])).find_spec(name)
        return None


class _LineWriter(io.StringIO):
    def __init__(self, on_print: PrintCallback) -> None:
        super().__init__()
        self._on_line = on_print
        self._partial_line = ""

    def write(self, text: str) -> int:
        *lines, self._partial_line = (self._partial_line + text).split("\n")
        for line in lines:
            self._on_line(line)
        return len(text)


def _import(
    package: str, folder: Path, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    """The scripts' `__import__`. A sibling script shadows an installed module, except inside that script itself."""
    top = name.partition(".")[0]
    if not level and top != "diorama" and (globals or {}).get("__name__") != f"{package}.{top}":
        is_package = (folder / top).is_dir() and any((folder / top).glob("*.py"))
        if is_package or (folder / f"{top}.py").is_file():
            globals, level = {"__package__": package}, 1
    return builtins.__import__(name, globals, locals, fromlist, level)


def _unload_modules(package: str) -> None:
    for name in [it for it in list(sys.modules) if it.partition(".")[0] == package]:
        del sys.modules[name]
