"""Counts the whole turns of hinges, which the rotations of their bodies don't show."""

import numpy as np

from diorama.runtime.geometry.poses import PoseTable
from diorama.runtime.nodes.physics.joints import Joint, twist_degrees


class HingeTurnCounter:
    """Follows the angles of some hinges from step to step. A hinge must turn by less than 180° in each."""

    def __init__(self, hinges: list[Joint]) -> None:
        self._hinges = hinges
        self._slots = np.array([[body.pose_slot for body in it.bodies or ()] for it in hinges])
        self._axes = np.array([it.local_axis for it in hinges])
        self._angles = np.array([it.angle for it in hinges])

    def update(self, poses: PoseTable) -> None:
        if not self._hinges:
            return
        turns = poses.rigid[self._slots, 3:]
        change = twist_degrees(turns[:, 0], turns[:, 1], self._axes) - self._angles
        self._angles += (change + 180) % 360 - 180
        for hinge, angle in zip(self._hinges, self._angles.tolist(), strict=True):
            hinge.counted_angle = angle
