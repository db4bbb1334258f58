"""Turns what touches what into triggerEnter and triggerExit."""

from collections.abc import Iterator

from runtime.nodes.bodies import Body, Kind
from runtime.physics.colliders import Colliders
from runtime.physics.mover import SKIN_METRES
from runtime.physics.queries import Collider
from runtime.tree.scene_tree import SceneTree

Pair = tuple[Body, Body]


class Triggers:
    """Both sides of a pair signal. Solid contacts are only looked up for bodies that something listens to."""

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
        if self._tree.hears_everything:  # every contact has a dynamic side
            heard = [collider.body for collider in colliders.by_kind[Kind.DYNAMIC]]
        else:
            held = (colliders.by_node.get(node) for node in self._tree.heard if isinstance(node, Body))
            heard = [collider.body for collider in held if collider and collider.node.kind is not Kind.AREA]
        for first, second in colliders.engine.contacts(heard):
            yield colliders.by_body[first], colliders.by_body[second]
        for area in colliders.by_kind[Kind.AREA]:
            yield from ((area, other) for other in within_reach(colliders, area, 0.0))
        # The mover keeps a character a skin away from solids, so the solver never sees those contacts.
        for character in colliders.by_kind[Kind.CHARACTER] if heard or self._tree.hears_everything else ():
            for other in within_reach(colliders, character, 2 * SKIN_METRES * character.node.metre):
                if other.node.kind is not Kind.AREA:
                    yield character, other


def within_reach(colliders: Colliders, collider: Collider, reach: float) -> list[Collider]:
    touches = colliders.engine.near(collider.body, colliders.pose_of(collider), reach) if collider.node.enabled else []
    return [colliders.by_body[touch.body] for touch in touches if touch.distance <= reach]
