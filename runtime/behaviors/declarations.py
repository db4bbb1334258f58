"""Field types for users' scripts, which hide the internal `Link` and `Field` classes."""

from typing import Any, Unpack

from runtime.scene.fields import Field, Options
from runtime.scene.links import Link
from runtime.scene.notes import Refers


class Argument(Field[Any]):
    """A handler's parameter that takes anything, such as the node that a signal carries. It can't be a prop."""

    def __init__(self, help: str) -> None:
        super().__init__(None, help)


class NodePath(Link):
    """The path of a node. It follows that node through renames and moves."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.NODE, default, help, **options)


class TemplatePath(Link):
    """The path of a node that is only there to be cloned, and so takes no part in the game."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.TEMPLATE, default, help, **options)


class ActionName(Link):
    """The name of one of the scene's input actions."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.ACTION, default, help, **options)
