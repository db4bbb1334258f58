"""The records that physics queries return."""

from dataclasses import dataclass
from typing import NamedTuple

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.backend import MotionType


class RayHit(NamedTuple):
    """A point on `node`, the surface normal there, and its distance. A negative distance is a penetration."""

    node: Body
    point: Array
    normal: Array
    distance: float
    one_way: bool = False


@dataclass(eq=False)
class CollisionObject:
    """Ties a body node to its body in the backend."""

    node: Body
    placed: PlacedShape
    motion_type: MotionType
    body: int  # its id in the backend
    slot: int  # in the registry's `poses`, which are read back from the backend
    serial: int  # the order of creation, which keeps signals in the same order on every run
