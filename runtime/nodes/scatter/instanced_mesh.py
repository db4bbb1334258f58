"""The InstancedMesh3D node, which draws many instances of one mesh."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.geometry.instances import MultiMesh, instance_transforms
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.physics.bodies import GeneratedShapeBody
from diorama.runtime.nodes.visual.meshes import PrimitiveMeshNode, Visual
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import NumberRows

MAX_INSTANCES = 100_000


class InstancedMesh3D(GeneratedShapeBody, PrimitiveMeshNode):
    """Draws a mesh many times, such as rocks or fence posts. The scatter brush paints them onto surfaces."""

    icon = "mdi6.dots-hexagon"
    category = "World"
    has_guessed_props = True
    initial_editor_props: ClassVar = {
        "mesh": "gem",
        "size": [0.4, 0.3, 0.35],
        "material": {"color": "#9199a6"},
        "transforms": [[0, 0, 0, 0, 1]],
    }

    transforms = NumberRows(
        "For each: x, y, z, its turn about y in degrees, and its scale.",
        (0, 0, 0, 0, 1),
        MAX_INSTANCES,
        affects=Affects.GEOMETRY,
    )
    solid = Flag(
        False,
        "Whether each is a static collider. Round ones collide as faceted ones.",
        incanto=Incanto.NO,
        affects=Affects.SHAPE,
    )

    _draft: Array | None = None

    @property
    def rows(self) -> Array:
        return np.reshape(self.transforms, (-1, 5)).astype(float) if self._draft is None else self._draft

    @property
    def has_real_size(self) -> bool:
        return bool(self.transforms)

    @property
    def generated_element_count(self) -> int:
        return len(self.transforms)

    def show_draft(self, rows: Array | None) -> None:
        self._draft = rows
        self.invalidate_visuals()

    def visuals(self) -> Sequence[Visual]:
        return [self.primitive_visual()._replace(instances=MultiMesh(self._matrices))]

    def shape(self) -> PlacedShape | None:
        if not self.solid or not self.transforms or self._refusal:
            return None
        mesh, matrices = self._collision_mesh, self._matrices
        points = (mesh.vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).reshape(-1, 3)
        triangles = (mesh.triangles + len(mesh.vertices) * np.arange(len(matrices))[:, None, None]).reshape(-1, 3)
        shape = mesh_colliders.shape_from_mesh(Mesh(points, points, triangles), self.scale, convex=False)
        return PlacedShape.at(shape, ORIGIN) if shape else None

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if self.solid and self._refusal:
            yield Diagnostic("warning", "too-dense", f"Physics skips it. {self._refusal}")

    @property
    def _refusal(self) -> str:
        return mesh_colliders.too_many_triangles(len(self.transforms) * len(self._collision_mesh.triangles))

    @property
    def _matrices(self) -> Array:
        rows = self.rows
        return instance_transforms(rows[:, :3], rows[:, 4], np.radians(rows[:, 3]))

    @property
    def _collision_mesh(self) -> Mesh:
        visual = self.primitive_visual()
        mesh = visual.mesh if self.mesh in ("box", "gem") else _simplified_hull(visual.mesh)
        return mesh.transformed(np.diag([*visual.size, 1]))


@lru_cache(maxsize=16)
def _simplified_hull(mesh: Mesh) -> Mesh:
    """Returns the convex hull of a mesh's farthest points in 26 directions."""
    directions = normalized(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0)
    hull = mesh_colliders.convex_hull(mesh.vertices[np.unique((mesh.vertices @ directions.T).argmax(axis=0))])
    return Mesh(hull.points + hull.centre, hull.points, hull.triangles)
