"""One reading of a folder of scripts: the classes that it gave, or why it did not."""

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
    """Unless it is trusted, its files are only searched for the names of classes, and nothing in them runs."""

    def __init__(self, path: Path | None = None, is_trusted: bool = False, say: Say | None = None) -> None:
        self.path = path
        self.is_trusted = is_trusted
        self.stamps = stamps_in(path)
        self.code = [it for it in self.stamps if it != path]
        self.files = [it for it in self.code if it.parent == path and it.name[0] != "_"]  # the rest are only imported
        self.lines = {name: line for file in reversed(self.files) for name, line in _classes_in(file).items()}
        self.behaviors: dict[str, type[Behavior]] = {}
        self.types: dict[str, type[Node]] = {}
        self.failures: dict[Failure, list[Path]] = {}  # each with the files that it spoils
        if path and is_trusted and self.files:
            self._package = Package(path, say)
            for file in self.files:
                self._run(file)

    @classmethod
    def for_command(cls, scene: Path, trusted: Path | None) -> "ScriptFolder":
        """`trusted` holds the scripts, or their `behaviors` folder. Raises SceneError if it is no folder."""
        if trusted is None:
            return cls(scene.absolute().parent / FOLDER_NAME)
        if not stamp_of(trusted) or not trusted.is_dir():
            raise SceneError.in_file(trusted, "unreadable", "This is not a folder, so it holds no scripts.")
        return cls((inner if stamp_of(inner := trusted / FOLDER_NAME) else trusted).resolve(), is_trusted=True)

    def why_missing(self, name: str) -> str:
        """Why a class that is written here is not known. It is empty for any other name."""
        if not (line := self.lines.get(name)):
            return ""
        if not self.is_trusted:
            return f"'{name}' is in {line._replace(number=0)}, and does not run until that folder is trusted."
        failure = next((it for it, files in self.failures.items() if line.file in files), None)
        return f"'{name}' failed to load. {failure}" if failure else ""

    def copy_beside(self, scene: Path) -> None:
        """Only what is trusted is passed on. Raises SceneError."""
        if not self.path or not self.is_trusted:
            return
        for file in self.code:
            place = scene.parent / FOLDER_NAME / file.relative_to(self.path)
            if not place.resolve().is_relative_to(scene.parent.resolve()):
                raise SceneError.in_file(place, "unwritable", "A link leads this out of the bundle's folder.")
            make_folder(place.parent)
            write_atomically(place, read_file(file))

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
            line, cause = script_line(error) or Line(file, 0), in_words(error)
            if isinstance(error, SyntaxError) and Path(error.filename or "") in self.stamps:
                line = Line(Path(error.filename or ""), error.lineno or 0)
                cause = f"{type(error).__name__}: {error.msg}"
            self._fail(file, line, cause.replace(f"{self._package.name}.", ""))

    def _register(self, kind: type[Behavior | Node], file: Path) -> None:
        name = kind.__name__
        if flaw := self._clash(name) or next(flaws_of(kind), ""):
            self._fail(file, _classes_in(file).get(name, Line(file, 0)), f"{name} {flaw}")
        elif issubclass(kind, Behavior):
            kind.incanto = Incanto.UNKNOWN  # it needs a twin in TypeScript there
            for attribute in (*kind.readable, *kind.saved):
                if not hasattr(kind, attribute):
                    setattr(kind, attribute, None)  # a template is read too, and is never made ready
            self.behaviors[name] = kind
        else:
            self.types[name] = kind

    def _clash(self, name: str) -> str:
        if is_built_in(name):
            return "is the name of a built-in. Give the class another."
        return "is the name of another script's class too. Rename one." * (name in self.behaviors | self.types)

    def _fail(self, file: Path, line: Line, cause: str) -> None:
        self.failures.setdefault(Failure(line, cause), []).append(file)


def is_built_in(name: str) -> bool:
    return any(kind.__name__ == name for kind in (*BUILT_IN_BEHAVIORS, *BUILT_IN_TYPES))


def stamps_in(folder: Path | None) -> dict[Path, Stamp]:
    """The folder and the Python files under it, in order. They differ once any has been changed, made or removed."""
    if folder is None or not stamp_of(folder):
        return {}
    files: list[Path] = []
    with suppress(OSError):
        files = sorted(it for it in folder.rglob("*.py") if it.name[0] != "." and it.is_file())
    return {folder: (0, 0, 0)} | {file: stamp_of(file) for file in files}


def _classes_in(file: Path) -> dict[str, Line]:
    """By their text alone, since the file may be untrusted or half written."""
    try:
        lines = read_file(file).decode("utf-8-sig", "replace").split("\n")
    except SceneError:
        return {}
    found = ((re.match(r"class\s+(\w+)", text), number) for number, text in enumerate(lines, start=1))
    return {match[1]: Line(file, number) for match, number in found if match}
