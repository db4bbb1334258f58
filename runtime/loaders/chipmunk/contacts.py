"""The collision handler of a level's solid shapes: friction, bounce, one-way platforms and the seams of tile maps."""

import pymunk

from diorama.runtime.physics.backend import combine_friction
from diorama.runtime.physics.chipmunk import tiles
from diorama.runtime.physics.chipmunk.backend import MIN_BOUNCE_SPEED

LEVEL_COLLISION_TYPE = 0xD10A0A  # far from the small numbers that programs choose for their own


def add_handler(space: pymunk.Space) -> None:
    space.on_collision(LEVEL_COLLISION_TYPE, None, pre_solve=_pre_solve, separate=_separate)


def _pre_solve(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """The first shape is the level's. If both are, it is called once for each."""
    ours, theirs = arbiter.shapes
    if theirs.sensor:
        return
    body, other = arbiter.bodies
    normal = arbiter.normal
    arbiter.friction = combine_friction(ours.friction, theirs.friction)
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
    if tiles.is_real_contact(arbiter, tile_map.tile_boxes):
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
