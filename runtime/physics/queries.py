"""What the physics world answers with."""

from dataclasses import dataclass
from typing import NamedTuple

from runtime.geometry.rotations import Array
from runtime.geometry.shapes import PlacedShape
from runtime.nodes.bodies import Body
from runtime.physics.engine import Role


class RayHit(NamedTuple):
    """A point on `node`, the normal there, and how far away it is. A negative distance is an overlap."""

    node: Body
    point: Array
    normal: Array
    distance: float
    one_way: bool = False


@dataclass(eq=False)
class Collider:
    """A body node as the engine holds it."""

    node: Body
    placed: PlacedShape
    role: Role
    body: int  # the engine's number for it
    slot: int  # in the world's `poses`, which are read back from the engine
    serial: int  # the order of creation, which keeps signals in the same order on every run
