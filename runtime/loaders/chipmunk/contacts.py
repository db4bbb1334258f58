"""The collision handler of a level's solid shapes: friction, bounce, one-way platforms and seams."""

import pymunk

from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.physics.backend import combine_friction
from diorama.runtime.physics.chipmunk import outlines, tiles
from diorama.runtime.physics.chipmunk.backend import MIN_BOUNCE_SPEED

LEVEL_COLLISION_TYPE = 0xD10A0A  # far from the small numbers that programs choose for their own

_PLAIN_FRICTION = DEFAULT_FRICTION**0.5  # pymunk multiplies the frictions of a pair


def add_handler(space: pymunk.Space) -> None:
    space.on_collision(LEVEL_COLLISION_TYPE, None, pre_solve=_pre_solve, separate=_separate)


def set_surface(shape: pymunk.Shape, body: LevelBody) -> None:
    """A plain dynamic shape does without the handler, which would make a pile of them many times slower."""
    is_plain = body.is_dynamic and body.friction == DEFAULT_FRICTION and not (body.restitution or shape.one_way)
    shape.friction = _PLAIN_FRICTION if is_plain else body.friction
    shape.elasticity = body.restitution
    if body.is_solid and not is_plain:
        shape.collision_type = LEVEL_COLLISION_TYPE


def _pre_solve(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """The first shape is the level's. If both are, it is called once for each."""
    ours, theirs = arbiter.shapes
    if theirs.sensor:
        return
    body, other = arbiter.bodies
    if body.body_type != pymunk.Body.DYNAMIC:
        outlines.correct_ghost_contact(arbiter)
    normal = arbiter.normal
    friction = theirs.friction
    arbiter.friction = combine_friction(ours.friction, DEFAULT_FRICTION if friction == _PLAIN_FRICTION else friction)
    if bounce := max(ours.elasticity, theirs.elasticity):
        closing = (body.velocity - other.velocity).dot(normal)
        arbiter.restitution = bounce if closing > MIN_BOUNCE_SPEED else 0.0
    if isinstance(ours, tiles.TileShape):
        _filter_tile_contact(arbiter, body)
    elif getattr(ours, "one_way", False) and arbiter.is_first_contact and normal.y > -tiles.UPWARD_COSINE:
        arbiter.process_collision = False


def _filter_tile_contact(arbiter: pymunk.Arbiter, tile_map: pymunk.Body) -> None:
    """A contact at a seam may later become real. One that the caller's own handler has refused stays refused."""
    pair = frozenset(arbiter.shapes)
    if not arbiter.process_collision and pair not in tile_map.ghost_contacts:
        return
    if tiles.filter_contact(arbiter, tile_map.tile_surface):
        arbiter.process_collision = True
        tile_map.ghost_contacts.discard(pair)
    else:
        arbiter.process_collision = False
        tile_map.ghost_contacts.add(pair)


def _separate(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    tiles.on_separate(arbiter, space, data)
    for shape in arbiter.shapes:
        if isinstance(shape, tiles.TileShape) and shape.body:
            shape.body.ghost_contacts.discard(frozenset(arbiter.shapes))
