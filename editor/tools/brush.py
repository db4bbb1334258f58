"""A tool for one type of node, which is offered while such a node is selected, and paints on it in strokes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from editor.tools.tool import Drag, Mark, Pointer, Tool
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.view import View
from runtime.nodes.declared import Declared
from runtime.nodes.node import Node
from runtime.scene.fields import Field

N = TypeVar("N", bound=Node)
Settings = dict[Field[Any], Any]


class BrushCommand(NamedTuple):
    """A button beside the brushes. All that `run` writes is one undo step, and it raises Refused."""

    label: str
    icon: str
    help: str
    run: Callable[[Transaction, Any, Path], None]  # given the node, and the chosen file or else the scene's folder
    suffixes: tuple[str, ...] = ()  # with any, the user is first asked for such a file


class Palette(NamedTuple):
    """A picture that is cut into a grid. The lengths are in its pixels."""

    picture: NDArray[np.uint8]  # rows of RGBA, from the top
    cell: tuple[int, int]
    margin: int = 0
    spacing: int = 0


class Brush(Generic[N], Tool, Declared):
    """Its Fields are its settings. Brushes that inherit one share its value, and `when` is given the brush."""

    works_on: type[N]
    commands: ClassVar[tuple[BrushCommand, ...]] = ()
    shortcut = ""  # it is live only while the brush is offered, so those of other types may have the same
    selects = False

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = {} if settings is None else settings
        self.pointer: Pointer | None = None

    def get(self, name: str) -> Any:
        return self._settings.get(self.fields[name], self.fields[name].default)

    def set(self, name: str, value: Any) -> None:
        self._settings[self.fields[name]] = value

    def subject(self, workspace: Workspace) -> N | None:
        """The selected node, if this brush can work on it."""
        node = workspace.selection.primary
        return node if isinstance(node, self.works_on) and not workspace.is_locked(node) else None

    def stroke(self, workspace: Workspace, node: N, pointer: Pointer) -> Drag | None:
        """What a press starts. It is updated at once, so a plain click paints too."""
        raise NotImplementedError

    def cursor(self, workspace: Workspace, node: N, pointer: Pointer) -> list[Mark]:
        """What shows where it would paint, before a stroke and during one."""
        return []

    def palette(self, node: N) -> Palette | None:
        """The picture of which the user chooses a rectangle of cells, for one of its settings."""
        return None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        node = self.subject(workspace)
        return self.cursor(workspace, node, replace(self.pointer, view=view)) if node and self.pointer else []

    def close(self) -> None:
        self.pointer = None
