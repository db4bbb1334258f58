"""Emits triggerEnter and triggerExit as bodies start and stop touching."""

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.tree.scene_tree import SceneTree

BodyPair = tuple[Body, Body]

_SKIN_MARGIN = np.array([[-2], [2]]) * SKIN_METRES


class TriggerMonitor:
    """Tracks the pairs of bodies that touch. Both bodies of a pair emit the signal.

    Solids, characters and the characters' areas are queried only if one side has a listener.
    """

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._pairs: dict[frozenset[Body], BodyPair] = {}

    def occupied_areas(self) -> list[Body]:
        """Returns the areas that held a dynamic body or a character, other than their own, after the last step."""
        sides = (side for pair in self._pairs.values() for side in (pair, pair[::-1]))
        visits = ((area, other) for area, other in sides if area.kind is BodyKind.AREA and other.is_movable_body)
        return list(dict.fromkeys(area for area, other in visits if other not in area.self_and_ancestors()))

    def update(self, colliders: BodyRegistry, touching: list[BodyPair]) -> None:
        """`touching` adds the pairs that the solver never sees, such as the 3D player and the floor it hovers on."""
        has_listeners = self._tree.connections.contact_monitors or self._tree.connections.monitors_all_contacts
        if not (self._pairs or has_listeners or colliders.by_kind[BodyKind.AREA]):
            return
        held = colliders.by_node
        unseen = [(held[first], held[second]) for first, second in touching if first in held and second in held]
        found = {
            (first, second) if first.serial < second.serial else (second, first)
            for first, second in (*self._touching_pairs(colliders), *unseen)
            if first.node.enabled and second.node.enabled
        }
        ordered = sorted(found, key=lambda pair: (pair[0].serial, pair[1].serial))
        before = self._pairs
        self._pairs = {frozenset((a.node, b.node)): (a.node, b.node) for a, b in ordered}
        for signal, pairs, others in (("triggerExit", before, self._pairs), ("triggerEnter", self._pairs, before)):
            for key, pair in pairs.items():
                if key in others:
                    continue
                for node, other in (pair, pair[::-1]):
                    if node.enabled and node in self._tree:
                        node.emit(signal, other)

    def _touching_pairs(self, colliders: BodyRegistry) -> Iterator[tuple[CollisionObject, CollisionObject]]:
        connections, characters = self._tree.connections, colliders.by_kind[BodyKind.CHARACTER]
        monitored = [
            it
            for node in connections.contact_monitors
            if isinstance(node, Body) and (it := colliders.by_node.get(node))
        ]
        # Every contact has a dynamic side.
        solids = colliders.by_kind[BodyKind.DYNAMIC] if connections.monitors_all_contacts else monitored
        for first, second in colliders.backend.contact_pairs(
            [it.body for it in solids if it.node.kind is not BodyKind.AREA]
        ):
            yield colliders.by_body[first], colliders.by_body[second]
        # In a crowd, every character and hitbox is near every other, so they are tested only against monitored bodies.
        unmonitored = (
            set() if connections.monitors_all_contacts else {*characters, *_hitboxes(colliders)}.difference(monitored)
        )
        queries: dict[CollisionObject, list[CollisionObject] | None] = {}
        queries.update((it, None) for it in (*colliders.by_kind[BodyKind.AREA], *characters) if it not in unmonitored)
        if unmonitored:
            for listener in monitored:
                low, high = colliders.backend.bounds(listener.body) + _SKIN_MARGIN * listener.node.scene_units_per_metre
                for body in colliders.backend.query_aabb(low.tolist(), high.tolist()):
                    other = colliders.by_body[body]
                    if other in unmonitored:
                        queries[other] = [*(queries.get(other) or ()), listener]
        for collider, among in queries.items():
            if collider.node.kind is BodyKind.AREA:
                yield from ((collider, other) for other in colliders_within(colliders, collider, 0.0, among))
            else:  # a character stays one skin width away from solids, so the solver never sees those contacts
                near = colliders_within(
                    colliders, collider, 2 * SKIN_METRES * collider.node.scene_units_per_metre, among
                )
                yield from ((collider, other) for other in near if other.node.kind is not BodyKind.AREA)


def _hitboxes(colliders: BodyRegistry) -> Iterator[CollisionObject]:
    return (it for it in colliders.by_kind[BodyKind.AREA] if isinstance(it.node.parent, CharacterBody))


def colliders_within(
    colliders: BodyRegistry, collider: CollisionObject, reach: float, among: list[CollisionObject] | None = None
) -> list[CollisionObject]:
    if not collider.node.enabled:
        return []
    pose = colliders.pose_of(collider)
    bodies = None
    if among is not None:
        centre, radius = pose[:3].tolist(), collider.placed.shape.bounding_radius + reach
        gaps = (math.dist(centre, colliders.pose_of(it)[:3].tolist()) - it.placed.shape.bounding_radius for it in among)
        bodies = [it.body for it, gap in zip(among, gaps, strict=True) if gap <= radius]
        if not bodies:
            return []
    contacts = colliders.backend.closest_points(collider.body, pose, reach, bodies)
    within = (colliders.by_body[contact.body] for contact in contacts if contact.distance <= reach)
    return [other for other in within if collider.node.meets(other.node)]
