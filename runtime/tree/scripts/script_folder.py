"""Loads a folder of users' scripts, and records the classes that it defines and the errors that it raises."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import ScriptLocation, describe_error, script_location
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.nodes.core.watchdog import ScriptTimeout
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.files import FileStamp, file_stamp, read_file
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.scripts.class_checks import class_errors
from diorama.runtime.tree.scripts.importer import PrintCallback, ScriptPackage
from diorama.runtime.tree.scripts.reserved_names import is_reserved_class_name, separate_names

SCRIPT_FOLDER_NAME = "behaviors"
SCRIPT_FAILED = "script-failed"


class ScriptLoadFailure(NamedTuple):
    line: ScriptLocation
    cause: str

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}"


class ScriptFolder:
    """A folder of scripts. Unless it is trusted, nothing in it runs, and its text is only searched for class names."""

    def __init__(self, path: Path | None = None, is_trusted: bool = False, say: PrintCallback | None = None) -> None:
        self.path = path
        self.is_trusted = is_trusted
        self.stamps = stamps_in(path)
        self.all_files = [it for it in self.stamps if it != path]
        # A file in a subfolder, or whose name starts with an underscore, is only imported.
        self.files = [it for it in self.all_files if it.parent == path and it.name[0] != "_"]
        self.class_locations = {name: line for file in reversed(self.files) for name, line in _classes_in(file).items()}
        self.behaviors: dict[str, type[Behavior]] = {}
        self.types: dict[str, type[Node]] = {}
        self.failures: dict[ScriptLoadFailure, list[Path]] = {}  # each with the files that it kept from loading
        if path and is_trusted and self.files:
            self._package = ScriptPackage(path, say)
            for file in self.files:
                self._load_file(file)
            for kind in (*self.behaviors.values(), *self.types.values()):
                _finish_class(kind)

    @classmethod
    def for_command(cls, scene: Path, trusted: Path | None) -> "ScriptFolder":
        """Loads a command's scripts. `trusted` is their folder or its parent. Raises SceneError if not a folder."""
        if trusted is None:
            return cls(scene.absolute().parent / SCRIPT_FOLDER_NAME)
        if not file_stamp(trusted) or not trusted.is_dir():
            raise SceneError.in_file(trusted, "unreadable", "This is not a folder, so it holds no scripts.")
        inner = trusted / SCRIPT_FOLDER_NAME
        folder = inner if file_stamp(inner) else trusted
        return cls(folder.resolve(), is_trusted=True)

    def missing_class_message(self, name: str) -> str:
        """Returns why a class written in this folder is not loaded, or an empty string for any other name."""
        if not (line := self.class_locations.get(name)):
            return ""
        if not self.is_trusted:
            return f"'{name}' is in {line._replace(line=0)}, and does not run until that folder is trusted."
        failure = next((it for it, files in self.failures.items() if line.file in files), None)
        return f"'{name}' failed to load. {failure}" if failure else ""

    def _load_file(self, file: Path) -> None:
        if "." in file.stem:
            self._fail(file, ScriptLocation(file, 0), "Python can't import a file with a dot in its name. Rename it.")
            return
        try:
            module = self._package.import_file(file)
            for kind in dict.fromkeys(it for it in vars(module).values() if isinstance(it, type)):
                if issubclass(kind, Behavior | Node) and kind.__module__ == module.__name__ and kind.__name__[0] != "_":
                    self._register(kind, file)
        except (Exception, SystemExit, ScriptTimeout) as error:
            line = script_location(error) or ScriptLocation(file, 0)
            cause = describe_error(error)
            if isinstance(error, SyntaxError) and Path(error.filename or "") in self.stamps:
                line = ScriptLocation(Path(error.filename or ""), error.lineno or 0)
                cause = f"{type(error).__name__}: {error.msg}"
            self._fail(file, line, cause.replace(f"{self._package.name}.", ""))

    def _register(self, kind: type[Behavior | Node], file: Path) -> None:
        name = kind.__name__
        if mistake := self._name_clash(name) or next(class_errors(kind), ""):
            self._fail(file, _classes_in(file).get(name, ScriptLocation(file, 0)), f"{name} {mistake}")
        elif issubclass(kind, Behavior):
            self.behaviors[name] = kind
        else:
            self.types[name] = kind

    def _name_clash(self, name: str) -> str:
        if is_reserved_class_name(name):
            return "is the name of a built-in. Give the class another."
        if name in self.behaviors or name in self.types:
            return "is the name of another script's class too. Rename one."
        return ""

    def _fail(self, file: Path, line: ScriptLocation, cause: str) -> None:
        self.failures.setdefault(ScriptLoadFailure(line, cause), []).append(file)


def _finish_class(kind: type[Reflected]) -> None:
    """Adds what Diorama needs to a class. It waits until all are checked, since another script may extend this one."""
    if issubclass(kind, Behavior):
        kind.incanto = Incanto.UNKNOWN  # Incanto would need a TypeScript version of it
        for attribute in (*kind.readable, *kind.saved):
            if not hasattr(kind, attribute):
                setattr(kind, attribute, None)  # templates are read too, and their `ready` is never called
    separate_names(kind)


def stamps_in(folder: Path | None) -> dict[Path, FileStamp]:
    """Returns stamps of the folder and its sorted Python files, which differ after any edit, addition or removal."""
    if folder is None or not file_stamp(folder):
        return {}
    files: list[Path] = []
    with suppress(OSError):
        files = sorted(it for it in folder.rglob("*.py") if it.name[0] != "." and it.is_file())
    return {folder: (0, 0, 0)} | {file: file_stamp(file) for file in files}


def _classes_in(file: Path) -> dict[str, ScriptLocation]:
    """Finds a file's classes by searching its text, since the file may be untrusted or half written."""
    try:
        lines = read_file(file).decode("utf-8-sig", "replace").split("\n")
    except SceneError:
        return {}
    found = ((re.match(r"class\s+(\w+)", text), number) for number, text in enumerate(lines, start=1))
    return {match[1]: ScriptLocation(file, number) for match, number in found if match}
