"""The Cut tool, which makes doorways, windows and stairwells."""

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.cuts import Opening, cut_opening, why_not_cuttable
from diorama.editor.tools.blockout.cuts.handles import SlideCutDrag, editable_cut
from diorama.editor.tools.blockout.cuts.wall import FLOOR_REACH, SMALLEST, Wall, rectangle_around
from diorama.editor.tools.common.gizmo_parts import format_size
from diorama.editor.tools.physics.vertex_handles import DOT_COLOR
from diorama.editor.tools.tool import (
    DRAG_THRESHOLD_PIXELS,
    Hover,
    OverlayItem,
    ShapeChoice,
    Tool,
    ToolDrag,
    ViewportPointer,
)
from diorama.editor.viewport.picking import pick
from diorama.runtime.geometry.rotations import transform_points
from diorama.runtime.geometry.solids.specs import opening_outline
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.solids.solid import Cut3D

_USUAL_WIDTH = 1.2
_DOOR_HEIGHT = 2.2
_DOOR_CLICK_HEIGHT = 1.0  # a click no higher above the floor makes a doorway
_WALL_FOOT_PIXELS = 14


class CutTool(Tool):
    id = "cut_opening"
    name = "Cut Opening"
    icon = "door-open"
    shortcut = "Shift+C"
    hint = "Drag on a wall, floor or ceiling to cut it, or click. Drag an opening to move it, or with Shift a copy."
    order = 205
    drags_from_press = True

    shape = ShapeChoice(
        {"rectangle": "rectangle-outline", "arch": "tunnel-outline", "round": "circle-outline"},
        "The outline of a new opening.",
    )

    def is_available(self, edited_scene: EditedScene) -> bool:
        return edited_scene.tree.dimension == 3

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        """Shows what a click would cut."""
        if isinstance(picked := pick(edited_scene.stage, pointer.view, pointer.pixel), Cut3D):
            return Hover(f"Drag to move {picked.name}")
        if not (wall := Wall.of(edited_scene, picked, pointer.ray)):
            return Hover()
        if refusal := why_not_cuttable(edited_scene, wall.block):
            return Hover(refusal)
        opening = _usual_opening(wall, self.shape, pointer)
        return Hover(overlay_items=lambda view: [_outline(opening, view)]) if opening else Hover()

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        if cut := editable_cut(edited_scene, picked):
            return SlideCutDrag(edited_scene, cut, pointer)
        wall = Wall.at(edited_scene, pointer.view, pointer.pixel)
        behind = None if wall and wall.is_wall else _wall_above(edited_scene, pointer)
        first = wall or behind
        return _CutOpeningDrag(edited_scene, first, behind, self.shape, pointer) if first else None


def _wall_above(edited_scene: EditedScene, pointer: ViewportPointer) -> Wall | None:
    """Returns the wall whose foot the pointer has just missed."""
    wall = Wall.at(edited_scene, pointer.view, pointer.pixel - (0, _WALL_FOOT_PIXELS))
    return wall if wall and wall.is_wall and not why_not_cuttable(edited_scene, wall.block) else None


def _usual_opening(wall: Wall, shape: str, pointer: ViewportPointer) -> Opening | None:
    """Returns the doorway or the window that a click makes. A floor is only cut by a drag."""
    if not wall.is_wall:
        return None
    rectangle = rectangle_around(wall.under(pointer), np.full(2, _USUAL_WIDTH))
    floor = wall.floor_near(np.array([wall.under(pointer)] * 2), _DOOR_CLICK_HEIGHT)
    rectangle += wall.snap_shift(np.vstack([rectangle, rectangle.mean(axis=0)]), pointer)
    if floor is not None and shape != "round":
        rectangle[:, 1] = floor, floor + _DOOR_HEIGHT
    return wall.opening(shape, rectangle)


def _outline(opening: Opening, view: View) -> OverlayItem:
    points = np.pad(opening_outline(opening.shape, *opening.size), ((0, 0), (0, 1)))
    return OverlayItem(DOT_COLOR, polygon=view.project(transform_points(opening.pose, points)), is_filled=False)


class _CutOpeningDrag(ToolDrag):
    """A drag that starts on the floor just in front of `behind`, and goes up that wall, cuts the wall."""

    label = "Cut Opening"

    def __init__(
        self, edited_scene: EditedScene, wall: Wall, behind: Wall | None, shape: str, pointer: ViewportPointer
    ) -> None:
        self._edited_scene = edited_scene
        self._wall = wall
        self._behind = behind
        self._shape = shape
        self._press = pointer
        self._view = pointer.view
        self._has_moved = False
        self._opening: Opening | None = None
        self._cuts: list[Cut3D] = []

    def begin(self, transaction: Transaction) -> None:
        if refusal := why_not_cuttable(self._edited_scene, self._wall.block):
            if not self._behind:
                raise EditError(refusal)
            self._wall = self._behind

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._view = pointer.view
        self._has_moved |= bool(np.linalg.norm(pointer.pixel - self._press.pixel) >= DRAG_THRESHOLD_PIXELS)
        wall = self._wall
        if self._behind and self._behind.under(pointer)[1] > self._behind.start[1] + FLOOR_REACH:
            wall = self._behind
        self._opening = self._dragged(wall, pointer) if self._has_moved else _usual_opening(wall, self._shape, pointer)
        transaction.rollback()
        self._cuts = []
        if not (opening := self._opening):
            return ""
        try:
            self._cuts = cut_opening(self._edited_scene, transaction, wall.block, opening)
        except EditError as refusal:
            transaction.rollback()
            return str(refusal)
        return f"{opening.name}  {format_size(opening.size, pointer.view)}"

    def overlay_items(self) -> list[OverlayItem]:
        return [_outline(self._opening, self._view)] if self._opening else []

    def after_commit(self) -> None:
        self._edited_scene.selection.set(self._cuts[::-1])

    def _dragged(self, wall: Wall, pointer: ViewportPointer) -> Opening:
        """Shift makes a square or a circle."""
        first = wall.snapped(wall.under(self._press), pointer)
        span = wall.snapped(wall.under(pointer), pointer) - first
        sides = np.maximum(np.abs(span).max() if pointer.shift_held else np.abs(span), SMALLEST)
        return wall.opening(self._shape, np.sort([first, first + np.where(span < 0, -1, 1) * sides], axis=0))
