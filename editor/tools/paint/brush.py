"""The base of brushes: tools that paint on one type of node in strokes, and are offered while one is selected."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from diorama.editor.document.burst import Burst
from diorama.editor.document.property_layers import draft_of, write_prop_or_default
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import FREE_HANDLE_COLOR, circle_points
from diorama.editor.tools.paint.palettes import Palette
from diorama.editor.tools.tool import OverlayItem, Tool, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import loop
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.render.frame import HelperLines
from diorama.runtime.scene.json_text import Json

ERASE_COLOR = (1.0, 0.45, 0.4)

_MAX_DABS = 16

N = TypeVar("N", bound=Node)


class BrushCommand(NamedTuple):
    """A button beside the brushes. Everything that `run` writes is one undo step. It may raise EditError."""

    label: str
    icon: str
    help: str
    run: Callable[[Transaction, Any, Path], None]  # given the node, and the chosen file or else the scene's folder
    suffixes: tuple[str, ...] = ()  # if there are any, the user is first asked for a file with one of them


class Stroke(ToolDrag):
    """A brush stroke. The node shows a draft during the stroke, and the document is written once, at its end."""

    draft: Any = None

    def __init__(self, edited_scene: EditedScene, node: Any, label: str) -> None:
        self.edited_scene = edited_scene
        self.node = node
        self.label = label

    def final_props(self) -> dict[str, Json]:
        """Returns the props to write to the document to make the draft permanent. MISSING is the default."""
        raise NotImplementedError

    def show_draft(self, draft: Any) -> None:
        self.draft = draft
        edit_log = self.edited_scene.document.edit_log
        if draft is None:
            edit_log.drop_draft()
        else:
            edit_log.offered_draft = lambda: draft_of(self.node, self.final_props())
        if self.node in self.edited_scene.tree:
            self.node.show_draft(draft)
            self.edited_scene.edited.emit()

    def before_commit(self, transaction: Transaction) -> None:
        if self.draft is not None and transaction.is_open:
            for name, value in self.final_props().items():
                write_prop_or_default(transaction, self.node, name, value)

    def close(self) -> None:
        if self.draft is not None:
            self.show_draft(None)


def dab_positions(last: Array | None, point: Array, spacing: float) -> Array:
    """Returns evenly spaced points from the last dab to `point`, so a stroke does not depend on the mouse's speed."""
    if last is None:
        return point[None]
    count = min(int(np.linalg.norm(point - last) / spacing), _MAX_DABS)
    return np.asarray(np.linspace(last, point, count + 1)[1:])


def horizontal_circle(centre: Array, radius: float) -> Array:
    """Returns the points of a horizontal circle in 3D."""
    return np.insert(circle_points(centre[::2], radius, 48), 1, centre[1], axis=1)


def brush_outline(view: View, points: Array, erases: bool = False) -> OverlayItem:
    return OverlayItem(ERASE_COLOR if erases else FREE_HANDLE_COLOR, loop(view.project(points)), width=2)


class Brush(Generic[N], Tool):
    """The base class of brushes. Brushes for different node types may use the same shortcut."""

    node_type: type[N]
    commands: ClassVar[tuple[BrushCommand, ...]] = ()
    command_ids: ClassVar[tuple[str, ...]] = ()  # of the window's commands that get a button while it is in use
    selects_on_click = False
    # Changes to the tool with this id. The toolbox sets it, and a brush may name itself to have its palette refreshed.
    switch_to: Callable[[str], None] = staticmethod(lambda id: None)
    follows_parallax = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "node_type" in vars(cls) and "menu" not in vars(cls):
            cls.menu = f"Tools/{cls.node_type.__name__} Brushes"

    def is_available(self, edited_scene: EditedScene) -> bool:
        return self.target_node(edited_scene) is not None

    def target_node(self, edited_scene: EditedScene) -> N | None:
        """Returns the selected node, or the geometry that its collider follows, if this brush can paint on it."""
        node = edited_scene.selection.primary
        if isinstance(node, Body) and not isinstance(node, self.node_type):
            node = node.auto_collider_source
        return node if isinstance(node, self.node_type) and not edited_scene.is_locked(node) else None

    def start_stroke(self, edited_scene: EditedScene, node: N, pointer: ViewportPointer) -> ToolDrag | None:
        """Returns the drag that a press starts, or raises EditError. It is updated at once, so a click paints too."""
        raise NotImplementedError

    def cursor_overlay(self, edited_scene: EditedScene, node: N, pointer: ViewportPointer) -> list[OverlayItem]:
        """Returns the overlay that shows where the brush would paint, before a stroke and during one."""
        return []

    def show_preview(self, node: N, pointer: ViewportPointer | None) -> bool:
        """Has the node draw what a click would paint, or nothing without a pointer. Returns whether that is new."""
        return False

    def helper_lines(self, node: N, view: View) -> list[HelperLines]:
        """Returns the lines that it draws in the scene, where objects can hide them."""
        return []

    def pick(self, node: N, pointer: ViewportPointer) -> bool:
        """Handles a click of the right button. If it returns False, the context menu opens."""
        return False

    def nudge(self, edited_scene: EditedScene, burst: Burst, direction: Array, count: int) -> None:
        """Handles an arrow key, which never moves the node while it is being painted. Raises EditError."""

    def palette(self, node: N) -> Palette | None:
        """Returns what the palette offers while this brush is in use, or None to hide it."""
        return None
