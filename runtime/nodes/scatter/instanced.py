"""The InstancedMesh3D node, which draws many instances of one mesh."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from runtime.geometry import solids
from runtime.geometry.instances import Copies, placements
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.shapes import ORIGIN, PlacedShape
from runtime.nodes.bodies import SelfShaped
from runtime.nodes.visuals import Meshed, Visual
from runtime.scene.fields import Flag
from runtime.scene.grids import Rows
from runtime.scene.notes import Fault, Incanto

MOST_INSTANCES = 100_000


class InstancedMesh3D(SelfShaped, Meshed):
    """Draws a mesh many times, such as rocks or fence posts. The scatter brush paints them onto surfaces."""

    icon = "mdi6.dots-hexagon"
    category = "World"
    is_guessed = True
    shaping_props = ("solid", "transforms", "mesh", "size", "scale")
    starter_props: ClassVar = {
        "mesh": "gem",
        "size": [0.4, 0.3, 0.35],
        "material": {"color": "#9199a6"},
        "transforms": [[0, 0, 0, 0, 1]],
    }

    transforms = Rows("For each: x, y, z, its turn about y in degrees, and its scale.", (0, 0, 0, 0, 1), MOST_INSTANCES)
    solid = Flag(False, "Whether each is a static collider. Round ones collide as faceted ones.", incanto=Incanto.NO)

    _draft: Array | None = None

    @property
    def rows(self) -> Array:
        return np.reshape(self.transforms, (-1, 5)).astype(float) if self._draft is None else self._draft

    @property
    def has_real_size(self) -> bool:
        return bool(self.transforms)

    @property
    def bulk(self) -> int:
        return len(self.transforms)

    def show_draft(self, rows: Array | None) -> None:
        self._draft = rows
        self.redraw()

    def visuals(self) -> Sequence[Visual]:
        return [self.look()._replace(copies=Copies(self._matrices))]

    def shape(self) -> PlacedShape | None:
        if not self.solid or not self.transforms or self._is_too_dense:
            return None
        mesh, matrices = self._stand_in, self._matrices
        points = (mesh.vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).reshape(-1, 3)
        triangles = (mesh.triangles + len(mesh.vertices) * np.arange(len(matrices))[:, None, None]).reshape(-1, 3)
        shape = solids.solid_of(Mesh(points, points, triangles), self.scale, convex=False)
        return PlacedShape.at(shape, ORIGIN) if shape else None

    def check(self) -> Iterator[Fault]:
        if self.solid and self._is_too_dense:
            yield Fault("warning", "too-dense", "It has too many to be solid, so physics skips it. Split it up.")

    @property
    def _is_too_dense(self) -> bool:
        return len(self.transforms) * len(self._stand_in.triangles) > solids.MAX_TRIANGLES

    @property
    def _matrices(self) -> Array:
        rows = self.rows
        return placements(rows[:, :3], rows[:, 4], np.radians(rows[:, 3]))

    @property
    def _stand_in(self) -> Mesh:
        visual = self.look()
        mesh = visual.mesh if self.mesh in ("box", "gem") else _coarse(visual.mesh)
        return mesh.transformed(np.diag([*visual.size, 1]))


@lru_cache(maxsize=16)
def _coarse(mesh: Mesh) -> Mesh:
    """Returns the convex hull of a mesh's farthest points in 26 directions."""
    directions = normalized(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0)
    hull = solids.hull_around(mesh.vertices[np.unique((mesh.vertices @ directions.T).argmax(axis=0))])
    return Mesh(hull.points + hull.centre, hull.points, hull.triangles)
