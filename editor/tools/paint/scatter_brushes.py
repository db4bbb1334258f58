"""The brushes that scatter instances over surfaces."""

import math

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, brush_outline, dab_positions, horizontal_circle
from diorama.editor.tools.paint.terrain_brushes import raycast_terrain
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.transform.surface_snap import ground_plane_point, surface_at
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from diorama.runtime.nodes.scatter.instanced_mesh import MAX_INSTANCES, InstancedMesh3D
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.json_text import Json

_MAX_TRIES_PER_DAB = 24
_DOWN = np.array([0.0, -1, 0])


def _surface_point(edited_scene: EditedScene, node: InstancedMesh3D, ray: Ray) -> Array | None:
    """Returns the ray's nearest hit on a collider, or on a terrain that has no collider."""
    points = [surface.point] if (surface := surface_at(edited_scene, ray, frozenset([node]))) else []
    for terrain in edited_scene.tree.of_type(Terrain3D):
        if (point := raycast_terrain(terrain, ray)) is not None:
            points.append(transform_points(terrain.world_matrix, point))
    return min(points, key=lambda point: float(np.linalg.norm(point - ray.origin)), default=None)


def _brush_position(edited_scene: EditedScene, node: InstancedMesh3D, pointer: ViewportPointer) -> tuple[Array, bool]:
    """Returns the brush's position, and whether that is on a surface. Otherwise it is at the node's height."""
    if (point := _surface_point(edited_scene, node, pointer.ray)) is not None:
        return point, True
    return ground_plane_point(pointer.view, pointer.ray, node.world_matrix[:3, 3]).point, False


class _InstanceBrush(Brush[InstancedMesh3D]):
    node_type = InstancedMesh3D

    radius = Number(3.0, "The radius of the brush.", unit="m", minimum=0.05, maximum=1000, step=0.03)

    def start_stroke(self, edited_scene: EditedScene, node: InstancedMesh3D, pointer: ViewportPointer) -> ToolDrag:
        return _ScatterStroke(edited_scene, node, self)

    def cursor_overlay(
        self, edited_scene: EditedScene, node: InstancedMesh3D, pointer: ViewportPointer
    ) -> list[OverlayItem]:
        erases = pointer.shift_held or not isinstance(self, ScatterBrush)
        return [
            brush_outline(
                pointer.view, horizontal_circle(_brush_position(edited_scene, node, pointer)[0], self.radius), erases
            )
        ]


class ScatterBrush(_InstanceBrush):
    id = "instances_scatter"
    name = "Scatter"
    icon = "spray"
    shortcut = "Shift+1"
    hint = "Drag to scatter copies over surfaces. Shift erases."
    order = 520

    gap = Number(1.2, "The least distance between two copies.", unit="m", minimum=0.02, maximum=1000)
    variety = Number(0.35, "How much their sizes differ.", minimum=0, maximum=0.95, step=0.005)


class EraseInstancesBrush(_InstanceBrush):
    id = "instances_erase"
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+2"
    hint = "Drag to erase copies."
    order = 521


class _ScatterStroke(Stroke):
    def __init__(self, edited_scene: EditedScene, node: InstancedMesh3D, brush: _InstanceBrush) -> None:
        super().__init__(edited_scene, node, f"{brush.name} Instances")
        self._brush = brush
        self._rows = node.rows
        self._last: Array | None = None
        self._random = np.random.default_rng(len(self._rows))

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        point, is_on_surface = _brush_position(self.edited_scene, self.node, pointer)
        before = len(self._rows)
        for centre in dab_positions(self._last, point, self._brush.radius / 2)[-4:]:
            self._last = centre
            positions = transform_points(self.node.world_matrix, self._rows[:, :3])
            distances = np.linalg.norm(positions - centre, axis=1)
            if isinstance(self._brush, ScatterBrush) and not pointer.shift_held:
                near = positions[distances < 2 * self._brush.radius + self._brush.gap]
                self._add_instances(self._brush, centre, list(near), is_on_surface)
            else:
                self._rows = self._rows[distances > self._brush.radius]
        if len(self._rows) != before:
            self.show_draft(self._rows)
        return f"{len(self._rows):,} copies"

    def final_props(self) -> dict[str, Json]:
        return {"transforms": (self._rows.round(3) + 0.0).tolist()}

    def _add_instances(self, brush: ScatterBrush, centre: Array, occupied: list[Array], is_on_surface: bool) -> None:
        to_local = np.linalg.pinv(self.node.world_matrix)
        tries = min(math.ceil((brush.radius / brush.gap) ** 2), _MAX_TRIES_PER_DAB)
        for radial, angular, yaw, size in self._random.random((tries, 4)).tolist():
            angle = angular * math.tau
            offset = np.array([math.cos(angle), 0, math.sin(angle)]) * math.sqrt(radial) * brush.radius
            downward_ray = Ray(centre + offset - _DOWN * brush.radius, _DOWN)
            point = _surface_point(self.edited_scene, self.node, downward_ray) if is_on_surface else centre + offset
            if point is None or abs(point[1] - centre[1]) > brush.radius or len(self._rows) >= MAX_INSTANCES:
                continue
            if not occupied or np.linalg.norm(np.subtract(occupied, point), axis=1).min() >= brush.gap:
                occupied.append(point)
                scale = round(1 + (2 * size - 1) * brush.variety, 2)
                row = [*transform_points(to_local, point), round(yaw * 360), scale]
                self._rows = np.vstack([self._rows, row])
