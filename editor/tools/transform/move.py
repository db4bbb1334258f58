"""The Move tool, which drags nodes along an axis, in a plane, or over the surfaces under the cursor."""

from collections.abc import Callable
from functools import partial

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.units import DECIMALS, UNITS
from diorama.editor.operations.cuts import cuts_in_line
from diorama.editor.operations.duplicate import insert_copies
from diorama.editor.operations.hierarchy import require_movable, undo_label
from diorama.editor.tools.blockout.cuts.handles import SlideCutDrag, editable_cut
from diorama.editor.tools.common.gizmo_parts import FREE_HANDLE_COLOR, DragConstraint, circle_points, project_arrow
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_SIZE_PIXELS,
    Gizmo,
    Handle,
    OverlayItem,
    ToolDrag,
    TransformTool,
    ViewportPointer,
    selection_gizmo,
)
from diorama.editor.transform.resize import world_basis
from diorama.editor.transform.surface_snap import SurfaceSnapper, ground_plane_point, surface_at
from diorama.editor.transform.world_pose import WorldPositions
from diorama.editor.viewport.picking import selection_cycle
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.render.grid import AXIS_COLORS

_PLANE_HANDLE_CORNERS = np.array([[0.22, 0.22], [0.44, 0.22], [0.44, 0.44], [0.22, 0.44]])


class MoveTool(TransformTool):
    id = "move"
    name = "Move"
    icon = "arrow-all"
    shortcut = "W"
    hint = "Drag an arrow or a square. The ring slides over surfaces. Shift drags a copy, and Ctrl snaps."
    order = 110

    def handles(self, view: View, gizmo: Gizmo) -> list[OverlayItem]:
        pivot = gizmo.pivot
        arms = gizmo.axes * GIZMO_SIZE_PIXELS * view.pixel_size(pivot)
        to_camera = gizmo.axes @ view.toward_eye(pivot)
        start: Callable[[ViewportPointer], ToolDrag] = partial(_free_drag, gizmo._replace(axes=np.eye(3)))
        middle = circle_points(view.project(pivot), 7)
        handles: list[OverlayItem] = [
            Handle(FREE_HANDLE_COLOR, polygon=middle, is_filled=False, name="free", start_drag=start)
        ]
        plane_normals = [2] if view.is_2d else [0, 1, 2]
        for normal in plane_normals:
            axes = [axis for axis in range(3) if axis != normal]
            if abs(to_camera[normal]) > 0.15:
                square = view.project(
                    pivot + _PLANE_HANDLE_CORNERS @ (arms[axes] * np.where(to_camera[axes] < 0, -1, 1)[:, None])
                )
                start = partial(AxisDrag, gizmo, axes)
                name = "".join(AXIS_NAMES[it] for it in axes)
                handles.append(
                    Handle(AXIS_COLORS[normal], polygon=square, is_filled=False, name=name, start_drag=start)
                )
        for axis in range(2 if view.is_2d else 3):
            if shaft_and_head := project_arrow(view, pivot + 0.12 * arms[axis], pivot + arms[axis]):
                start = partial(AxisDrag, gizmo, [axis])
                handles.append(Handle(AXIS_COLORS[axis], *shaft_and_head, name=AXIS_NAMES[axis], start_drag=start))
        return handles

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        """Drags the picked node. In 3D it must be selected already, or a box selection could seldom start anywhere."""
        selected = edited_scene.selection.nodes
        if picked is None:
            return None
        if not any(ancestor in selected for ancestor in picked.self_and_ancestors() if ancestor.parent):
            if not pointer.view.is_2d or pointer.shift_held:
                return None
            edited_scene.selection.set(selection_cycle(picked)[:1])
        gizmo = selection_gizmo(edited_scene, local=False)
        if gizmo is None:
            return None
        return _free_drag(gizmo, pointer)


def _free_drag(gizmo: Gizmo, pointer: ViewportPointer) -> ToolDrag:
    """A cut slides over its own walls, and several cuts in the plane of the last."""
    if pointer.view.is_2d:
        return FreeDrag2D(gizmo, pointer)
    cut = editable_cut(gizmo.edited_scene, gizmo.nodes[-1])
    if not cut:
        return SurfaceDrag(gizmo, pointer)
    if set(gizmo.nodes) <= {cut, *cuts_in_line(gizmo.edited_scene, cut)}:
        return SlideCutDrag(gizmo.edited_scene, cut, pointer)
    return AxisDrag(gizmo._replace(axes=world_basis(cut).T), [0, 1], pointer)


class MoveDrag(ToolDrag):
    """The base class of drags that move nodes. If Shift is held at the press, it moves duplicates of them."""

    def __init__(self, gizmo: Gizmo, pointer: ViewportPointer) -> None:
        self.label = undo_label("Duplicate" if pointer.shift_held else "Move", gizmo.nodes)
        self._gizmo = gizmo
        self._nodes: list[Node] = list(gizmo.nodes)
        self._duplicates = pointer.shift_held
        self._dimension = gizmo.edited_scene.tree.dimension
        self._grid = snap_grid(gizmo.edited_scene)

    def begin(self, transaction: Transaction) -> None:
        if self._duplicates:
            self._nodes = insert_copies(
                self._gizmo.edited_scene, transaction, require_movable(self._nodes, "duplicated")
            )
            self._gizmo.edited_scene.selection.set(self._nodes)
            transaction.savepoint()
        self._positions = WorldPositions(self._nodes)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        shift = self.displacement(pointer)
        points = self._positions.start + shift
        if self._positions.are_at_start(points):
            transaction.rollback()
            self._positions.rolled_back()
        else:
            self._positions.move_to(transaction, points)
        decimals, unit = DECIMALS[self._dimension], UNITS[self._dimension]
        lengths = (self._gizmo.axes @ shift).round(decimals) + 0.0
        return "   ".join(f"{AXIS_NAMES[axis]} {lengths[axis]:+.{decimals}f} {unit}" for axis in self.free_axes)

    @property
    def free_axes(self) -> list[int]:
        return list(range(self._dimension))

    def displacement(self, pointer: ViewportPointer) -> Array:
        raise NotImplementedError


class AxisDrag(MoveDrag):
    def __init__(self, gizmo: Gizmo, axes: list[int], pointer: ViewportPointer) -> None:
        super().__init__(gizmo, pointer)
        self._axes = axes
        self._constraint = DragConstraint(gizmo.pivot, gizmo.axes[axes], pointer)

    @property
    def free_axes(self) -> list[int]:
        return self._axes

    def displacement(self, pointer: ViewportPointer) -> Array:
        """Returns the displacement. It snaps to the grid along world axes, and by whole steps along rotated ones."""
        shift = self._constraint.displacement(pointer)
        directions = self._gizmo.axes[self._axes]
        if not pointer.snaps:
            return shift
        is_world_axis = np.isclose(np.abs(directions).max(axis=1), 1)
        to_grid = directions @ (self._grid.snap(self._gizmo.pivot + shift) - self._gizmo.pivot)
        steps = self._grid.steps_along(directions)
        return np.asarray(np.where(is_world_axis, to_grid, np.round(directions @ shift / steps) * steps) @ directions)


class FreeDrag2D(AxisDrag):
    """A free move in 2D. It rounds to whole pixels, and snaps onto a nearby floor."""

    def __init__(self, gizmo: Gizmo, pointer: ViewportPointer) -> None:
        super().__init__(gizmo, [0, 1], pointer)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._dragged = SurfaceSnapper(self._gizmo.edited_scene, self._nodes)

    def displacement(self, pointer: ViewportPointer) -> Array:
        shift = super().displacement(pointer)
        if pointer.snaps:
            return shift
        pivot = self._gizmo.pivot
        return self._dragged.snap_to_floor_2d(np.round(pivot + shift) - pivot, pointer.view)


class SurfaceDrag(MoveDrag):
    """Slides nodes over 3D surfaces. Their base keeps its screen offset from the cursor, so nothing jumps."""

    def __init__(self, gizmo: Gizmo, pointer: ViewportPointer) -> None:
        super().__init__(gizmo, pointer)
        self._press = pointer

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._dragged = SurfaceSnapper(self._gizmo.edited_scene, self._nodes)
        self._base_point = self._dragged.base_point(np.array([0.0, 1, 0]))
        self._cursor_offset = np.nan_to_num(self._press.view.project(self._base_point) - self._press.pixel)

    def displacement(self, pointer: ViewportPointer) -> Array:
        ray = pointer.view.ray(pointer.pixel + self._cursor_offset)
        surface = surface_at(self._gizmo.edited_scene, ray, self._dragged.excluded)
        if surface is None:
            surface = ground_plane_point(pointer.view, ray, self._base_point)
        snap_step = self._gizmo.edited_scene.options.snap_metres if pointer.snaps else 0.0
        return self._dragged.offset_onto(surface, snap_step, self._gizmo.pivot)
