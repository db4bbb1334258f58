"""The stroke that scatters copies over surfaces, or erases them. Its subclasses say what a copy is."""

import math
from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, brush_outline, dab_positions, horizontal_circle
from diorama.editor.tools.paint.terrain_brushes import raycast_terrain
from diorama.editor.tools.tool import OverlayItem, ViewportPointer
from diorama.editor.transform.surface_snap import ground_plane_point, surface_at
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from diorama.runtime.scene.fields.numbers import Number

_MAX_TRIES_PER_DAB = 24
_DOWN = np.array([0.0, -1, 0])

N = TypeVar("N", bound=Node)


def _scatters(brush: "RoundBrush[Node]") -> bool:
    return not brush.is_eraser


class RoundBrush(Brush[N]):
    """A brush that scatters copies within a circle, or erases those that are in it."""

    is_eraser = False

    radius = Number(3.0, "The radius of the brush.", unit="m", minimum=0.05, maximum=1000, step=0.03)
    gap = Number(1.2, "The least distance between two copies.", unit="m", minimum=0.02, maximum=1000, when=_scatters)
    variety = Number(0.35, "How much their sizes differ.", minimum=0, maximum=0.95, step=0.005, when=_scatters)

    def erases(self, pointer: ViewportPointer) -> bool:
        return self.is_eraser or pointer.shift_held

    def cursor_overlay(self, edited_scene: EditedScene, node: N, pointer: ViewportPointer) -> list[OverlayItem]:
        circle = horizontal_circle(_brush_position(edited_scene, node, pointer)[0], self.radius)
        return [brush_outline(pointer.view, circle, self.erases(pointer))]


class ScatterStroke(Stroke):
    """Its `rows` start with the copies' positions in the node's space."""

    def __init__(self, edited_scene: EditedScene, node: N, brush: RoundBrush[N], rows: Array, label: str) -> None:
        super().__init__(edited_scene, node, label)
        self.brush = brush
        self.rows = rows
        self.random = np.random.default_rng(len(self.positions()))
        self._last: Array | None = None

    def positions(self) -> Array:
        """Returns where each copy is in the world."""
        return transform_points(self.node.world_matrix, self.rows[:, :3])

    def add(self, transaction: Transaction, point: Array, yaw: float, scale: float) -> None:
        """Adds a copy at a point in the world, if there is room for one more. `yaw` is in degrees."""
        raise NotImplementedError

    def keep(self, transaction: Transaction, is_kept: Array) -> None:
        """Removes the other copies. There is one flag for each of `positions`."""
        self.rows = self.rows[is_kept]

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        point, is_on_surface = _brush_position(self.edited_scene, self.node, pointer)
        before = len(self.rows)
        for centre in dab_positions(self._last, point, self.brush.radius / 2)[-4:]:
            self._last = centre
            positions = self.positions()
            distances = np.linalg.norm(positions - centre, axis=1)
            if self.brush.erases(pointer):
                self.keep(transaction, distances > self.brush.radius)
                continue
            near = positions[distances < 2 * self.brush.radius + self.brush.gap]
            for place in list(self._free_places(centre, list(near), is_on_surface)):
                self.add(transaction, *place)
        if len(self.rows) != before:
            self.show_draft(self.rows)
        return f"{len(self.positions()):,} copies"

    def _free_places(
        self, centre: Array, occupied: list[Array], is_on_surface: bool
    ) -> Iterator[tuple[Array, float, float]]:
        """Yields random points that are not too near another copy, each with a yaw and a scale."""
        brush = self.brush
        tries = min(math.ceil((brush.radius / brush.gap) ** 2), _MAX_TRIES_PER_DAB)
        for radial, angular, yaw, size in self.random.random((tries, 4)).tolist():
            angle = angular * math.tau
            offset = np.array([math.cos(angle), 0, math.sin(angle)]) * math.sqrt(radial) * brush.radius
            downward_ray = Ray(centre + offset - _DOWN * brush.radius, _DOWN)
            point = _surface_point(self.edited_scene, self.node, downward_ray) if is_on_surface else centre + offset
            if point is None or abs(point[1] - centre[1]) > brush.radius:
                continue
            if not occupied or np.linalg.norm(np.subtract(occupied, point), axis=1).min() >= brush.gap:
                occupied.append(point)
                yield point, round(yaw * 360), round(1 + (2 * size - 1) * brush.variety, 2)


def _surface_point(edited_scene: EditedScene, node: Node, ray: Ray) -> Array | None:
    """Returns the ray's nearest hit on a collider that is not one of the copies, or on a terrain with no collider."""
    points = [surface.point] if (surface := surface_at(edited_scene, ray, frozenset(node.walk()))) else []
    for terrain in edited_scene.tree.of_type(Terrain3D):
        if (point := raycast_terrain(terrain, ray)) is not None:
            points.append(transform_points(terrain.world_matrix, point))
    return min(points, key=lambda point: float(np.linalg.norm(point - ray.origin)), default=None)


def _brush_position(edited_scene: EditedScene, node: Node, pointer: ViewportPointer) -> tuple[Array, bool]:
    """Returns the brush's position, and whether that is on a surface. Otherwise it is at the node's height."""
    if (point := _surface_point(edited_scene, node, pointer.ray)) is not None:
        return point, True
    return ground_plane_point(pointer.view, pointer.ray, node.world_matrix[:3, 3]).point, False
