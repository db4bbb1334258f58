"""Chooses how many iterations the contact solver gets in a step.

With too few, a stack is soft, so it sways and buckles. The number that a stack needs grows with the square of its
height. Each iteration costs time for every awake body, so the more of them are awake, the fewer a step can afford.
"""

import numpy as np

from diorama.runtime.geometry.rotations import Array

MIN_ITERATIONS = 20
ITERATIONS_WITH_JOINTS = 50  # the least in a world that has joints

_MAX_ITERATIONS = 150
_BUDGET = 16_000  # iterations times awake bodies, in one step
_ONES = np.ones(7)


class IterationBudget:
    """Counts a body as asleep while its pose stays exactly the same, which is far cheaper than asking the engine."""

    def __init__(self) -> None:
        self._asleep = (0, 0)  # in the last two steps, since a body that Chipmunk has just woken moves in its second

    def iterations(self, bodies: int, substeps: int, has_joints: bool) -> int:
        """Returns the iterations for each substep of a world that has this many dynamic bodies."""
        awake = max(bodies - min(self._asleep), 1)
        for_tallest_stack = 2 * (bodies // substeps) ** 2
        affordable = _BUDGET // (awake * substeps**2)
        least = ITERATIONS_WITH_JOINTS if has_joints else MIN_ITERATIONS
        return max(min(for_tallest_stack, affordable, _MAX_ITERATIONS), least)

    def record_step(self, poses_before: Array, poses_after: Array) -> None:
        self._asleep = (self._asleep[1], int(np.count_nonzero(poses_before @ _ONES == poses_after @ _ONES)))
