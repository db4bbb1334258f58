"""Loads a folder of users' scripts, and records the classes that it defines and the errors that it raises."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.library import BUILT_IN_BEHAVIORS
from runtime.nodes import BUILT_IN_TYPES
from runtime.nodes.failure import Line, in_words, script_line
from runtime.nodes.node import Node
from runtime.scene.files import Stamp, make_folder, read_file, stamp_of, write_atomically
from runtime.scene.notes import Incanto
from runtime.scene.problems import SceneError
from runtime.tree.scripts.importing import Package, Say
from runtime.tree.scripts.vetting import flaws_of

FOLDER_NAME = "behaviors"
SCRIPT_FAILED = "script-failed"


class Failure(NamedTuple):
    line: Line
    cause: str

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}"


class ScriptFolder:
    """A folder of scripts. Unless it is trusted, nothing in it runs, and its text is only searched for class names."""

    def __init__(self, path: Path | None = None, is_trusted: bool = False, say: Say | None = None) -> None:
        self.path = path
        self.is_trusted = is_trusted
        self.stamps = stamps_in(path)
        self.code = [it for it in self.stamps if it != path]
        self.files = [it for it in self.code if it.parent == path and it.name[0] != "_"]  # the rest are only imported
        self.lines = {name: line for file in reversed(self.files) for name, line in _classes_in(file).items()}
        self.behaviors: dict[str, type[Behavior]] = {}
        self.types: dict[str, type[Node]] = {}
        self.failures: dict[Failure, list[Path]] = {}  # each with the files that it kept from loading
        if path and is_trusted and self.files:
            self._package = Package(path, say)
            for file in self.files:
                self._run(file)

    @classmethod
    def for_command(cls, scene: Path, trusted: Path | None) -> "ScriptFolder":
        """Loads a command's scripts. `trusted` is their folder or its parent. Raises SceneError if not a folder."""
        if trusted is None:
            return cls(scene.absolute().parent / FOLDER_NAME)
        if not stamp_of(trusted) or not trusted.is_dir():
            raise SceneError.in_file(trusted, "unreadable", "This is not a folder, so it holds no scripts.")
        inner = trusted / FOLDER_NAME
        folder = inner if stamp_of(inner) else trusted
        return cls(folder.resolve(), is_trusted=True)

    def why_missing(self, name: str) -> str:
        """Returns why a class written in this folder is not loaded, or an empty string for any other name."""
        if not (line := self.lines.get(name)):
            return ""
        if not self.is_trusted:
            return f"'{name}' is in {line._replace(number=0)}, and does not run until that folder is trusted."
        failure = next((it for it, files in self.failures.items() if line.file in files), None)
        return f"'{name}' failed to load. {failure}" if failure else ""

    def copy_beside(self, scene: Path) -> None:
        """Copies the scripts to a folder beside `scene`, if they are trusted. Raises SceneError."""
        if not self.path or not self.is_trusted:
            return
        for file in self.code:
            destination = scene.parent / FOLDER_NAME / file.relative_to(self.path)
            if not destination.resolve().is_relative_to(scene.parent.resolve()):
                raise SceneError.in_file(destination, "unwritable", "A link leads this out of the bundle's folder.")
            make_folder(destination.parent)
            write_atomically(destination, read_file(file))

    def _run(self, file: Path) -> None:
        if "." in file.stem:
            self._fail(file, Line(file, 0), "Python can't import a file with a dot in its name. Rename it.")
            return
        try:
            module = self._package.run(file)
            for kind in dict.fromkeys(it for it in vars(module).values() if isinstance(it, type)):
                if issubclass(kind, Behavior | Node) and kind.__module__ == module.__name__ and kind.__name__[0] != "_":
                    self._register(kind, file)
        except (Exception, SystemExit) as error:
            line = script_line(error) or Line(file, 0)
            cause = in_words(error)
            if isinstance(error, SyntaxError) and Path(error.filename or "") in self.stamps:
                line = Line(Path(error.filename or ""), error.lineno or 0)
                cause = f"{type(error).__name__}: {error.msg}"
            self._fail(file, line, cause.replace(f"{self._package.name}.", ""))

    def _register(self, kind: type[Behavior | Node], file: Path) -> None:
        name = kind.__name__
        if mistake := self._clash(name) or next(flaws_of(kind), ""):
            self._fail(file, _classes_in(file).get(name, Line(file, 0)), f"{name} {mistake}")
        elif issubclass(kind, Behavior):
            kind.incanto = Incanto.UNKNOWN  # Incanto would need a TypeScript version of it
            for attribute in (*kind.readable, *kind.saved):
                if not hasattr(kind, attribute):
                    setattr(kind, attribute, None)  # templates are read too, and their `ready` is never called
            self.behaviors[name] = kind
        else:
            self.types[name] = kind

    def _clash(self, name: str) -> str:
        if is_built_in(name):
            return "is the name of a built-in. Give the class another."
        if name in self.behaviors or name in self.types:
            return "is the name of another script's class too. Rename one."
        return ""

    def _fail(self, file: Path, line: Line, cause: str) -> None:
        self.failures.setdefault(Failure(line, cause), []).append(file)


def is_built_in(name: str) -> bool:
    return any(kind.__name__ == name for kind in (*BUILT_IN_BEHAVIORS, *BUILT_IN_TYPES))


def stamps_in(folder: Path | None) -> dict[Path, Stamp]:
    """Returns stamps of the folder and its sorted Python files, which differ after any edit, addition or removal."""
    if folder is None or not stamp_of(folder):
        return {}
    files: list[Path] = []
    with suppress(OSError):
        files = sorted(it for it in folder.rglob("*.py") if it.name[0] != "." and it.is_file())
    return {folder: (0, 0, 0)} | {file: stamp_of(file) for file in files}


def _classes_in(file: Path) -> dict[str, Line]:
    """Finds a file's classes by searching its text, since the file may be untrusted or half written."""
    try:
        lines = read_file(file).decode("utf-8-sig", "replace").split("\n")
    except SceneError:
        return {}
    found = ((re.match(r"class\s+(\w+)", text), number) for number, text in enumerate(lines, start=1))
    return {match[1]: Line(file, number) for match, number in found if match}
