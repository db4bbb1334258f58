"""Turns collision filters into the group and mask bits that both engines test, for any number of layers.

A bit stands for a filter, and not for a layer. The engines let a pair collide only if each one's mask has the other's
group, so it is enough that the later of two filters leaves out the earlier one's bit. No mask ever has to change.
"""

from typing import NamedTuple

from diorama.runtime.nodes.physics.collision_layers import CollisionFilter

_ALL_BITS = 2**31 - 1  # Bullet's are signed
_FIRST_BIT = 2  # the engines' own queries use 1, so that is in every mask
_SHARED_BIT = 2**30


class FilterBits(NamedTuple):
    group: int
    mask: int

    @property
    def is_shared(self) -> bool:
        """Whether the bits had run out. They then say nothing about a pair of which both are shared."""
        return self.group == _SHARED_BIT


class FilterBitTable:
    def __init__(self) -> None:
        self._bits: dict[tuple[CollisionFilter, bool], FilterBits] = {}
        self._next_bit = _FIRST_BIT

    def bits_of(self, collision_filter: CollisionFilter, is_static: bool = False) -> FilterBits:
        """Returns the bits of a filter. Those for two static bodies never meet, which spares the broadphase."""
        key = (collision_filter, is_static)
        if key not in self._bits:
            group = self._next_bit
            self._next_bit = min(group * 2, _SHARED_BIT)
            mask = _ALL_BITS
            for (other, is_other_static), bits in (*self._bits.items(), (key, FilterBits(group, mask))):
                if not bits.is_shared and ((is_static and is_other_static) or not collision_filter.meets(other)):
                    mask &= ~bits.group
            self._bits[key] = FilterBits(group, mask)
        return self._bits[key]
