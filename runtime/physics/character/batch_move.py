"""Moves many characters in one batch. Most are on open, level ground, where one backend query is enough."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.poses import PoseTable
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import BodyKind, CharacterBody
from diorama.runtime.nodes.physics.results import MoveResult
from diorama.runtime.physics.character.move_and_slide import CharacterMover, max_move_distance
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.sync.scene_sync import STEP_SECONDS

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld

_LEVEL_COSINE = 0.9999
_BODIES_PER_QUERY = 4  # a query costs about as much as looking at this many bodies


def move_characters(world: PhysicsWorld, walkers: list[CharacterBody]) -> None:
    """Moves each character by one step of its `velocity`, just as `move_and_slide` would."""
    by_node = world.colliders.by_node
    walkers = [node for node in walkers if node in by_node]
    together = {node: None for node in walkers if node.enabled and not node.collide_with_characters}
    if together:
        _move_batch(world, list(together))
    for node in walkers:
        if node not in together:
            node.move_and_slide()


def translate_characters(poses: PoseTable, nodes: list[CharacterBody], shifts: Array) -> None:
    slots = np.array([node.pose_slot for node in nodes])
    shifted = poses.rigid.take(slots, axis=0)
    shifted[:, :3] += shifts
    poses.place_in_world(slots, shifted)


def _move_batch(world: PhysicsWorld, nodes: list[CharacterBody]) -> None:
    """Moves characters that do not collide with each other, so the world needs to sync only once."""
    colliders = world.colliders
    dimension = nodes[0].dimension
    up = nodes[0].up[1]
    skin = SKIN_METRES * nodes[0].scene_units_per_metre
    walkers = [colliders.by_node[node] for node in nodes]
    starts = colliders.target_poses(walkers)
    shifts = np.zeros((len(nodes), 7))
    shifts[:, :dimension] = np.multiply([node.velocity for node in nodes], STEP_SECONDS)
    ends = starts + shifts
    reaches = (np.linalg.norm(shifts, axis=1) + 2 * skin).tolist()
    radii = [
        max_move_distance(node, STEP_SECONDS) + it.placed.shape.bounding_radius
        for node, it in zip(nodes, walkers, strict=True)
    ]
    for row, around in enumerate(_solids_around(world, walkers, starts[:, :3], np.array(radii))):
        node = nodes[row]
        is_walking = node.is_on_floor() and not shifts.item(row, 1)
        contacts = (
            colliders.backend.closest_points(walkers[row].body, ends[row], reaches[row], around) if is_walking else []
        )
        if contacts and all(
            it.normal[1] * up > _LEVEL_COSINE and 0.8 * skin < it.distance < 1.2 * skin for it in contacts
        ):
            node.last_move_result = MoveResult(floor=world.as_hit(contacts[0]))
        else:
            nearby = [colliders.by_body[body].node for body in around]
            shifts[row, :3], node.last_move_result = CharacterMover(world, node, starts[row]).move(STEP_SECONDS, nearby)
    translate_characters(world.tree.poses, nodes, shifts[:, :3])


def _solids_around(
    world: PhysicsWorld, walkers: list[CollisionObject], centres: Array, radii: Array
) -> list[list[int]]:
    """Returns, for each walker, the solids that it meets within its radius."""
    colliders = world.colliders
    lows, highs = centres - radii[:, None], centres + radii[:, None]
    found = colliders.backend.query_aabb(lows.min(0).tolist(), highs.max(0).tolist())
    if len(found) > _BODIES_PER_QUERY * len(walkers):  # they are far apart, and most of these are near none of them
        near = set().union(*map(colliders.backend.query_aabb, lows.tolist(), highs.tolist()))
        found = [it for it in found if it in near]
    nearby = (colliders.by_body[it] for it in found)
    solids = [it.body for it in nearby if it.node.kind in (BodyKind.STATIC, BodyKind.DYNAMIC) and it.node.enabled]
    boxes = np.reshape(list(map(colliders.backend.bounds, solids)), (-1, 2, 3))
    meets = np.asarray(((lows[:, None] <= boxes[:, 1]) & (highs[:, None] >= boxes[:, 0])).all(axis=2))
    filters = [it.params.collision_filter for it in walkers]
    theirs = [colliders.by_body[it].params.collision_filter for it in solids]
    allowed = {own: [own.meets(it) for it in theirs] for own in set(filters)}
    meets &= np.array([allowed[own] for own in filters], dtype=bool).reshape(meets.shape)
    return [list(compress(solids, row)) for row in meets.tolist()]
