"""The files that an export will write, gathered before any is written so that they can be checked first."""

from collections.abc import Iterable
from pathlib import Path

from diorama.runtime.scene.files import make_folder, read_file, write_atomically
from diorama.runtime.scene.problems import Problem
from diorama.runtime.scene.progress import raise_if_cancelled


class ExportPlan:
    """What one export of `scene` makes. `destination` is the file that the user named."""

    def __init__(self, scene: Path, destination: Path) -> None:
        self.scene = scene
        self.destination = destination
        self.files: dict[Path, bytes | Path] = {}  # each with its content, or the file that it is a copy of
        self.sources: list[Path] = []  # the files that were copied, converted or embedded
        self.warnings: list[Problem] = []

    def add(self, path: Path, content: bytes, made_from: Iterable[Path] = ()) -> None:
        """Adds a file. `made_from` names the files that it converts or embeds, apart from the scene."""
        self.files[path] = content
        self.sources += made_from

    def copy(self, source: Path, path: Path) -> None:
        self.files[path] = source
        self.sources.append(source)

    def warn(self, code: str, message: str, node_path: str = "") -> None:
        self.warnings.append(Problem(str(self.scene), "warning", node_path, code, message))

    def write(self) -> None:
        """Writes the files. The destination goes last, so that it never exists without them. Raises SceneError."""
        for path in sorted(self.files, key=lambda it: it == self.destination):
            raise_if_cancelled()
            content = self.files[path]
            make_folder(path.parent)
            write_atomically(path, read_file(content) if isinstance(content, Path) else content)
