"""Tells Bullet which bodies collide: by group and mask bits, and pair by pair where those can't say."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from diorama.runtime.nodes.physics.collision_layers import CollisionFilter
from diorama.runtime.physics.filter_bits import FilterBits, FilterBitTable

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_DEFAULT = CollisionFilter()
_NO_BITS = FilterBits(0, 0)


class BulletFilters:
    """Changes reach Bullet just before a step, since only a step reads them and each one searches all its pairs."""

    def __init__(self, backend: BulletBackend) -> None:
        self._engine = backend
        self._table = FilterBitTable()
        # These two act as the bits that Bullet gives to new bodies do, so a scene without layers sets none.
        self._plain_bits = {is_static: self._table.bits_of(_DEFAULT, is_static) for is_static in (True, False)}
        self._has_layers = False
        self._applied: dict[int, FilterBits] = {}
        self._sharing_a_bit: dict[int, None] = {}
        self._pair_filters: dict[int, dict[int, bool]] = {}
        self._pending: dict[int, None] = {}

    def update(self, body: int) -> None:
        """Queues a body that is new or was configured."""
        self._pending[body] = None

    def update_pair(self, first: int, second: int) -> None:
        """Gives a pair a filter of its own, which overrides their bits.

        Bullet can't remove one, and keeps it even for later bodies with the same ids. So it is kept right from then on.
        """
        bodies = self._engine.bodies
        moves = bodies[first].motion_type.is_dynamic or bodies[second].motion_type.is_dynamic
        collides = moves and self._engine.can_collide(first, second)
        self.set_pair(first, second, collides and not self._engine.seams.replaces(first, second))

    def set_pair(self, first: int, second: int, collides: bool) -> None:
        if self._pair_filters.setdefault(first, {}).get(second) != collides:
            self._pair_filters[first][second] = self._pair_filters.setdefault(second, {})[first] = collides
            self._engine.client.setCollisionFilterPair(first, second, -1, -1, collides)

    def isolate(self, helper: int) -> None:
        """Makes a new helper body, which the backend does not list, meet nothing until `set_pair` says so."""
        self._engine.client.setCollisionFilterGroupMask(helper, -1, *_NO_BITS)
        for other in sorted(self._pair_filters.get(helper, ())):
            self.set_pair(helper, other, False)

    def forget(self, body: int) -> None:
        for table in (self._applied, self._sharing_a_bit, self._pending):
            table.pop(body, None)

    def before_step(self) -> None:
        if not self._pending:
            return
        bodies = self._engine.bodies
        pending, self._pending = self._pending, {}
        if not self._has_layers and any(bodies[it].params.collision_filter != _DEFAULT for it in pending):
            self._has_layers = True
            pending = dict.fromkeys(bodies)
        solids = (bodies[it] for it in pending if bodies[it].is_solid)
        kinds = Counter((it.params.collision_filter, not it.motion_type.is_dynamic) for it in solids)
        for kind, _ in kinds.most_common():  # so that few bodies are left over if the bits run out
            self._table.bits_of(*kind)
        for body in pending:
            self._set_bits(body)
            for other in sorted(self._pair_filters.get(body, {}).keys() & bodies.keys()):
                self.update_pair(body, other)

    def _set_bits(self, body: int) -> None:
        record = self._engine.bodies[body]
        own, is_static = record.params.collision_filter, not record.motion_type.is_dynamic
        bits = self._table.bits_of(own, is_static) if record.is_solid else _NO_BITS
        # Bullet puts a new dynamic body in the group of rays, which no mask can leave out.
        initial = self._plain_bits[is_static] if is_static or not self._has_layers else None
        if bits != self._applied.get(body, initial):
            self._applied[body] = bits
            self._engine.client.setCollisionFilterGroupMask(body, -1, *bits)
        self._sharing_a_bit.pop(body, None)
        if bits.is_shared:
            for other in self._sharing_a_bit:
                theirs = self._engine.bodies[other]
                if (theirs.motion_type.is_dynamic or not is_static) and not own.meets(theirs.params.collision_filter):
                    self.update_pair(body, other)
            self._sharing_a_bit[body] = None
