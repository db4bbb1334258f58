"""Turns what touches what into triggerEnter and triggerExit."""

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
    """Both sides of a pair signal. Solids, characters and their areas are looked up only if one side is listened to."""

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._pairs: dict[frozenset[Body], Pair] = {}

    def occupied(self) -> list[Body]:
        """The areas that held a dynamic body or a character, other than their own, after the last step."""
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
        before, self._pairs = self._pairs, {frozenset((a.node, b.node)): (a.node, b.node) for a, b in ordered}
        for signal, pairs, others in (("triggerExit", before, self._pairs), ("triggerEnter", self._pairs, before)):
            for key, pair in pairs.items():
                for node, other in () if key in others else (pair, pair[::-1]):
                    if node.enabled and node in self._tree:
                        node.emit(signal, other)

    def _touching(self, colliders: Colliders) -> Iterator[tuple[Collider, Collider]]:
        tree, characters = self._tree, colliders.by_kind[Kind.CHARACTER]
        heard = [it for node in tree.heard if isinstance(node, Body) and (it := colliders.by_node.get(node))]
        solids = colliders.by_kind[Kind.DYNAMIC] if tree.hears_everything else heard  # a contact has a dynamic side
        for first, second in colliders.engine.contacts([it.body for it in solids if it.node.kind is not Kind.AREA]):
            yield colliders.by_body[first], colliders.by_body[second]
        # In a crowd, every character and hitbox is near every other. So they are asked only about what is heard.
        quiet = set() if tree.hears_everything else {*characters, *_hitboxes(colliders)}.difference(heard)
        askers: dict[Collider, list[Collider] | None] = {}
        askers.update((it, None) for it in (*colliders.by_kind[Kind.AREA], *characters) if it not in quiet)
        for listener in heard if quiet else ():
            low, high = colliders.engine.bounds(listener.body) + _AROUND * listener.node.metre
            for body in colliders.engine.within(low.tolist(), high.tolist()):
                if (other := colliders.by_body[body]) in quiet:
                    askers[other] = [*(askers.get(other) or ()), listener]
        for asker, among in askers.items():
            if asker.node.kind is Kind.AREA:
                yield from ((asker, other) for other in within_reach(colliders, asker, 0.0, among))
            else:  # the mover keeps a character a skin away from solids, so the solver never sees those contacts
                near = within_reach(colliders, asker, 2 * SKIN_METRES * asker.node.metre, among)
                yield from ((asker, other) for other in near if other.node.kind is not Kind.AREA)


def _hitboxes(colliders: Colliders) -> Iterator[Collider]:
    return (it for it in colliders.by_kind[Kind.AREA] if isinstance(it.node.parent, CharacterBody))


def within_reach(
    colliders: Colliders, collider: Collider, reach: float, among: list[Collider] | None = None
) -> list[Collider]:
    if not collider.node.enabled:
        return []
    pose, bodies = colliders.pose_of(collider), None
    if among is not None:
        centre, radius = pose[:3].tolist(), collider.placed.shape.radius_around + reach
        gaps = (math.dist(centre, colliders.pose_of(it)[:3].tolist()) - it.placed.shape.radius_around for it in among)
        if not (bodies := [it.body for it, gap in zip(among, gaps, strict=True) if gap <= radius]):
            return []
    touches = colliders.engine.near(collider.body, pose, reach, bodies)
    return [colliders.by_body[touch.body] for touch in touches if touch.distance <= reach]
