"""Dropping through one-way platforms in 2D."""

from diorama.runtime.nodes.physics.bodies import BodyKind, CharacterBody2D
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.protocols import GameContext

DROP_STEPS = 2  # after which the feet are too far below the platform's top to land on it again

_DROP_SPEED = 90.0
_FLOOR_REACH = 1.0  # pixels


def one_way_floor(game: GameContext, body: CharacterBody2D) -> RayHit | None:
    """Returns the body's floor if that is one-way, and it stands on nothing solid beside it."""
    floor = body.last_move_result.floor if body.last_move_result else None
    if not (floor and floor.one_way):
        return None
    solids = (it for it in game.physics.contacts_of(body, _FLOOR_REACH) if not it.one_way)
    return None if any(it.normal[1] < -0.5 and it.node.kind is not BodyKind.CHARACTER for it in solids) else floor


def drop_speed(game: GameContext, floor: RayHit) -> float:
    """Returns the downward speed that a drop starts with, which outruns a platform that is going down."""
    sinking = game.physics.velocity_at(floor.node, floor.point)[1] if game.physics.has_body(floor.node) else 0.0
    return _DROP_SPEED + max(float(sinking), 0.0)
