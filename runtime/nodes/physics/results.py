"""What physics queries and character moves return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from diorama.runtime.geometry.rotations import Array

if TYPE_CHECKING:
    from diorama.runtime.nodes.physics.bodies import Body


class RayHit(NamedTuple):
    """A point on `node`, the surface normal there, and its distance. A negative distance is a penetration."""

    node: Body
    point: Array
    normal: Array
    distance: float
    one_way: bool = False


class SweptHit(NamedTuple):
    """A body that another began to touch in the middle of a step, while one of the two moved fast."""

    node: Body
    offset: Array  # from where the other is now to where it was then, as seen from `node`
    is_too_late: bool  # an earlier hit in that step had already freed one of the two


@dataclass
class MoveResult:
    """The floor, wall and ceiling that a character touched during a move."""

    floor: RayHit | None = None
    wall: RayHit | None = None
    ceiling: RayHit | None = None
    is_floating: bool = False  # it moved as in a top-down game, where nothing is a floor


@dataclass
class Footing:
    """The ground that a controller holds a rigid body on for one step."""

    ground: RayHit
    supports: list[Body]  # what it touches with its feet
    ground_velocity: Array  # as the controller assumed it. The step replaces it with the true one.
    carried_axes: Array  # 1 for each axis on which the body follows that change, and otherwise 0
