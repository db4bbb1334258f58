"""Emits triggerEnter and triggerExit as bodies start and stop touching."""

import math
from collections.abc import Iterator

import numpy as np

from runtime.nodes.bodies import Body, CharacterBody, Kind
from runtime.physics.colliders import Colliders
from runtime.physics.mover import SKIN_METRES
from runtime.physics.queries import Collider
from runtime.tree.scene_tree import SceneTree

Pair = tuple[Body, Body]

_AROUND = np.array([[-2], [2]]) * SKIN_METRES


class Triggers:
    """Tracks the pairs of bodies that touch. Both bodies of a pair emit the signal.

    Solids, characters and the characters' areas are queried only if one side has a listener.
    """

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._pairs: dict[frozenset[Body], Pair] = {}

    def occupied(self) -> list[Body]:
        """Returns the areas that held a dynamic body or a character, other than their own, after the last step."""
        sides = (side for pair in self._pairs.values() for side in (pair, pair[::-1]))
        visits = ((area, other) for area, other in sides if area.kind is Kind.AREA and other.moves)
        return list(dict.fromkeys(area for area, other in visits if other not in area.lineage()))

    def update(self, colliders: Colliders) -> None:
        if not (self._pairs or self._tree.heard or self._tree.hears_everything or colliders.by_kind[Kind.AREA]):
            return
        found = {
            (first, second) if first.serial < second.serial else (second, first)
            for first, second in self._touching(colliders)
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

    def _touching(self, colliders: Colliders) -> Iterator[tuple[Collider, Collider]]:
        tree, characters = self._tree, colliders.by_kind[Kind.CHARACTER]
        monitored = [it for node in tree.heard if isinstance(node, Body) and (it := colliders.by_node.get(node))]
        solids = colliders.by_kind[Kind.DYNAMIC] if tree.hears_everything else monitored  # a contact has a dynamic side
        for first, second in colliders.engine.contacts([it.body for it in solids if it.node.kind is not Kind.AREA]):
            yield colliders.by_body[first], colliders.by_body[second]
        # In a crowd, every character and hitbox is near every other, so they are tested only against monitored bodies.
        unmonitored = set() if tree.hears_everything else {*characters, *_hitboxes(colliders)}.difference(monitored)
        queries: dict[Collider, list[Collider] | None] = {}
        queries.update((it, None) for it in (*colliders.by_kind[Kind.AREA], *characters) if it not in unmonitored)
        if unmonitored:
            for listener in monitored:
                low, high = colliders.engine.bounds(listener.body) + _AROUND * listener.node.metre
                for body in colliders.engine.within(low.tolist(), high.tolist()):
                    other = colliders.by_body[body]
                    if other in unmonitored:
                        queries[other] = [*(queries.get(other) or ()), listener]
        for collider, among in queries.items():
            if collider.node.kind is Kind.AREA:
                yield from ((collider, other) for other in within_reach(colliders, collider, 0.0, among))
            else:  # a character stays one skin width away from solids, so the solver never sees those contacts
                near = within_reach(colliders, collider, 2 * SKIN_METRES * collider.node.metre, among)
                yield from ((collider, other) for other in near if other.node.kind is not Kind.AREA)


def _hitboxes(colliders: Colliders) -> Iterator[Collider]:
    return (it for it in colliders.by_kind[Kind.AREA] if isinstance(it.node.parent, CharacterBody))


def within_reach(
    colliders: Colliders, collider: Collider, reach: float, among: list[Collider] | None = None
) -> list[Collider]:
    if not collider.node.enabled:
        return []
    pose = colliders.pose_of(collider)
    bodies = None
    if among is not None:
        centre, radius = pose[:3].tolist(), collider.placed.shape.radius_around + reach
        gaps = (math.dist(centre, colliders.pose_of(it)[:3].tolist()) - it.placed.shape.radius_around for it in among)
        bodies = [it.body for it, gap in zip(among, gaps, strict=True) if gap <= radius]
        if not bodies:
            return []
    contacts = colliders.engine.near(collider.body, pose, reach, bodies)
    return [colliders.by_body[contact.body] for contact in contacts if contact.distance <= reach]
