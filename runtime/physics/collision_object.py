"""The record that ties a body node to its body in the physics engine."""

from collections.abc import Sequence
from dataclasses import dataclass

from diorama.runtime.geometry.shapes import PlacedShape, TriangleMesh
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.backend import BodyParams, MotionType


@dataclass(eq=False)
class CollisionObject:
    node: Body
    placed: PlacedShape
    motion_type: MotionType
    params: BodyParams
    body: int  # its id in the backend
    slot: int  # in the registry's `poses`, which are read back from the backend
    serial: int  # the order of creation, which keeps signals in the same order on every run
    created_at: Sequence[float]  # its position then

    @property
    def is_mesh_area(self) -> bool:
        return self.motion_type is MotionType.SENSOR and isinstance(self.placed.shape, TriangleMesh)


ColliderPair = tuple[CollisionObject, CollisionObject]


def older_first(first: CollisionObject, second: CollisionObject) -> ColliderPair:
    return (first, second) if first.serial < second.serial else (second, first)


def creation_order(pair: ColliderPair) -> tuple[int, int]:
    """A sort key for pairs, which gives the same order on every run."""
    return pair[0].serial, pair[1].serial
