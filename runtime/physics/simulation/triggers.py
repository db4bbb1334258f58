"""Emits triggerEnter and triggerExit as bodies start and stop touching."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diorama.runtime.nodes.core.node import is_being_freed
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody
from diorama.runtime.nodes.physics.results import SweptHit
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.area_volumes import enclosed_by
from diorama.runtime.physics.simulation.travel import TravelTracker
from diorama.runtime.physics.simulation.trigger_sweeps import ColliderPair, Crossing, find_crossings
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.tree.scene_tree import SceneTree

BodyPair = tuple[Body, Body]

_SKIN_MARGIN = np.array([[-2], [2]]) * SKIN_METRES


class _Event(NamedTuple):
    time: float
    signal: str
    pair: BodyPair
    crossing: Crossing | None  # the sweep that gave its time, if any


class TriggerMonitor:
    """Tracks the pairs of bodies that touch. Both bodies of a pair emit the signal.

    Solids, characters and the characters' areas are queried only if one side has a listener.
    """

    def __init__(self, tree: SceneTree, colliders: BodyRegistry) -> None:
        self.travel = TravelTracker(colliders)
        self.swept_hits: dict[Body, list[SweptHit]] = {}
        self._tree = tree
        self._is_sweeping = False
        self._substep_contacts: set[ColliderPair] = set()
        self._pairs: dict[frozenset[Body], BodyPair] = {}

    def occupied_areas(self) -> list[Body]:
        """Returns the areas that held a dynamic body or a character, other than their own, after the last step."""
        sides = (side for pair in self._pairs.values() for side in (pair, pair[::-1]))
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
        self._substep_contacts.update(self._solid_contacts(colliders, self._monitored(colliders)))

    def update(self, colliders: BodyRegistry, touching: list[BodyPair]) -> None:
        """`touching` adds the pairs that the solver never sees, such as the 3D player and the floor it hovers on."""
        self.swept_hits = {}
        earlier, self._substep_contacts = self._substep_contacts, set()
        has_listeners = self._tree.connections.contact_monitors or self._tree.connections.monitors_all_contacts
        if not (self._pairs or has_listeners or self._is_sweeping):
            return
        held = colliders.by_node
        unseen = [(held[first], held[second]) for first, second in touching if first in held and second in held]
        found = {
            (first, second) if first.serial < second.serial else (second, first)
            for first, second in (*self._touching_pairs(colliders), *unseen, *earlier)
            if first.node.enabled and second.node.enabled
        }
        ordered = sorted(found, key=lambda pair: (pair[0].serial, pair[1].serial))
        before = self._pairs
        self._pairs = {frozenset((a.node, b.node)): (a.node, b.node) for a, b in ordered}
        crossings = {}
        if self._is_sweeping:
            self.travel.end_step()
            crossings = find_crossings(colliders, self.travel)
        self._emit(_events(before, self._pairs, crossings))

    def _emit(self, events: list[_Event]) -> None:
        """Emits the signals. A body that one hit frees or disables makes no later hit in the same step."""
        ended_at: dict[Body, float] = {}
        for time, signal, pair, crossing in events:
            key = frozenset(pair)
            if crossing and signal == "triggerEnter":
                is_too_late = any(ended_at.get(node, time) < time for node in pair)
                for node, other, sense in ((*pair, -1), (*pair[::-1], 1)):
                    hit = SweptHit(other, crossing.motion * (sense * (1 - time)), is_too_late)
                    self.swept_hits.setdefault(node, []).append(hit)
                if is_too_late:
                    self._pairs.pop(key, None)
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

    def _monitored(self, colliders: BodyRegistry) -> list[CollisionObject]:
        nodes = self._tree.connections.contact_monitors
        return [it for node in nodes if isinstance(node, Body) and (it := colliders.by_node.get(node))]

    def _solid_contacts(self, colliders: BodyRegistry, monitored: list[CollisionObject]) -> list[ColliderPair]:
        # Every contact has a dynamic side.
        solids = colliders.by_kind[BodyKind.DYNAMIC] if self._tree.connections.monitors_all_contacts else monitored
        pairs = colliders.backend.contact_pairs([it.body for it in solids if it.node.kind is not BodyKind.AREA])
        return [(colliders.by_body[first], colliders.by_body[second]) for first, second in pairs]

    def _touching_pairs(self, colliders: BodyRegistry) -> Iterator[ColliderPair]:
        connections, characters = self._tree.connections, colliders.by_kind[BodyKind.CHARACTER]
        monitored = self._monitored(colliders)
        yield from self._solid_contacts(colliders, monitored)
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


def _events(
    before: dict[frozenset[Body], BodyPair],
    now: dict[frozenset[Body], BodyPair],
    crossings: dict[ColliderPair, Crossing],
) -> list[_Event]:
    """Returns a step's events in order of time. Between slow bodies, exits come first and entries last."""
    exits = {key: _Event(-math.inf, "triggerExit", pair, None) for key, pair in before.items() if key not in now}
    entries = {key: _Event(1.0, "triggerEnter", pair, None) for key, pair in now.items() if key not in before}
    passes = []
    for (first, second), crossing in crossings.items():
        pair = (first.node, second.node)
        key = frozenset(pair)
        if key in before:
            if key in exits and crossing.exit is not None:
                exits[key] = _Event(crossing.exit, "triggerExit", pair, crossing)
        elif crossing.enter is not None:
            entries[key] = _Event(crossing.enter, "triggerEnter", pair, crossing)
            if key not in now and crossing.exit is not None:
                passes.append(_Event(max(crossing.enter, crossing.exit), "triggerExit", pair, crossing))
    return sorted([*exits.values(), *entries.values(), *passes], key=lambda it: it.time)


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
    within = [colliders.by_body[contact.body] for contact in contacts if contact.distance <= reach]
    if collider.is_mesh_area:
        within += enclosed_by(colliders, collider, among)
    return [other for other in within if collider.node.meets(other.node)]
