"""Emits triggerEnter and triggerExit as bodies start and stop touching."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from diorama.runtime.nodes.core.node import is_being_freed
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.results import SweptHit
from diorama.runtime.physics.collision_object import ColliderPair, CollisionObject, creation_order, older_first
from diorama.runtime.physics.simulation.overlaps import OverlapTracker
from diorama.runtime.physics.simulation.travel import TravelTracker
from diorama.runtime.physics.simulation.trigger_sweeps import Crossing, find_crossings
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.tree.scene_tree import SceneTree

BodyPair = tuple[Body, Body]
# Pairs by their nodes. A body whose shape changes gets a new collider, and still touches what it did.
_Touching = dict[frozenset[Body], ColliderPair]


class _Event(NamedTuple):
    time: float
    signal: str
    pair: ColliderPair
    crossing: Crossing | None  # the sweep that gave its time, if any


class TriggerMonitor:
    """Tracks the pairs of bodies that touch. Both bodies of a pair emit the signal.

    Solids, characters and the characters' areas are queried only if one side has a listener. A step looks only at
    the pairs that may have changed.
    """

    def __init__(self, tree: SceneTree, colliders: BodyRegistry) -> None:
        self.travel = TravelTracker(tree, colliders)
        self.swept_hits: dict[Body, list[SweptHit]] = {}
        self._tree = tree
        self._is_sweeping = False
        self._substep_contacts: set[ColliderPair] = set()
        self._overlaps = OverlapTracker(colliders, tree.connections)
        self._contacts: set[ColliderPair] = set()  # the last step's pairs, other than the overlaps
        self._withheld: set[ColliderPair] = set()  # their entry came too late, and counts next if they still touch
        self._pairs: _Touching = {}

    def occupied_areas(self) -> list[Body]:
        """Returns the areas that held a dynamic body or a character, other than their own, after the last step."""
        sides = (side for a, b in self._pairs.values() for side in ((a.node, b.node), (b.node, a.node)))
        visits = ((area, other) for area, other in sides if area.kind is BodyKind.AREA and other.is_movable_body)
        return list(dict.fromkeys(area for area, other in visits if other not in area.self_and_ancestors()))

    def begin_step(self, colliders: BodyRegistry) -> None:
        self._is_sweeping = bool(colliders.by_kind[BodyKind.AREA])
        if self._is_sweeping:
            self.travel.begin_step()
        else:
            self.travel.skip_step()

    def note_substep_contacts(self, colliders: BodyRegistry) -> None:
        """Keeps the contacts of a substep for `update`, since a bounce is over by the end of the step."""
        self._substep_contacts.update(self._solid_contacts(colliders))

    def update(self, colliders: BodyRegistry, touching: list[BodyPair]) -> None:
        """`touching` adds the pairs that the solver never sees, such as the 3D player and the floor it hovers on."""
        self.swept_hits = {}
        earlier, self._substep_contacts = self._substep_contacts, set()
        has_listeners = self._tree.connections.contact_monitors or self._tree.connections.monitors_all_contacts
        if not (self._pairs or has_listeners or self._is_sweeping):
            return
        held = colliders.by_node
        unseen = [(held[first], held[second]) for first, second in touching if first in held and second in held]
        contacts = {
            older_first(first, second)
            for first, second in (*self._solid_contacts(colliders), *unseen, *earlier)
            if first.node.enabled and second.node.enabled
        }
        changed = self._overlaps.update() | (contacts ^ self._contacts) | self._withheld
        self._contacts, self._withheld = contacts, set()
        crossings = {}
        if self._is_sweeping:
            self.travel.end_step()
            crossings = find_crossings(colliders, self.travel, self._overlaps.broadphase)
        if changed or crossings:
            self._emit(_events(*self._update_pairs(changed.union(crossings)), crossings))

    def _update_pairs(self, changed: set[ColliderPair]) -> tuple[_Touching, _Touching]:
        """Returns those of the pairs that touched before the step, and those that do now, each in order of creation."""
        touched = [it for pair in changed if (it := self._pairs.pop(_key(pair), None))]
        touching = [pair for pair in changed if pair in self._contacts or pair in self._overlaps.pairs]
        before, now = ({_key(it): it for it in sorted(pairs, key=creation_order)} for pairs in (touched, touching))
        self._pairs.update(now)
        return before, now

    def _emit(self, events: list[_Event]) -> None:
        """Emits the signals. A body that one hit frees or disables makes no later hit in the same step."""
        ended_at: dict[Body, float] = {}
        for time, signal, (first, second), crossing in events:
            pair = (first.node, second.node)
            if crossing and signal == "triggerEnter":
                is_too_late = any(ended_at.get(node, time) < time for node in pair)
                for node, other, sense in ((*pair, -1), (*pair[::-1], 1)):
                    hit = SweptHit(other, crossing.motion * (sense * (1 - time)), is_too_late)
                    self.swept_hits.setdefault(node, []).append(hit)
                if is_too_late:
                    self._pairs.pop(frozenset(pair), None)
                    self._withheld.add((first, second))
                    continue
            elif crossing and any(it.is_too_late and it.node is pair[1] for it in self.swept_hits.get(pair[0], ())):
                continue
            for node, other in (pair, pair[::-1]):
                if node.enabled and node in self._tree:
                    node.emit(signal, other)
            if crossing:
                ended_at.update(
                    (node, time) for node in pair if node not in ended_at and (is_being_freed(node) or not node.enabled)
                )

    def _solid_contacts(self, colliders: BodyRegistry) -> list[ColliderPair]:
        connections = self._tree.connections
        solids: Iterable[CollisionObject] = colliders.by_kind[BodyKind.DYNAMIC]  # every contact has a dynamic side
        if not connections.monitors_all_contacts:
            solids = filter(None, map(colliders.by_node.get, connections.solid_contact_monitors))
        pairs = colliders.backend.contact_pairs([it.body for it in solids])
        return [(colliders.by_body[first], colliders.by_body[second]) for first, second in pairs]


def _key(pair: ColliderPair) -> frozenset[Body]:
    return frozenset((pair[0].node, pair[1].node))


def _events(before: _Touching, now: _Touching, crossings: dict[ColliderPair, Crossing]) -> list[_Event]:
    """Returns a step's events in order of time. Between slow bodies, exits come first and entries last."""
    exits = {key: _Event(-math.inf, "triggerExit", pair, None) for key, pair in before.items() if key not in now}
    entries = {key: _Event(1.0, "triggerEnter", pair, None) for key, pair in now.items() if key not in before}
    passes = []
    for pair, crossing in crossings.items():
        key = _key(pair)
        if key in before:
            if key in exits and crossing.exit is not None:
                exits[key] = _Event(crossing.exit, "triggerExit", pair, crossing)
        elif crossing.enter is not None:
            entries[key] = _Event(crossing.enter, "triggerEnter", pair, crossing)
            if key not in now and crossing.exit is not None:
                passes.append(_Event(max(crossing.enter, crossing.exit), "triggerExit", pair, crossing))
    return sorted([*exits.values(), *entries.values(), *passes], key=lambda it: it.time)
