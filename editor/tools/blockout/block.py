"""The Block tool, which draws boxes and other solids, and resizes any selection by dragging its faces."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node, undo_label
from diorama.editor.operations.presets import presets_for
from diorama.editor.tools.blockout.solids.draw import DrawSolidDrag, NewSolid, PlanClicker
from diorama.editor.tools.blockout.solids.handles import solid_handles
from diorama.editor.tools.blockout.work_plane import FINE_METRES, hidden_bodies_along, solid_of
from diorama.editor.tools.common.gizmo_parts import DragConstraint, circle_points, format_size
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    Gizmo,
    Handle,
    Hover,
    OverlayItem,
    ShapeChoice,
    Tool,
    ToolDrag,
    ToolOption,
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
from diorama.runtime.nodes.solids.solid import PLAN_SHAPES, Solid3D
from diorama.runtime.render.grid import AXIS_COLORS
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number

_COLOR = (1.0, 0.55, 0.16)
_THICKNESS_METRES = 0.5
_FINE_STEPS = {3: FINE_METRES, 2: 1.0}  # by dimension: the step without snapping
_MAX_NODES = 200
_SHAPE_ICONS = {
    "box": "cube-outline",
    "room": "crop-square",
    "stairs": "stairs",
    "wedge": "set-square",
    "roof": "home-roof",
    "arch": "tunnel-outline",
    "cylinder": "cylinder",
    "slab": "vector-polygon",
    "walls": "floor-plan",
}
_UPRIGHT = ("room", "arch", "cylinder", "walls")
_DRAG_HINT = "Drag on a surface or in empty space to draw a block."
_HINTS = {
    "stairs": "Drag from the foot of the stairs to their top.",
    "wedge": "Drag from the low end to the high end.",
    "slab": "Click each corner, and then the first again.",
    "walls": "Click each corner, and then the first again. Enter leaves them open.",
}


def _draws(*shapes: str) -> Callable[[Any], bool]:
    return lambda tool: tool.shape in shapes


def _draws_room(tool: Any) -> bool:
    return tool.shape in ("room", "walls") or (tool.shape == "cylinder" and tool.hollow)


class BlockTool(Tool):
    id = "block"
    name = "Block"
    icon = "shape-square-plus"
    shortcut = "B"
    order = 200

    shape = ShapeChoice(_SHAPE_ICONS, "What to draw. A slab and walls are clicked corner by corner.")
    height = Number(3.0, "How high a new one is.", unit="m", minimum=0.1, maximum=100, when=_draws(*_UPRIGHT))
    hollow = Flag(False, "Whether a new cylinder is a round room.", when=_draws("cylinder"))
    floor = Flag(True, "Whether a new one has a floor.", when=_draws_room)
    ceiling = Flag(False, "Whether a new one has a ceiling.", when=_draws_room)
    ramp = Flag(False, "Whether new stairs collide as a slope.", when=_draws("stairs"))

    def __init__(self) -> None:
        self._plan = PlanClicker(self._new_solid)
        self._is_3d = True  # whether the scene that it was last shown in is

    @property
    def hint(self) -> str:  # type: ignore[override]
        return _HINTS.get(self._shape, _DRAG_HINT) + " Drag a dot to move that face. Ctrl snaps."

    @property
    def selects_on_click(self) -> bool:  # type: ignore[override]
        return self._shape not in PLAN_SHAPES

    @property
    def _shape(self) -> str:
        return self.shape if self._is_3d else "box"

    def options(self, edited_scene: EditedScene) -> list[ToolOption]:
        self._is_3d = edited_scene.tree.dimension == 3
        return super().options(edited_scene) if self._is_3d else []

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if self._shape not in PLAN_SHAPES:
            self._plan.reset()

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        self._is_3d = edited_scene.tree.dimension == 3
        if points := self._plan.overlay_items(edited_scene, view):
            return points
        selection = edited_scene.selection
        gizmo = selection_gizmo(edited_scene, local=True) if len(selection.keys) <= _MAX_NODES else None
        solid = solid_of(selection.primary) if len(selection.keys) == 1 else None
        return [
            *(_face_handles(gizmo, view) if gizmo else ()),
            *(solid_handles(edited_scene, solid, view) if solid else ()),
        ]

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        if self._shape == "box":
            return DrawBlockDrag(edited_scene, pointer)
        return DrawSolidDrag(edited_scene, self._new_solid(), pointer)

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        """Shows where a solid would start, since that snaps to the corners of others."""
        if self._shape == "box":
            return Hover()
        return self._plan.hover(edited_scene, pointer, press if self._shape in PLAN_SHAPES else None)

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self._plan.click(edited_scene, pointer)

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        return self._plan.key_actions(edited_scene)

    def reset(self) -> bool:
        return self._plan.reset()

    def _new_solid(self) -> NewSolid:
        props = {"collideAsRamp": self.ramp} if self.shape == "stairs" else {}
        props |= {"floor": self.floor, "ceiling": self.ceiling} if _draws_room(self) else {}
        props |= {"hollow": self.hollow} if self.shape == "cylinder" else {}
        changed = {name: it for name, it in props.items() if it != Solid3D.fields[name].default}
        return NewSolid(self.shape, self.height, changed)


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
            hidden = hidden_bodies_along(edited_scene, ray)
            surface = surface_at(edited_scene, ray, hidden) or ground_plane_point(view, ray, np.zeros(3))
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
        return format_size(size[:dimension], pointer.view)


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
        size = format_size((self._size * factors)[: gizmo.edited_scene.tree.dimension], pointer.view)
        return f"{size}\n{reason}".strip()
