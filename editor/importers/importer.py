"""What an importer is, and how one is chosen for a file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.source import SourceError
from diorama.runtime.scene.files import follow_link, is_file, read_file
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SUFFIX

SAMPLE_BYTES = 4096
_SCENE_ROOT = re.compile(rb'"root"\s*:\s*\{')


@dataclass(frozen=True)
class Importer:
    id: str
    title: str  # what it reads, such as "Tiled map"
    suffixes: tuple[str, ...]  # a file with one of these is its own, whatever it holds
    fill_plan: Callable[[Path, ImportPlan], None]  # raises SourceError or SceneError
    recognizes: Callable[[bytes], bool] = lambda _: False  # gets the start and the end of any other file
    reads_assets: bool = (
        False  # a scene can use its files as they are, so dropping one places it and does not import it
    )

    def plan(self, source: Path, destination: Path) -> ImportPlan:
        """Returns what the import would write, and writes nothing. Raises SceneError."""
        if destination.name in ("", "..") or "\0" in str(destination):
            raise SceneError.in_file(destination, "unwritable", "This is not a file's name.")
        plan = ImportPlan(source, follow_link(destination))
        try:
            self.fill_plan(source, plan)
        except SourceError as error:
            raise SceneError.in_file(error.file or source, error.code, str(error)) from None
        return plan


def importer_for(file: Path, importers: Iterable[Importer]) -> Importer | None:
    """Chooses by the file's suffix, or else by its content. The importer that was added last is asked first.

    A scene of Diorama's own has no importer.
    """
    sample = _sample_of(file)
    if file.name.endswith(SUFFIX) or (file.suffix.lower() == ".json" and _SCENE_ROOT.search(sample)):
        return None
    importers = list(importers)
    by_content = (it for it in reversed(importers) if sample and it.recognizes(sample))
    return _by_suffix(file, importers) or next(by_content, None)


def importer_by_suffix(file: Path, importers: Iterable[Importer]) -> Importer | None:
    """Returns the importer of a file that a scene can't use until it is imported."""
    return _by_suffix(file, (it for it in importers if not it.reads_assets))


def _by_suffix(file: Path, importers: Iterable[Importer]) -> Importer | None:
    return next((it for it in reversed(list(importers)) if file.name.lower().endswith(it.suffixes)), None)


def require_importer(file: Path, importers: Iterable[Importer]) -> Importer:
    """Like `importer_for`, but raises SceneError, which lists what can be imported."""
    importers = list(importers)
    if importer := importer_for(file, importers):
        return importer
    read_file(file)  # a missing file is a better cause
    known = "; ".join(f"{it.title} ({', '.join(it.suffixes)})" for it in importers)
    raise SceneError.in_file(file, "unknown-format", f"This is not a file that Diorama can import. It reads: {known}.")


def _sample_of(file: Path) -> bytes:
    """Returns both ends of a file, since JSON with sorted keys has its type last."""
    if not is_file(file):
        return b""
    try:
        with file.open("rb") as stream:
            start = stream.read(SAMPLE_BYTES)
            stream.seek(max(file.stat().st_size - SAMPLE_BYTES, len(start)))
            return start + stream.read(SAMPLE_BYTES)
    except OSError:
        return b""
