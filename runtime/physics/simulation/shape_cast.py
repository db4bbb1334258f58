"""Casts a shape along a line until it hits something, using only closest-point queries."""

import math
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from diorama.runtime.geometry.rotations import Array, normalized

MAX_STRIDE_METRES = 0.5  # querying a large region is slow on triangle meshes

_MAX_SHORT_STRIDES = 30
_MAX_LONG_STRIDES = 200  # or an absurd speed would take for ever
_GRAZING_COSINE = 1e-3


class ClosestPoint(Protocol):
    @property
    def normal(self) -> Array: ...
    @property
    def distance(self) -> float: ...


Hit = TypeVar("Hit", bound=ClosestPoint)


def sweep(
    near: Callable[[Array, float], Iterable[Hit]], start: Array, motion: Array, gap: float, slack: float, longest: float
) -> tuple[Array, Hit | None]:
    """Returns the position that the shape reaches, and the obstacle that stopped it, if any.

    It advances to each obstacle's separating plane in turn, so nothing is thin enough to be missed. `near(position,
    reach)` returns the obstacles. The shape stops between `gap` and `gap + slack` from one that it is heading into, and
    a negative gap lets it penetrate that far.
    """
    position = start
    remaining = math.sqrt(motion @ motion)
    direction = normalized(motion)
    longest = max(longest, remaining / _MAX_LONG_STRIDES)
    for _ in range(_MAX_SHORT_STRIDES + int(remaining / longest)):
        if remaining < 1e-9:
            break
        stride = min(remaining, longest)
        blocker = None
        for hit in near(position, stride + max(gap + 2 * slack, 0)):
            closing = -float(hit.normal @ direction)
            if closing > _GRAZING_COSINE:
                room = max(hit.distance - gap, 0) / closing
                if room < stride:
                    stride = room
                    blocker = hit
        if blocker and blocker.distance < gap + slack:
            return position, blocker
        position = position + direction * stride
        remaining -= stride
    return position, None
