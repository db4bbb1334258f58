"""Field types for users' scripts, which hide the internal `ReferenceField` and `Field` classes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from diorama.runtime.nodes.core.linked_files import linked_path
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.fields.references import FileKind, LinkedFile, LinkedLevel, ReferenceField


class Argument(Field[Any]):
    """A handler's parameter that takes anything, such as the node that a signal carries. It can't be a prop."""

    def __init__(self, help: str) -> None:
        super().__init__(None, help)


class NodePath(ReferenceField):
    """The path of a node. It follows that node through renames and moves."""

    def __init__(self, default: str, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(ReferenceKind.NODE, default, help, **options)


class TemplatePath(ReferenceField):
    """The path of a node that is only there to be cloned, and so takes no part in the game."""

    def __init__(self, default: str, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(ReferenceKind.TEMPLATE, default, help, **options)


class ActionName(ReferenceField):
    """The name of one of the scene's input actions."""

    def __init__(self, default: str, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(ReferenceKind.ACTION, default, help, **options)


class FilePath(LinkedFile):
    """A file that bundles take along, and whose path follows Save As. The script gets a whole `Path`, or None.

    The file picker offers the files that end in one of `suffixes`, or else all files.
    """

    def __init__(self, help: str, suffixes: Sequence[str] = (), **options: Unpack[FieldOptions]) -> None:
        if isinstance(suffixes, str) or not all(isinstance(it, str) and it.startswith(".") for it in suffixes):
            raise ValueError('FilePath takes its help, and then a list of suffixes such as [".txt"]. It has no default')
        super().__init__("", help, **options)
        self.suffixes = tuple(it.lower() for it in suffixes)

    @overload  # type: ignore[override]
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: object, owner: type) -> Path | None: ...
    def __get__(self, holder: Any, owner: type) -> Any:
        return self if holder is None else linked_path(holder, self)

    if TYPE_CHECKING:

        def __set__(self, holder: object, value: Path | str | None) -> None: ...

    def accepts_argument(self, value: Any) -> bool:
        return value is None or isinstance(value, Path)


class ScenePath(FilePath):
    """Like `FilePath`, for another scene. A bundle also takes everything that this scene needs."""

    file_kind = FileKind.LEVEL

    def __init__(self, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(help, LinkedLevel.suffixes, **options)
