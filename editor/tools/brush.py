"""A tool for one type of node, which is offered while such a node is selected, and paints on it in strokes."""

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
    """A button beside the brushes. All that `run` writes is one undo step, and it raises Refused."""

    label: str
    icon: str
    help: str
    run: Callable[[Transaction, Any, Path], None]  # given the node, and the chosen file or else the scene's folder
    suffixes: tuple[str, ...] = ()  # with any, the user is first asked for such a file


class Palette(NamedTuple):
    """A sheet, of which the user chooses a rectangle of cells."""

    sheet: Sheet
    badges: Mapping[int, str]  # an icon for some of the cells
    hint: str
    mark: Callable[[Transaction, int], None]  # what a right-click on a cell does


class Stroke(Drag):
    """The node shows a draft while it lasts, and the document is written once, at its end."""

    draft: Any = None

    def __init__(self, workspace: Workspace, node: Any, label: str) -> None:
        self.workspace, self.node, self.label = workspace, node, label

    def props(self) -> dict[str, Json]:
        """That make the draft last."""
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
    """Evenly spaced points toward where the pointer now is, so that a stroke does not depend on how fast it went."""
    if last is None:
        return point[None]
    count = min(int(np.linalg.norm(point - last) / spacing), _MOST_DABS)
    return np.asarray(np.linspace(last, point, count + 1)[1:])


def circle(centre: Array, radius: float) -> Array:
    """Level."""
    return np.insert(ring(centre[::2], radius, 48), 1, centre[1], axis=1)


def outline_mark(view: View, points: Array, takes_away: bool = False) -> Mark:
    return Mark(_TAKING_COLOR if takes_away else FREE_COLOR, loop(view.project(points)), width=2)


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
        """The selected node, or the figure that its collider follows, if this brush can work on that."""
        node = workspace.selection.primary
        if isinstance(node, Body) and not isinstance(node, self.works_on):
            node = node.auto_figure
        return node if isinstance(node, self.works_on) and not workspace.is_locked(node) else None

    def stroke(self, workspace: Workspace, node: N, pointer: Pointer) -> Drag | None:
        """What a press starts. It is updated at once, so a plain click paints too."""
        raise NotImplementedError

    def cursor(self, workspace: Workspace, node: N, pointer: Pointer) -> list[Mark]:
        """What shows where it would paint, before a stroke and during one."""
        return []

    def palette(self, node: N) -> Palette | None:
        """A brush with one has the setting `chosen`: the column, row, width and height of a rectangle in it."""
        return None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        node = self.subject(workspace)
        return self.cursor(workspace, node, replace(self.pointer, view=view)) if node and self.pointer else []

    def close(self) -> None:
        self.pointer = None
