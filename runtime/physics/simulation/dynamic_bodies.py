"""Steps the dynamic bodies in the backend, in substeps if joints need them, and reads their poses back."""

import math
from collections.abc import Callable

import numpy as np

from diorama.runtime.geometry.poses import PoseTable, compose, invert
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.continuous_collision import (
    EXACT_BOUNCE_FRACTION,
    SAFE_MOTION_FRACTION,
    need_exact_bounces,
    relative_motion_bounds,
)
from diorama.runtime.physics.simulation.impacts import ImpactSearch, MovingBodies
from diorama.runtime.physics.simulation.solver_iterations import IterationBudget
from diorama.runtime.physics.simulation.thin_bodies import ThinBodies
from diorama.runtime.physics.sync.body_registry import MAX_METRES_PER_SECOND, BodyRegistry
from diorama.runtime.physics.sync.joint_registry import JointRegistry

_ONES = np.ones(3)
_FEW_FAST_BODIES = 24
_RUNAWAY_METRES_PER_SECOND = 2 * MAX_METRES_PER_SECOND

KinematicMotions = dict[CollisionObject, tuple[Array, Array]]  # where each starts a step, and how far it moves


class DynamicBodies:
    """The dynamic bodies as arrays, which stay valid until the registry's revision changes."""

    def __init__(self, colliders: BodyRegistry, budget: IterationBudget) -> None:
        self.revision = colliders.revision
        self._colliders = colliders
        self._budget = budget
        self._all = list(colliders.by_kind[BodyKind.DYNAMIC])
        self._members = set(self._all)
        self._bodies = [collider.body for collider in self._all]
        self._wireframe_slots = np.array([collider.slot for collider in self._all], dtype=int)
        self._node_slots = np.array([collider.node.pose_slot for collider in self._all], dtype=int)
        self._safe_motions = SAFE_MOTION_FRACTION * np.array(
            [collider.placed.shape.thickness for collider in self._all]
        )
        self._radii = np.array([collider.placed.shape.bounding_radius for collider in self._all])
        if need_exact_bounces(colliders.backend, colliders.by_node.values()):
            self._safe_motions *= EXACT_BOUNCE_FRACTION
        self._thin_bodies = ThinBodies(colliders, self._all)
        self._safe_squares = self._safe_motions**2
        self._least_safe_square = self._safe_squares.min(initial=math.inf)
        frames = np.array([collider.placed.frame for collider in self._all]).reshape(-1, 7)
        self._offset_rows = np.flatnonzero(np.abs(frames[:, :6]).sum(axis=1))
        self._shape_to_node = invert(frames[self._offset_rows])

    def solve(
        self,
        joints: JointRegistry,
        dt: float,
        tree_poses: PoseTable,
        kinematic: KinematicMotions,
        between_substeps: Callable[[], None],
    ) -> None:
        if not self._all:
            return
        backend = self._colliders.backend
        substeps = joints.substeps
        dt = dt / substeps
        if substeps > 1:
            kinematic = {}  # the backends don't have them at their true poses in between steps
        iterations = self._budget.iterations(len(self._all), substeps, has_joints=len(joints) > 0)
        poses = self._colliders.poses.local(self._wireframe_slots)
        poses_before = poses.copy()
        for substep in range(substeps):
            if substep:
                between_substeps()
            joints.run_motors(dt)
            if backend.moves_before_contacts:
                self._clamp_fast_motions(poses, backend.linear_velocities(self._bodies) * dt, poses, dt, kinematic)
            backend.smooth_seams(self._bodies, poses, dt)
            backend.step(dt, iterations)
            starts = poses
            poses = backend.poses(self._bodies)
            if not backend.moves_before_contacts:
                self._clamp_fast_motions(starts, poses[:, :3] - starts[:, :3], poses, dt, kinematic)
                self._thin_bodies.keep_out_of_meshes(starts, poses)
        self._budget.record_step(poses_before, poses)
        self._colliders.poses.place_in_world(self._wireframe_slots, poses)
        if len(self._offset_rows):
            poses[self._offset_rows] = compose(poses[self._offset_rows], self._shape_to_node)
        tree_poses.place_in_world(self._node_slots, poses)

    def _clamp_fast_motions(
        self, starts: Array, motions: Array, poses: Array, dt: float, kinematic: KinematicMotions
    ) -> None:
        """Moves fast bodies, which are at `poses`, so that their motion ends at the first obstacle."""
        backend = self._colliders.backend
        squares = np.square(motions) @ _ONES
        is_fast = squares > self._safe_squares
        if kinematic:
            is_fast |= self._in_way_of_platforms(starts[:, :3], motions, kinematic)
        (fast,) = is_fast.nonzero()
        if not len(fast):
            return
        is_runaway = squares[fast] > (_RUNAWAY_METRES_PER_SECOND * dt * self._all[0].node.scene_units_per_metre) ** 2
        for row in fast[is_runaway].tolist():
            self._stop(row, starts, motions, poses)
        fast = fast[~is_runaway]
        if len(fast) > _FEW_FAST_BODIES:
            fast = fast[self._may_collide(fast, starts[:, :3], motions)]
        if not len(fast):
            return
        moving = self._moving_bodies(starts, motions, poses, is_fast, kinematic)
        for row in ImpactSearch(self._colliders, moving).run(fast.tolist()):
            shift = moving.origins[row] + moving.motions[row] - starts[row, :3] - motions[row]
            kept = self._remove_fall_energy(self._all[row], shift)
            if backend.moves_before_contacts:
                shift = shift + motions[row] * (1 - kept)
            poses[row, :3] += shift
            backend.set_pose(self._bodies[row], poses[row].tolist())

    def _moving_bodies(
        self, starts: Array, motions: Array, poses: Array, is_fast: Array, kinematic: KinematicMotions
    ) -> MovingBodies:
        """Returns the dynamic bodies in their own rows, followed by the kinematic ones."""
        others = list(kinematic)
        paths = np.array(list(kinematic.values())).reshape(-1, 2, 3)
        held = self._colliders.backend.poses([it.body for it in others]) if others else np.zeros((0, 7))
        return MovingBodies(
            colliders=self._all + others,
            members=self._members.union(others) if others else self._members,
            origins=np.concatenate([starts[:, :3], paths[:, 0]]),
            motions=np.concatenate([motions, paths[:, 1]]),
            poses=np.concatenate([poses, held]),
            radii=np.concatenate([self._radii, [it.placed.shape.bounding_radius for it in others]]),
            safe_motions=self._safe_motions,
            is_fast=np.concatenate([is_fast, np.zeros(len(others), dtype=bool)]),
        )

    def _in_way_of_platforms(self, starts: Array, motions: Array, kinematic: KinematicMotions) -> Array:
        """Returns which bodies a moving static body could pass through. Characters sweep their own way."""
        found = np.zeros(len(starts), dtype=bool)
        for collider, (start, motion) in kinematic.items():
            if collider.node.kind is BodyKind.STATIC and motion @ motion > self._least_safe_square:
                reach = self._radii + collider.placed.shape.bounding_radius + math.hypot(*motion)
                is_near = np.square(starts - start) @ _ONES < reach**2
                found |= is_near & (np.square(motions - motion) @ _ONES > self._safe_squares)
        return found

    def _stop(self, row: int, starts: Array, motions: Array, poses: Array) -> None:
        """Stops a body where it began the step, before its speed or position overflows."""
        backend = self._colliders.backend
        poses[row], motions[row] = starts[row], 0
        backend.set_pose(self._bodies[row], poses[row].tolist())
        backend.set_velocity(self._bodies[row], np.zeros(3), np.zeros(3))

    def _may_collide(self, fast: Array, starts: Array, motions: Array) -> Array:
        """Returns which fast bodies may hit something, so that many bodies falling together need no sweep each."""
        backend = self._colliders.backend
        ends = starts + motions
        lows, highs = np.minimum(starts, ends) - self._radii[:, None], np.maximum(starts, ends) + self._radii[:, None]
        around = backend.query_aabb(lows[fast].min(axis=0).tolist(), highs[fast].max(axis=0).tolist())
        fixed = set(around).difference(self._bodies)
        if len(fixed) > len(fast):
            return np.ones(len(fast), dtype=bool)
        boxes = np.array([backend.bounds(body) for body in fixed]).reshape(-1, 2, 3)
        near_fixed = ((lows[fast, None] <= boxes[:, 1]) & (highs[fast, None] >= boxes[:, 0])).all(axis=2).any(axis=1)
        return near_fixed | (relative_motion_bounds(lows, highs, motions)[fast] > self._safe_motions[fast])

    def _remove_fall_energy(self, collider: CollisionObject, shift: Array) -> float:
        """Removes the speed gained in the part of a fall that was cut short, and returns the fraction that is left.

        Without this, each bounce would be higher than the last.
        """
        backend = self._colliders.backend
        fall = -float(backend.gravity @ shift) * collider.node.get("gravityScale")
        if fall <= 0:
            return 1.0
        linear, angular = backend.velocity(collider.body)
        kept = math.sqrt(max(1 - 2 * fall / max(float(linear @ linear), 1e-9), 0))
        backend.set_velocity(collider.body, linear * kept, angular)
        return kept
