"""Props that name something else in the scene, as scripts declare them."""

from typing import Unpack

from runtime.scene.fields import Link, Options
from runtime.scene.notes import Refers


class NodePath(Link):
    """The path of a node. It follows that node through renames and moves."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.NODE, default, help, **options)


class TemplatePath(Link):
    """The path of a node that is only there to be cloned, and so takes no part in the game."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.TEMPLATE, default, help, **options)


class ActionName(Link):
    """One of the scene's input actions."""

    def __init__(self, default: str, help: str, **options: Unpack[Options]) -> None:
        super().__init__(Refers.ACTION, default, help, **options)
