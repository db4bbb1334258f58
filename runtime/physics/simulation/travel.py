"""Finds the bodies that travelled fast in a step, and tells their travel from teleports.

Motion by the solver, by `move_and_slide` or by a Projectile is travel. Any other change of position is travel only if
it is steady, so a lone jump is a teleport. The first of a run of steady moves is therefore known a step late.
"""

import itertools
import math
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.step import is_teleport
from diorama.runtime.physics.sync.body_registry import BodyRegistry

FAST_FRACTION = 0.5  # of a body's thickness, in one step

_STEADY_TOLERANCE = 0.25  # of a move's length: how much it may differ from the one before
_ONES = np.ones(3)


class Travel(NamedTuple):
    motion: Array  # in one step, to where the body is now
    steps: int = 1  # 0 after a teleport, and 2 if what was taken for one turns out to be the start of this motion


class TravelTracker:
    """Call `begin_step` and `end_step` around each step in which travel matters. Its arrays are indexed by slot."""

    def __init__(self, colliders: BodyRegistry) -> None:
        self.fast: dict[CollisionObject, Travel] = {}
        self.longest_slow_motion = 0.0
        self._colliders = colliders
        self._by_slot: WeakValueDictionary[int, CollisionObject] = WeakValueDictionary()
        self._last_serial = self._last_old_serial = -1
        self._version = 0
        self._is_following = False
        self._positions = np.zeros((0, 3))
        self._slow_squares = np.zeros(0)
        self._placements = self._previous_placements = np.zeros((0, 3))  # moves between steps
        self._solved_motions = np.zeros((0, 3))  # moves during the step
        self._placed_slots = np.zeros(0, dtype=int)
        self._reported: dict[Node, Array] = {}
        self._reported_before_step: dict[Node, Array] = {}
        self._teleported: set[CollisionObject] = set()

    def report(self, node: Node, motion: Array) -> None:
        """Records that a node has travelled, along with the bodies under it."""
        self._reported[node] = self._reported.get(node, 0) + motion

    def is_new(self, collider: CollisionObject) -> bool:
        return collider.serial > self._last_old_serial

    def of(self, collider: CollisionObject) -> Travel:
        if collider in self.fast:
            return self.fast[collider]
        return Travel(self._placements[collider.slot] + self._solved_motions[collider.slot])

    def skip_step(self) -> None:
        self.fast, self._reported = {}, {}
        self._is_following = False
        self._add_new_colliders()

    def begin_step(self) -> None:
        poses = self._colliders.poses
        if not self._is_following:
            self._positions = poses.local_before_step(np.arange(len(self._positions)))[:, :3]
            self._placements = np.zeros_like(self._positions)
            self._is_following = True
        self._last_old_serial = self._last_serial
        self._add_new_colliders()
        self._previous_placements = self._placements
        self._placed_slots, self._placements = self._read_moves()
        self._reported_before_step = self._reported.copy()

    def end_step(self) -> None:
        self._reported = {}  # what was reported during the step is part of the solved motions
        self._add_new_colliders()
        solved_slots, self._solved_motions = self._read_moves()
        slots = np.concatenate([self._placed_slots, solved_slots])
        squares = np.square(np.abs(self._placements[slots]) + np.abs(self._solved_motions[slots])) @ _ONES
        is_fast = squares > self._slow_squares[slots]
        self.longest_slow_motion = math.sqrt(squares[~is_fast].max(initial=0))
        teleported_before, self._teleported = self._teleported, set()
        fast = filter(None, map(self._by_slot.get, sorted(set(slots[is_fast].tolist()))))
        self.fast = {
            it: self._travel(it, it in teleported_before) for it in fast if self._colliders.by_node.get(it.node) is it
        }

    def _travel(self, collider: CollisionObject, was_teleported: bool) -> Travel:
        node, slot = collider.node, collider.slot
        solved, placed = self._solved_motions[slot], self._placements[slot]
        if node.kind is not BodyKind.STATIC and not any(placed.tolist()):
            return Travel(solved)
        if reported := [
            self._reported_before_step[it] for it in node.self_and_ancestors() if it in self._reported_before_step
        ]:
            return Travel(np.sum(reported, axis=0) + (0 if node.kind is BodyKind.STATIC else solved))
        if node.kind is BodyKind.STATIC:  # it is placed by the step, as a platform
            return Travel(np.zeros(3) if is_teleport(node, solved) else solved)
        previous, length = self._previous_placements[slot], math.hypot(*placed)
        if was_teleported and math.dist(placed, previous) <= _STEADY_TOLERANCE * length:
            return Travel(placed + solved, steps=2)
        if not was_teleported and length <= (1 + _STEADY_TOLERANCE) * math.hypot(*previous):
            return Travel(placed + solved)
        self._teleported.add(collider)
        return Travel(solved, steps=1 if solved.any() else 0)

    def _read_moves(self) -> tuple[Array, Array]:
        """Returns the slots that were written since the last call, and the move of every slot."""
        poses = self._colliders.poses
        slots = poses.written_after(self._version)
        slots = slots[slots < len(self._positions)]  # a body may have come and gone unseen
        self._version = poses.version
        moves = np.zeros_like(self._positions)
        moves[slots] = poses.local(slots)[:, :3] - self._positions[slots]
        self._positions[slots] += moves[slots]
        return slots, moves

    def _add_new_colliders(self) -> None:
        newest_first = reversed(self._colliders.by_node.values())
        new = list(itertools.takewhile(lambda it: it.serial > self._last_serial, newest_first))
        if not new:
            return
        self._last_serial = new[0].serial
        slots = np.array([it.slot for it in new])
        if (missing := slots.max() + 1 - len(self._positions)) > 0:
            self._positions, self._placements = (
                np.pad(it, ((0, missing), (0, 0))) for it in (self._positions, self._placements)
            )
            self._slow_squares = np.pad(self._slow_squares, (0, missing), constant_values=np.inf)
        self._by_slot.update((it.slot, it) for it in new)
        self._positions[slots] = [it.created_at for it in new]
        self._placements[slots] = 0
        self._slow_squares[slots] = np.square([FAST_FRACTION * it.placed.shape.thickness for it in new])
