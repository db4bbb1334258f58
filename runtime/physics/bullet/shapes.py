"""Bullet's collision shapes, shared by value.

Bullet never frees a shape that a body has used, so the memory of unused shapes is counted.
"""

import gc
from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.physics.bullet.client import BulletClient
from diorama.runtime.physics.bullet.hull_compounds import create_compound
from diorama.runtime.physics.bullet.mesh_upload import create_heightfield, create_hull, create_triangle_mesh

_BYTES_PER_SHAPE = 2048
_BYTES_PER_INDEX = 32
_INDICES_PER_COLLECTION = 60_000

_PRIMITIVES: dict[type[Shape], str] = {
    shapes.Box: "GEOM_BOX",
    shapes.Sphere: "GEOM_SPHERE",
    shapes.Capsule: "GEOM_CAPSULE",
    shapes.Cylinder: "GEOM_CYLINDER",
}


def _primitive(client: BulletClient, shape: Any) -> dict[str, Any]:
    """Returns the arguments that create a primitive. Bullet reads only the sizes that its type has."""
    return {
        "shapeType": getattr(client, _PRIMITIVES[type(shape)]),
        "halfExtents": [side / 2 for side in getattr(shape, "size", (1, 1, 1))],
        "radius": getattr(shape, "radius", 1),
        "height": getattr(shape, "height", 1),
    }


def _compound(client: BulletClient, compound: shapes.Compound) -> int:
    primitives, hulls = [], []
    for part in compound.parts:
        position, rotation = part.frame[:3], part.frame[3:]
        if isinstance(part.shape, shapes.ConvexHullShape):
            hulls.append(position + rotations.rotate(np.array(rotation), part.shape.points))
        else:
            frame = {"collisionFramePosition": position, "collisionFrameOrientation": rotation}
            primitives.append(_primitive(client, part.shape) | frame)
    return create_compound(client, primitives, hulls)


def _index_count(shape: Shape) -> int:
    if isinstance(shape, shapes.Compound):
        return sum(_index_count(part.shape) for part in shape.parts)
    if isinstance(shape, Heightfield):
        return 6 * shape.height_map.heights.size
    return shape.triangles.size if isinstance(shape, shapes.Polyhedron) else 0


_FACTORIES: dict[type[Shape], Callable[[BulletClient, Any], int]] = {
    **dict.fromkeys(_PRIMITIVES, lambda client, shape: client.createCollisionShape(**_primitive(client, shape))),
    shapes.Compound: _compound,
    Heightfield: lambda client, shape: create_heightfield(client, *shape.rows),
    shapes.ConvexHullShape: lambda client, hull: create_hull(client, hull.points),
}


class ShapeCache:
    _indices_since_collection: ClassVar[int] = 0

    def __init__(self, client: BulletClient, smooths_edges: bool = True) -> None:
        self.client = client
        self.unused_bytes = 0
        self._smooths_edges = smooths_edges
        self._has_collected = False
        self._ids: dict[Shape, int] = {}
        self._bytes: dict[int, int] = {}
        self._users: Counter[int] = Counter()

    def build(self, shape: Shape) -> int:
        """Gives Bullet a shape that it does not have yet, and that no body uses so far."""
        if isinstance(shape, shapes.TriangleMesh):
            shape_id = create_triangle_mesh(self.client, shape.points, shape.triangles, self._smooths_edges)
        else:
            shape_id = _FACTORIES[type(shape)](self.client, shape)
        self._ids[shape] = shape_id
        self._bytes[shape_id] = _BYTES_PER_SHAPE + _BYTES_PER_INDEX * _index_count(shape)
        self.unused_bytes += self._bytes[shape_id]
        return shape_id

    def acquire(self, shape: Shape, users: int = 1) -> int:
        if (shape_id := self._ids.get(shape)) is None:
            self._collect_garbage_before(shape)
            shape_id = self.build(shape)
        if not self._users[shape_id]:
            self.unused_bytes -= self._bytes[shape_id]
        self._users[shape_id] += users
        return shape_id

    def release(self, shape_id: int) -> None:
        self._users[shape_id] -= 1
        if not self._users[shape_id]:
            self.unused_bytes += self._bytes[shape_id]

    def _collect_garbage_before(self, shape: Shape) -> None:
        """Frees the meshes of closed worlds, once enough new ones have been made.

        Only the cycle collector can free a scene tree. It counts objects and not bytes, so it would let many pile up.
        """
        ShapeCache._indices_since_collection += _index_count(shape)
        if not self._has_collected and ShapeCache._indices_since_collection > _INDICES_PER_COLLECTION:
            ShapeCache._indices_since_collection = 0
            self._has_collected = True
            gc.collect()
