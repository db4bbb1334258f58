"""What a plug-in's exporter writes to."""

from pathlib import Path, PurePosixPath

from diorama.editor.plugins.api.sealed import Sealed
from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import is_embedded, read_level_file


class ExportOutput(Sealed):
    """Gathers an export's files. The editor writes them afterwards, once it has checked what they would replace."""

    __slots__ = ("_plan",)

    def __init__(self, plan: ExportPlan) -> None:
        self._plan = plan

    @property
    def path(self) -> Path:
        """The file that the user chose."""
        return self._plan.destination

    def write(self, content: str | bytes, name: str = "") -> None:
        """Adds the file that the user chose, or else the file `name` in its folder, such as `tiles/sheet.png`."""
        if not isinstance(content, str | bytes):
            raise TypeError(f"'content' must be text or bytes, not {type(content).__name__}.")
        path = self.path.parent / name if name else self.path
        if ".." in PurePosixPath(name.replace("\\", "/")).parts or not path.is_relative_to(self.path.parent):
            raise ValueError(f"'name' must stay inside the export's folder, which {name!r} does not.")
        self._plan.add(path, content.encode() if isinstance(content, str) else content)

    def read(self, file: str) -> bytes:
        """Returns the content of a file that the level names, such as a sprite's."""
        content = read_level_file(file, self._plan.scene.parent)
        if not is_embedded(file):
            self._plan.sources.append(self._plan.scene.parent / file)
        return content

    def leave_out(self, message: str, path: str = "") -> None:
        """Tells the user of something that the export lacks. `path` is that of the node, if there is one."""
        self._plan.warn(LEFT_OUT, str(message), str(path))
