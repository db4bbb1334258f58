"""Field types for users' scripts, which hide the internal `ReferenceField` and `Field` classes."""

from typing import Any, Unpack

from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.fields.references import ReferenceField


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
