"""The brushes that scatter instances over surfaces."""

import math
from typing import Any

import numpy as np

from editor.surfaces import open_ground, surface_at
from editor.tools.brush import Brush, Stroke, circle, dabs, outline_mark
from editor.tools.sculpt_brushes import point_on
from editor.tools.tool import Drag, Mark, Pointer
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.rotations import Array, transform_points
from runtime.geometry.view import Ray
from runtime.nodes.land.terrain import Terrain3D
from runtime.nodes.scatter.instanced import MOST_INSTANCES, InstancedMesh3D
from runtime.scene.fields import Number
from runtime.scene.jsontext import Json

_MOST_TRIES = 24
_DOWN = np.array([0.0, -1, 0])


def _surface(workspace: Workspace, node: InstancedMesh3D, ray: Ray) -> Array | None:
    """Returns the ray's nearest hit on a collider, or on a terrain that has no collider."""
    points = [surface.point] if (surface := surface_at(workspace, ray, frozenset([node]))) else []
    for terrain in workspace.tree.of_type(Terrain3D):
        if (point := point_on(terrain, ray)) is not None:
            points.append(transform_points(terrain.world_matrix, point))
    return min(points, key=lambda point: float(np.linalg.norm(point - ray.origin)), default=None)


def _aim(workspace: Workspace, node: InstancedMesh3D, pointer: Pointer) -> tuple[Array, bool]:
    """Returns the brush's position, and whether that is on a surface. Otherwise it is at the node's height."""
    if (point := _surface(workspace, node, pointer.ray)) is not None:
        return point, True
    return open_ground(pointer.view, pointer.ray, node.world_matrix[:3, 3]).point, False


class _Reaching(Brush[InstancedMesh3D]):
    works_on = InstancedMesh3D

    radius = Number(3.0, "How far it reaches.", unit="m", minimum=0.05, maximum=1000, step=0.03)

    def stroke(self, workspace: Workspace, node: InstancedMesh3D, pointer: Pointer) -> Drag:
        return _Scattering(workspace, node, self)

    def cursor(self, workspace: Workspace, node: InstancedMesh3D, pointer: Pointer) -> list[Mark]:
        erases = pointer.extends or not isinstance(self, Scatter)
        return [outline_mark(pointer.view, circle(_aim(workspace, node, pointer)[0], self.radius), erases)]


class Scatter(_Reaching):
    name = "Scatter"
    icon = "spray"
    shortcut = "Shift+1"
    hint = "Drag to scatter copies over surfaces. Shift erases."

    gap = Number(1.2, "The least distance between two.", unit="m", minimum=0.02, maximum=1000)
    variety = Number(0.35, "How much their sizes differ.", minimum=0, maximum=0.95, step=0.005)


class Thin(_Reaching):
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+2"
    hint = "Drag to take copies away."


class _Scattering(Stroke):
    def __init__(self, workspace: Workspace, node: InstancedMesh3D, brush: _Reaching) -> None:
        super().__init__(workspace, node, f"{brush.name} Instances")
        self._brush = brush
        self._rows = node.rows
        self._last: Array | None = None
        self._random = np.random.default_rng(len(self._rows))

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        point, is_on_surface = _aim(self.workspace, self.node, pointer)
        before = len(self._rows)
        for centre in dabs(self._last, point, self._brush.radius / 2)[-4:]:
            self._last = centre
            positions = transform_points(self.node.world_matrix, self._rows[:, :3])
            distances = np.linalg.norm(positions - centre, axis=1)
            if isinstance(self._brush, Scatter) and not pointer.extends:
                near = positions[distances < 2 * self._brush.radius + self._brush.gap]
                self._add(self._brush, centre, list(near), is_on_surface)
            else:
                self._rows = self._rows[distances > self._brush.radius]
        if len(self._rows) != before:
            self.show(self._rows)
        return f"{len(self._rows):,} copies"

    def props(self) -> dict[str, Json]:
        return {"transforms": (self._rows.round(3) + 0.0).tolist()}

    def _add(self, brush: Scatter, centre: Array, occupied: list[Array], is_on_surface: bool) -> None:
        to_local = np.linalg.pinv(self.node.world_matrix)
        tries = min(math.ceil((brush.radius / brush.gap) ** 2), _MOST_TRIES)
        for radial, angular, yaw, size in self._random.random((tries, 4)).tolist():
            angle = angular * math.tau
            offset = np.array([math.cos(angle), 0, math.sin(angle)]) * math.sqrt(radial) * brush.radius
            downward_ray = Ray(centre + offset - _DOWN * brush.radius, _DOWN)
            point = _surface(self.workspace, self.node, downward_ray) if is_on_surface else centre + offset
            if point is None or abs(point[1] - centre[1]) > brush.radius or len(self._rows) >= MOST_INSTANCES:
                continue
            if not occupied or np.linalg.norm(np.subtract(occupied, point), axis=1).min() >= brush.gap:
                occupied.append(point)
                scale = round(1 + (2 * size - 1) * brush.variety, 2)
                row = [*transform_points(to_local, point), round(yaw * 360), scale]
                self._rows = np.vstack([self._rows, row])


SCATTER_BRUSHES: tuple[type[Brush[Any]], ...] = (Scatter, Thin)
