"""What an importer is, and how one is chosen for a file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.source import SourceError
from diorama.runtime.scene.files import is_file, read_file
from diorama.runtime.scene.problems import SceneError

SAMPLE_BYTES = 4096


@dataclass(frozen=True)
class Importer:
    id: str
    title: str  # what it reads, such as "Tiled map"
    suffixes: tuple[str, ...]  # a file with one of these is its own, whatever it holds
    fill_plan: Callable[[Path, ImportPlan], None]  # raises SourceError or SceneError
    recognizes: Callable[[bytes], bool] = lambda _: False  # gets the start and the end of any other file

    def plan(self, source: Path, destination: Path) -> ImportPlan:
        """Returns what the import would write, and writes nothing. Raises SceneError."""
        if destination.name in ("", "..") or "\0" in str(destination):
            raise SceneError.in_file(destination, "unwritable", "This is not a file's name.")
        plan = ImportPlan(source, destination)
        try:
            self.fill_plan(source, plan)
        except SourceError as error:
            raise SceneError.in_file(error.file or source, error.code, str(error)) from None
        return plan


def importer_for(file: Path, importers: Iterable[Importer]) -> Importer | None:
    """Chooses by the file's suffix, or else by its content. The importer that was added last is asked first."""
    latest_first = list(importers)[::-1]
    if by_suffix := next((it for it in latest_first if file.name.lower().endswith(it.suffixes)), None):
        return by_suffix
    sample = _sample_of(file)
    return next((it for it in latest_first if sample and it.recognizes(sample)), None)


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
