"""Bullet's collision shapes, shared by value.

Bullet never frees a shape that a body has used, so the memory of unused shapes is counted.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.physics.bullet.client import BoundClient, BulletClient

_BYTES_PER_SHAPE = 2048
_BYTES_PER_INDEX = 32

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
    parts = [_primitive(client, part.shape) for part in compound.parts]
    return client.createCollisionShapeArray(
        [part["shapeType"] for part in parts],
        radii=[part["radius"] for part in parts],
        halfExtents=[part["halfExtents"] for part in parts],
        lengths=[part["height"] for part in parts],
        collisionFramePositions=[part.frame[:3] for part in compound.parts],
        collisionFrameOrientations=[part.frame[3:] for part in compound.parts],
    )


def make_heightfield(client: BoundClient, shape: Heightfield) -> int:
    heights, cell = shape.rows
    return client.createCollisionShape(
        client.GEOM_HEIGHTFIELD,
        meshScale=[*cell.tolist(), 1],
        heightfieldData=heights.ravel().tolist(),
        numHeightfieldRows=heights.shape[1],
        numHeightfieldColumns=heights.shape[0],
    )


def _index_count(shape: Shape) -> int:
    return 6 * shape.height_map.heights.size if isinstance(shape, Heightfield) else len(getattr(shape, "indices", ()))


_FACTORIES: dict[type[Shape], Callable[[BulletClient, Any], int]] = {
    **dict.fromkeys(_PRIMITIVES, lambda client, shape: client.createCollisionShape(**_primitive(client, shape))),
    shapes.Compound: _compound,
    Heightfield: make_heightfield,
    shapes.ConvexHullShape: lambda client, hull: client.createCollisionShape(
        client.GEOM_MESH, vertices=hull.points.tolist()
    ),
    shapes.TriangleMesh: lambda client, mesh: client.createCollisionShape(
        client.GEOM_MESH,
        vertices=mesh.points.tolist(),
        indices=mesh.triangles.ravel().tolist(),
        flags=client.GEOM_CONCAVE_INTERNAL_EDGE,
    ),
}


class ShapeCache:
    def __init__(self, client: BulletClient) -> None:
        self.unused_bytes = 0
        self._client = client
        self._ids: dict[Shape, int] = {}
        self._bytes: dict[int, int] = {}
        self._users: Counter[int] = Counter()

    def acquire(self, shape: Shape, users: int = 1) -> int:
        if (shape_id := self._ids.get(shape)) is None:
            shape_id = self._ids[shape] = _FACTORIES[type(shape)](self._client, shape)
            self._bytes[shape_id] = _BYTES_PER_SHAPE + _BYTES_PER_INDEX * _index_count(shape)
        elif not self._users[shape_id]:
            self.unused_bytes -= self._bytes[shape_id]
        self._users[shape_id] += users
        return shape_id

    def release(self, shape_id: int) -> None:
        self._users[shape_id] -= 1
        if not self._users[shape_id]:
            self.unused_bytes += self._bytes[shape_id]
