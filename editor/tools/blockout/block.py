"""The Block tool, which draws solid boxes and resizes any selection by dragging its faces."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node, undo_label
from diorama.editor.operations.presets import presets_for
from diorama.editor.tools.common.gizmo_parts import DragConstraint, circle_points, format_lengths
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    Gizmo,
    Handle,
    OverlayItem,
    Tool,
    ToolDrag,
    ViewportPointer,
    selection_gizmo,
)
from diorama.editor.transform.resize import Resizer
from diorama.editor.transform.surface_snap import SurfacePoint, SurfaceSnapper, ground_plane_point, surface_at
from diorama.editor.transform.world_pose import set_world_pose
from diorama.editor.viewport.snap_grid import SnapGrid, snap_grid
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.render.grid import AXIS_COLORS

_COLOR = (1.0, 0.55, 0.16)
_THICKNESS_METRES = 0.5
_FINE_STEPS = {3: 0.05, 2: 1.0}  # by dimension: the step without snapping
_MAX_NODES = 200


class BlockTool(Tool):
    id = "block"
    name = "Block"
    icon = "shape-square-plus"
    shortcut = "B"
    hint = "Drag on a surface or in empty space to draw a block. Drag a dot to move that face. Ctrl snaps."
    order = 200

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        gizmo = selection_gizmo(edited_scene, local=True) if len(edited_scene.selection.keys) <= _MAX_NODES else None
        return list(_face_handles(gizmo, view)) if gizmo else []

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        return DrawBlockDrag(edited_scene, pointer)


def _grid(edited_scene: EditedScene, pointer: ViewportPointer) -> SnapGrid:
    return snap_grid(edited_scene) if pointer.snaps else SnapGrid.uniform(_FINE_STEPS[edited_scene.tree.dimension])


class DrawBlockDrag(ToolDrag):
    """Draws a block on the surface where the drag began, aligned with the world's axes."""

    label = "Add Block"

    def __init__(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self._edited_scene = edited_scene
        view, ray = pointer.view, pointer.ray
        if view.is_2d:
            surface = SurfacePoint(ray.origin * (1, 1, 0), -view.forward)
        else:
            surface = surface_at(edited_scene, ray) or ground_plane_point(view, ray, np.zeros(3))
        is_edge_on = abs(surface.normal @ ray.direction) < 0.05
        normal = -ray.direction if is_edge_on else surface.normal
        self._start = surface.point
        self._is_normal_axis = np.arange(3) == np.abs(normal).argmax()
        self._outward = np.sign(normal) * self._is_normal_axis
        self._constraint = DragConstraint(surface.point, np.eye(3)[~self._is_normal_axis], pointer)

    def begin(self, transaction: Transaction) -> None:
        edited_scene = self._edited_scene
        platform = next(it for it in presets_for(edited_scene.tree.dimension) if it.label == "Platform")
        node = insert_node(edited_scene, transaction, platform.node | {"name": "Block"}, default_parent(edited_scene))
        assert isinstance(node, Spatial)
        set_world_pose(transaction, node, np.eye(4))
        transaction.savepoint()
        self._node = node
        self._size = np.ptp(SurfaceSnapper(edited_scene, [node]).box, axis=0)
        self._resizer = Resizer([node], np.eye(3))
        edited_scene.selection.set([node])

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        grid = _grid(self._edited_scene, pointer)
        dimension = self._edited_scene.tree.dimension
        thickness = _THICKNESS_METRES if dimension == 3 else 0.0
        first, last = grid.snap(np.array([self._start, self._start + self._constraint.displacement(pointer)]))
        size = np.where(self._is_normal_axis, thickness, np.maximum(np.abs(last - first), grid.steps_along(np.eye(3))))
        corner = np.where(self._is_normal_axis, self._start.round(3), first)
        direction = np.where(self._is_normal_axis, self._outward, np.where(last < first, -1, 1))
        pose = np.eye(4)
        pose[:3, 3] = corner + direction * size / 2
        transaction.rollback()
        factors = np.divide(size, self._size, where=self._size > 0, out=np.ones(3))
        self._resizer.apply(transaction, factors, np.zeros(3))
        set_world_pose(transaction, self._node, pose)
        return format_lengths(size[:dimension], pointer.view).replace(",", " ×")


def _face_handles(gizmo: Gizmo, view: View) -> Iterator[OverlayItem]:
    """Yields a handle for each face of the selection's bounding box, and in 2D for each corner too."""
    local = (SurfaceSnapper(gizmo.edited_scene, gizmo.nodes).points - gizmo.pivot) @ gizmo.axes.T
    box = np.array([local.min(axis=0), local.max(axis=0)])
    centre, size = box.mean(axis=0), np.ptp(box, axis=0)
    if view.is_2d and size.any():
        outline = gizmo.pivot + (centre + wireframes.square().segments * size) @ gizmo.axes
        yield OverlayItem(_COLOR, view.project(outline), width=1)
    max_axes = 2 if view.is_2d else 1
    for side in map(np.array, itertools.product((0, 1, -1), repeat=3)):
        axes = np.flatnonzero(side)
        if 0 < len(axes) <= max_axes and (size[axes] > 1e-6).all():
            point = gizmo.pivot + (centre + side * size / 2) @ gizmo.axes
            facing = float(view.toward_eye(point) @ (side @ gizmo.axes))
            if view.is_2d or abs(facing) < 0.98:
                yield Handle(
                    AXIS_COLORS[axes[0]] if len(axes) == 1 else _COLOR,
                    polygon=circle_points(view.project(point), 6.5),
                    is_filled=facing > -0.01,
                    name="".join(("-" if side[axis] < 0 else "+") + AXIS_NAMES[axis] for axis in axes),
                    start_drag=partial(ResizeFaceDrag, gizmo, centre, size, side),
                )


class ResizeFaceDrag(ToolDrag):
    """Resizes by dragging one face. The opposite face stays where it is, unless Shift is held."""

    def __init__(self, gizmo: Gizmo, centre: Array, size: Array, side: Array, pointer: ViewportPointer) -> None:
        self.label = undo_label("Resize", gizmo.nodes)
        self._gizmo = gizmo
        self._centre = centre
        self._size = size
        self._side = side
        self._dragged_axes = np.flatnonzero(side).tolist()
        self._constraint = DragConstraint(
            gizmo.pivot + (centre + side * size / 2) @ gizmo.axes, gizmo.axes[self._dragged_axes], pointer
        )
        self._resizer = Resizer(gizmo.nodes, gizmo.axes.T)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        gizmo = self._gizmo
        steps = _grid(gizmo.edited_scene, pointer).steps_along(gizmo.axes)
        moving_faces = 2 if pointer.shift_held else 1
        growth = gizmo.axes @ self._constraint.displacement(pointer) * self._side * moving_faces
        factors = np.ones(3)
        reason = ""
        for axis in self._dragged_axes:
            linked_axes, reason = self._resizer.linked_axes([axis])
            step = steps[axis]
            factors[linked_axes] = max(round((self._size[axis] + growth[axis]) / step), 1) * step / self._size[axis]
        fixed_point = self._centre if pointer.shift_held else self._centre - self._side * self._size / 2
        transaction.rollback()
        self._resizer.apply(transaction, factors, gizmo.pivot + fixed_point @ gizmo.axes)
        size = format_lengths((self._size * factors)[: gizmo.edited_scene.tree.dimension], pointer.view).replace(
            ",", " ×"
        )
        return f"{size}\n{reason}".strip()
