"""Finds what areas and characters touch, which the solver never sees. Only pairs with a changed side are tested."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.collision_object import ColliderPair, CollisionObject, older_first
from diorama.runtime.physics.simulation.area_volumes import enclosed_by
from diorama.runtime.physics.simulation.broadphase import Broadphase
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.tree.connections.manager import ConnectionManager


class OverlapTracker:
    """Keeps the pairs in which an area overlaps a body, or a character is against a solid.

    In a crowd, every character and hitbox is near every other. So one with no listener is unmonitored: it is tested
    only against the bodies that have one.
    """

    def __init__(self, colliders: BodyRegistry, connections: ConnectionManager) -> None:
        self.broadphase = Broadphase(colliders)
        self.pairs: set[ColliderPair] = set()
        self._colliders = colliders
        self._connections = connections
        self._pairs_of: defaultdict[int, set[ColliderPair]] = defaultdict(set)  # by slot
        self._monitors: dict[Node, None] = {}
        self._monitors_all = False
        self._has_listener = np.zeros(0, dtype=bool)  # this and the next are indexed by slot
        self._is_unmonitored = np.zeros(0, dtype=bool)

    def update(self) -> set[ColliderPair]:
        """Returns the pairs that were added to `pairs`, or removed from it."""
        altered = self._colliders.take_altered_slots() | self._slots_with_new_listeners()
        changed = self.broadphase.update(altered)
        if not len(changed):
            return set()
        if altered:
            self._read_listeners(altered)
        before = {pair for slot in self._pairs_of.keys() & changed.tolist() for pair in self._pairs_of[slot]}
        now = self._touching(*self._candidates(self.broadphase.used_among(changed)))
        for pair in before - now:
            self._remove(pair)
        for pair in now - before:
            self._add(pair)
        return before ^ now

    def _add(self, pair: ColliderPair) -> None:
        self.pairs.add(pair)
        for collider in pair:
            self._pairs_of[collider.slot].add(pair)

    def _remove(self, pair: ColliderPair) -> None:
        self.pairs.remove(pair)
        for collider in pair:
            self._pairs_of[collider.slot].discard(pair)

    def _slots_with_new_listeners(self) -> set[int]:
        connections, colliders = self._connections, self._colliders
        slots: set[int] = set()
        if connections.monitors_all_contacts != self._monitors_all:
            self._monitors_all = connections.monitors_all_contacts
            slots.update(colliders.by_slot)
        if connections.contact_monitors != self._monitors:
            nodes = connections.contact_monitors.keys() - self._monitors.keys()
            slots.update(it.slot for node in nodes if isinstance(node, Body) and (it := colliders.by_node.get(node)))
            self._monitors = connections.contact_monitors.copy()
        return slots

    def _read_listeners(self, slots: Iterable[int]) -> None:
        if missing := len(self.broadphase.boxes) - len(self._has_listener):
            self._has_listener = np.pad(self._has_listener, (0, missing))
            self._is_unmonitored = np.pad(self._is_unmonitored, (0, missing))
        for collider in filter(None, map(self._colliders.by_slot.get, slots)):
            node = collider.node
            has_listener = self._monitors_all or node in self._monitors
            self._has_listener[collider.slot] = has_listener
            self._is_unmonitored[collider.slot] = not has_listener and _is_character_or_hitbox(node)

    def _candidates(self, changed: Array) -> tuple[Array, Array]:
        """Returns the slots of each area or character, and of a body near it, where one of the two has changed."""
        broadphase = self.broadphase
        is_sensing = broadphase.is_area | broadphase.is_character
        moved = changed[is_sensing[changed]]
        is_sensing[moved] = False
        still = broadphase.used_among(is_sensing.nonzero()[0])
        slots, others = broadphase.pairs(moved, broadphase.used_slots)
        if len(still):
            still_slots, changed_others = broadphase.pairs(still, changed)
            slots, others = np.concatenate([slots, still_slots]), np.concatenate([others, changed_others])
        if not len(slots):
            return slots, others
        is_wanted = broadphase.is_area[slots] | ~broadphase.is_area[others]
        is_wanted &= self._has_listener[others] | ~self._is_unmonitored[slots]
        return slots[is_wanted], others[is_wanted]

    def _touching(self, slots: Array, others: Array) -> set[ColliderPair]:
        colliders = self._colliders
        nearby: defaultdict[CollisionObject, list[CollisionObject]] = defaultdict(list)
        for slot, other_slot in zip(slots.tolist(), others.tolist(), strict=True):
            collider, other = colliders.by_slot[slot], colliders.by_slot[other_slot]
            if collider.params.collision_filter.meets(other.params.collision_filter):
                nearby[collider].append(other)
        pairs: set[ColliderPair] = set()
        for collider, candidates in nearby.items():
            node = collider.node
            # A character stays one skin width away from solids.
            reach = 0.0 if node.kind is BodyKind.AREA else 2 * SKIN_METRES * node.scene_units_per_metre
            among = [it for it in candidates if older_first(collider, it) not in pairs]
            if self._is_unmonitored[collider.slot]:
                among = _within_bounding_spheres(colliders, collider, reach, among)
            if among:
                pairs.update(older_first(collider, it) for it in _query(colliders, collider, reach, among))
        return pairs


def colliders_within(
    colliders: BodyRegistry, collider: CollisionObject, reach: float, among: list[CollisionObject] | None = None
) -> list[CollisionObject]:
    """Returns the bodies that a body meets within `reach` of it now. Some may be disabled, or be listed twice."""
    if among is not None and not (among := _within_bounding_spheres(colliders, collider, reach, among)):
        return []
    if not collider.node.enabled:
        return []
    return [other for other in _query(colliders, collider, reach, among) if collider.node.meets(other.node)]


def _within_bounding_spheres(
    colliders: BodyRegistry, collider: CollisionObject, reach: float, others: list[CollisionObject]
) -> list[CollisionObject]:
    position_of = colliders.poses.local_position
    centre, radius = position_of(collider.slot), collider.placed.shape.bounding_radius + reach
    return [it for it in others if math.dist(centre, position_of(it.slot)) - it.placed.shape.bounding_radius <= radius]


def _query(
    colliders: BodyRegistry, collider: CollisionObject, reach: float, among: list[CollisionObject] | None
) -> list[CollisionObject]:
    bodies = None if among is None else dict.fromkeys(it.body for it in among)
    contacts = colliders.backend.closest_points(collider.body, colliders.pose_of(collider), reach, bodies)
    within = [colliders.by_body[contact.body] for contact in contacts if contact.distance <= reach]
    return within + enclosed_by(colliders, collider, among) if collider.is_mesh_area else within


def _is_character_or_hitbox(node: Body) -> bool:
    return node.kind is BodyKind.CHARACTER or (node.kind is BodyKind.AREA and isinstance(node.parent, CharacterBody))
