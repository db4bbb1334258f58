"""Runs the engine for one step of the free bodies, in substeps if joints need them, and reads their poses back."""

import math

import numpy as np

from runtime.geometry.poses import Poses, compose, invert
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Kind
from runtime.physics.colliders import Colliders
from runtime.physics.continuous import EXACT_SHARE, SAFE_SHARE, is_perfect, shortfall
from runtime.physics.joints import Joints
from runtime.physics.queries import Collider


class FreeBodies:
    """The dynamic colliders as arrays. It is good until the colliders' revision changes."""

    def __init__(self, colliders: Colliders) -> None:
        self.revision = colliders.revision
        self._colliders = colliders
        self._all = list(colliders.by_kind[Kind.DYNAMIC])
        self._rows = {collider: row for row, collider in enumerate(self._all)}
        self._bodies = [collider.body for collider in self._all]
        self._wire_slots = np.array([collider.slot for collider in self._all], dtype=int)
        self._node_slots = np.array([collider.node.slot for collider in self._all], dtype=int)
        self._safe_motions = SAFE_SHARE * np.array([collider.placed.shape.thickness for collider in self._all])
        if any(map(is_perfect, colliders.by_node)):
            self._safe_motions *= EXACT_SHARE
        frames = np.array([collider.placed.frame for collider in self._all]).reshape(-1, 7)
        self._shifted = np.flatnonzero(np.abs(frames[:, :6]).sum(axis=1))
        self._back_to_node = invert(frames[self._shifted])

    def solve(self, joints: Joints, dt: float, tree_poses: Poses) -> None:
        if not self._all:
            return
        engine, substeps = self._colliders.engine, joints.substeps
        poses, dt = self._colliders.poses.local(self._wire_slots), dt / substeps
        for _ in range(substeps):
            joints.run_motors(dt)
            if engine.moves_first:
                self._hold_back(poses, engine.linear_velocities(self._bodies) * dt, poses)
            engine.step(dt)
            starts, poses = poses, engine.poses(self._bodies)
            if not engine.moves_first:
                self._hold_back(starts, poses[:, :3] - starts[:, :3], poses)
        self._colliders.poses.place(self._wire_slots, poses)
        if len(self._shifted):
            poses[self._shifted] = compose(poses[self._shifted], self._back_to_node)
        tree_poses.place(self._node_slots, poses)

    def _hold_back(self, starts: Array, motions: Array, poses: Array) -> None:
        """Shifts fast bodies, which are at `poses`, so that their motion ends at whatever it meets."""
        engine = self._colliders.engine

        def motion_of(collider: Collider) -> Array:
            return motions[self._rows[collider]] if collider in self._rows else np.zeros(3)

        for row in np.flatnonzero(np.einsum("ij,ij->i", motions, motions) > self._safe_motions**2).tolist():
            start = np.concatenate([starts[row, :3], poses[row, 3:]])
            shift = shortfall(self._colliders, self._all[row], start, motion_of)
            if shift is not None:
                kept = self._give_back(self._all[row], shift)
                poses[row, :3] += shift + motions[row] * (1 - kept) * engine.moves_first
                engine.set_pose(self._bodies[row], poses[row].tolist())

    def _give_back(self, collider: Collider, shift: Array) -> float:
        """Takes away the speed of a fall that it did not make, or each bounce would be higher. Gives the share left."""
        engine = self._colliders.engine
        fall = -float(engine.gravity @ shift) * collider.node.get("gravityScale")
        if fall <= 0:
            return 1.0
        linear, angular = engine.velocity(collider.body)
        kept = math.sqrt(max(1 - 2 * fall / max(float(linear @ linear), 1e-9), 0))
        engine.set_velocity(collider.body, linear * kept, angular)
        return kept
