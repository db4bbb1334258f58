"""Moves a shape along a line until it meets something, with nothing but closest points to go by."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

import numpy as np

from runtime.geometry.rotations import Array, normalized

LONGEST_STRIDE_METRES = 0.5  # asking about a wide neighbourhood is slow on triangle meshes

_SHORT_STRIDES = 30
_MOST_LONG_STRIDES = 200  # or an absurd speed would take for ever
_GRAZING = 1e-3


class Nearness(Protocol):
    @property
    def normal(self) -> Array: ...
    @property
    def distance(self) -> float: ...


Hit = TypeVar("Hit", bound=Nearness)


def sweep(
    near: Callable[[Array, float], Iterable[Hit]], start: Array, motion: Array, gap: float, slack: float, longest: float
) -> tuple[Array, Hit | None]:
    """Advances to each obstacle's separating plane in turn, so nothing is thin enough to be missed.

    `near(position, reach)` gives the obstacles. It stops between `gap` and `gap + slack` from one that it is heading
    into, and a negative gap lets it sink in that far.
    """
    position, left, direction = start, float(np.linalg.norm(motion)), normalized(motion)
    longest = max(longest, left / _MOST_LONG_STRIDES)
    for _ in range(_SHORT_STRIDES + int(left / longest)):
        if left < 1e-9:
            break
        stride, blocker = min(left, longest), None
        for hit in near(position, stride + max(gap + 2 * slack, 0)):
            closing = -float(hit.normal @ direction)
            if closing > _GRAZING and (room := max(hit.distance - gap, 0) / closing) < stride:
                stride, blocker = room, hit
        if blocker and blocker.distance < gap + slack:
            return position, blocker
        position, left = position + direction * stride, left - stride
    return position, None
