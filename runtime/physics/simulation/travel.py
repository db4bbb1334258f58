"""Finds the bodies that travelled fast in a step, and tells their travel from teleports.

Motion by the solver, by `move_and_slide` or by a Projectile is travel. Any other change of position is travel only if
it is steady, so a lone jump is a teleport. The first of a run of steady moves is therefore known a step late.
"""

import itertools
import operator
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec, stacked
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.step import TELEPORT_METRES
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.tree.scene_tree import SceneTree

FAST_FRACTION = 0.5  # of a body's thickness, in one step

_STEADY_TOLERANCE = 0.25  # of a move's length: how much it may differ from the one before
_ONES = np.ones(3)
_NO_SLOTS = np.zeros(0, dtype=int)

_BODY = np.dtype(
    [
        ("slow_square", float),  # of the longest move that is not fast
        ("static_reach", float),  # a static body's longest move that is not a teleport, and 0 for any other body
        ("pose_slot", int),  # of its node
        ("was_teleported", bool),  # in the last step
    ],
    align=True,
)


class Travel(NamedTuple):
    motion: Array  # in one step, to where the body is now
    steps: int = 1  # 0 after a teleport, and 2 if what was taken for one turns out to be the start of this motion


class TravelTracker:
    """Call `begin_step` and `end_step` around each step in which travel matters. Its arrays are indexed by slot."""

    def __init__(self, tree: SceneTree, colliders: BodyRegistry) -> None:
        self.fast_slots = _NO_SLOTS
        self.motions = np.zeros((0, 3))  # these two hold each body's `Travel`, after a step in which any was fast
        self.steps = np.zeros(0, dtype=int)
        self._tree = tree
        self._colliders = colliders
        self._last_serial = self._last_old_serial = -1
        self._version = 0
        self._is_following = False
        self._bodies = np.zeros(0, _BODY)
        self._is_fast = np.zeros(0, dtype=bool)
        self._positions = np.zeros((0, 3))
        self._placements = self._previous_placements = np.zeros((0, 3))  # moves between steps
        self._placed_slots = _NO_SLOTS
        self._reported: dict[Node, Vec] = {}
        self._reported_before_step: dict[Node, Vec] = {}

    def report(self, node: Node, motion: Vec) -> None:
        """Records that a node has travelled, along with the bodies under it."""
        earlier = self._reported.get(node)
        self._reported[node] = tuple(map(operator.add, earlier, motion)) if earlier else motion

    def is_new(self, collider: CollisionObject) -> bool:
        return collider.serial > self._last_old_serial

    def is_fast(self, collider: CollisionObject) -> bool:
        return bool(self._is_fast[collider.slot])

    def of(self, collider: CollisionObject) -> Travel:
        return Travel(self.motions[collider.slot], self.steps.item(collider.slot))

    def skip_step(self) -> None:
        self.fast_slots, self._reported = _NO_SLOTS, {}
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
        self._reported_before_step, self._reported = self._reported, {}

    def end_step(self) -> None:
        self._reported = {}  # what was reported during the step is part of the solved motions
        self._add_new_colliders()
        solved_slots, solved = self._read_moves()
        slots = np.concatenate([self._placed_slots, solved_slots])
        squares = np.square(np.abs(self._placements[slots]) + np.abs(solved[slots])) @ _ONES
        self._is_fast = np.zeros(len(solved), dtype=bool)
        self._is_fast[slots] = squares > self._bodies["slow_square"][slots]
        fast = self.fast_slots = self._is_fast.nonzero()[0]
        teleported = _NO_SLOTS
        if len(fast):
            self.motions, self.steps = self._placements + solved, np.ones(len(solved), dtype=int)
            teleported = self._tell_travel_from_teleports(fast, solved[fast])
        self._bodies["was_teleported"] = False
        self._bodies["was_teleported"][teleported] = True

    def _tell_travel_from_teleports(self, fast: Array, solved: Array) -> Array:
        """Corrects the `motions` and `steps` of the fast bodies, and returns the slots of those that teleported."""
        bodies, placed = self._bodies[fast], self._placements[fast]
        is_static = bodies["static_reach"] > 0  # it is placed by the step, as a platform
        is_placed = placed.any(axis=1) & ~is_static
        is_reported, reported = self._reported_motions(bodies["pose_slot"])

        rows = is_placed & is_reported
        self.motions[fast[rows]] = reported[rows] + solved[rows]
        rows = is_static & is_reported
        self.motions[fast[rows]] = reported[rows]
        rows = is_static & ~is_reported
        is_carried = _lengths(solved[rows]) <= bodies["static_reach"][rows]
        self.motions[fast[rows]] = solved[rows] * is_carried[:, None]

        rows = is_placed & ~is_reported
        slots, placed, solved, was_teleported = fast[rows], placed[rows], solved[rows], bodies["was_teleported"][rows]
        previous, lengths = self._previous_placements[slots], _lengths(placed)
        starts_run = was_teleported & (_lengths(placed - previous) <= _STEADY_TOLERANCE * lengths)
        continues_run = ~was_teleported & (lengths <= (1 + _STEADY_TOLERANCE) * _lengths(previous))
        jumps = ~(starts_run | continues_run)
        self.steps[slots[starts_run]] = 2
        self.motions[slots[jumps]], self.steps[slots[jumps]] = solved[jumps], solved[jumps].any(axis=1)
        return slots[jumps]

    def _reported_motions(self, pose_slots: Array) -> tuple[Array, Array]:
        """Returns whether travel was reported for each node or an ancestor of it, and the sum of that travel."""
        tree = self._tree
        reports = {node.pose_slot: motion for node, motion in self._reported_before_step.items() if node in tree}
        is_reported, motions = np.zeros(tree.poses.capacity, dtype=bool), np.zeros((tree.poses.capacity, 3))
        if reports:
            slots = np.array(list(reports))
            is_reported[slots], motions[slots] = True, stacked(reports.values(), 3)
        ancestors = tree.poses.ancestor_rows(pose_slots)
        return np.asarray(is_reported[ancestors].any(axis=1)), motions[ancestors].sum(axis=1)

    def _read_moves(self) -> tuple[Array, Array]:
        """Returns the slots that were written since the last call, and the move of every slot."""
        poses = self._colliders.poses
        moves = np.zeros(self._positions.shape)
        if poses.version == self._version:
            return _NO_SLOTS, moves
        slots = poses.written_after(self._version)
        slots = slots[slots < len(self._positions)]  # a body may have come and gone unseen
        self._version = poses.version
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
            self._bodies = np.concatenate([self._bodies, np.full(missing, np.array((np.inf, 0, 0, False), _BODY))])
        self._positions[slots] = [it.created_at for it in new]
        self._placements[slots] = 0
        self._bodies[slots] = [_new_body(it) for it in new]


def _new_body(collider: CollisionObject) -> tuple[float, float, int, bool]:
    node = collider.node
    static_reach = TELEPORT_METRES * node.scene_units_per_metre if node.kind is BodyKind.STATIC else 0.0
    return (FAST_FRACTION * collider.placed.shape.thickness) ** 2, static_reach, node.pose_slot, False


def _lengths(vectors: Array) -> Array:
    return np.sqrt(np.square(vectors) @ _ONES)
