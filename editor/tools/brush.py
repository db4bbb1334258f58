"""The base of brushes: tools that paint on one type of node in strokes, and are offered while one is selected."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from editor.tools.parts import FREE_COLOR, ring
from editor.tools.tool import Drag, Mark, Pointer, Tool
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.assets.sheets import Sheet
from runtime.geometry.outlines import loop
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.bodies import Body
from runtime.nodes.declared import Declared
from runtime.nodes.node import Node
from runtime.scene.fields import Field
from runtime.scene.jsontext import Json

_MOST_DABS = 16
_TAKING_COLOR = (1.0, 0.45, 0.4)

N = TypeVar("N", bound=Node)
Settings = dict[Field[Any], Any]


class BrushCommand(NamedTuple):
    """A button beside the brushes. Everything that `run` writes is one undo step. It may raise Refused."""

    label: str
    icon: str
    help: str
    run: Callable[[Transaction, Any, Path], None]  # given the node, and the chosen file or else the scene's folder
    suffixes: tuple[str, ...] = ()  # if there are any, the user is first asked for a file with one of them


class Palette(NamedTuple):
    """A sprite sheet, from which the user chooses a rectangle of cells to paint with."""

    sheet: Sheet
    badges: Mapping[int, str]  # an icon for some of the cells
    hint: str
    mark: Callable[[Transaction, int], None]  # what a right-click on a cell does


class Stroke(Drag):
    """A brush stroke. The node shows a draft during the stroke, and the document is written once, at its end."""

    draft: Any = None

    def __init__(self, workspace: Workspace, node: Any, label: str) -> None:
        self.workspace = workspace
        self.node = node
        self.label = label

    def props(self) -> dict[str, Json]:
        """Returns the props to write to the document to make the draft permanent."""
        raise NotImplementedError

    def show(self, draft: Any) -> None:
        self.draft = draft
        if self.node in self.workspace.tree:
            self.node.show_draft(draft)
            self.workspace.edited.emit()

    def conclude(self, transaction: Transaction) -> None:
        if self.draft is not None and transaction.is_open:
            for name, value in self.props().items():
                write(transaction, self.node, ("props", name), value)

    def close(self) -> None:
        if self.draft is not None:
            self.show(None)


def dabs(last: Array | None, point: Array, spacing: float) -> Array:
    """Returns evenly spaced points from the last dab to `point`, so a stroke does not depend on the mouse's speed."""
    if last is None:
        return point[None]
    count = min(int(np.linalg.norm(point - last) / spacing), _MOST_DABS)
    return np.asarray(np.linspace(last, point, count + 1)[1:])


def circle(centre: Array, radius: float) -> Array:
    """Returns the points of a horizontal circle in 3D."""
    return np.insert(ring(centre[::2], radius, 48), 1, centre[1], axis=1)


def outline_mark(view: View, points: Array, erases: bool = False) -> Mark:
    return Mark(_TAKING_COLOR if erases else FREE_COLOR, loop(view.project(points)), width=2)


class Brush(Generic[N], Tool, Declared):
    """The base class of brushes, whose Fields are their settings.

    Brushes that inherit a Field share its value. A Field's `when` receives the brush.
    """

    works_on: type[N]
    commands: ClassVar[tuple[BrushCommand, ...]] = ()
    shortcut = ""  # active only while the brush is offered, so brushes for other node types may reuse it
    selects = False

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = {} if settings is None else settings
        self.pointer: Pointer | None = None

    def get(self, name: str) -> Any:
        return self._settings.get(self.fields[name], self.fields[name].default)

    def set(self, name: str, value: Any) -> None:
        self._settings[self.fields[name]] = value

    def subject(self, workspace: Workspace) -> N | None:
        """Returns the selected node, or the geometry that its collider follows, if this brush can paint on it."""
        node = workspace.selection.primary
        if isinstance(node, Body) and not isinstance(node, self.works_on):
            node = node.auto_figure
        return node if isinstance(node, self.works_on) and not workspace.is_locked(node) else None

    def stroke(self, workspace: Workspace, node: N, pointer: Pointer) -> Drag | None:
        """Returns the drag that a press starts. It is updated at once, so a plain click paints too."""
        raise NotImplementedError

    def cursor(self, workspace: Workspace, node: N, pointer: Pointer) -> list[Mark]:
        """Returns the overlay that shows where the brush would paint, before a stroke and during one."""
        return []

    def palette(self, node: N) -> Palette | None:
        """Returns the brush's palette, if it has one.

        Such a brush has the setting `chosen`: the column, row, width and height of a rectangle in the palette.
        """
        return None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        node = self.subject(workspace)
        return self.cursor(workspace, node, replace(self.pointer, view=view)) if node and self.pointer else []

    def close(self) -> None:
        self.pointer = None
