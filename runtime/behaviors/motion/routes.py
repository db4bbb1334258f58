"""The base class of behaviours that hold a route or a destination, which may be relative to the node that they move."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from diorama.runtime.behaviors.motion.base import MovementBehavior
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import IDENTITY, Array, in_3d
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag

_ORIGIN = np.array([0.0, 0.0, 0.0, *IDENTITY])


def relative_field(help: str) -> Flag:
    return Flag(False, help, incanto=Incanto.NO)


class RouteBehavior(MovementBehavior):
    relative: Flag

    _start_pose: Array | None = None

    def ready(self, game: GameContext) -> None:
        self.route_origin()

    def body_pose(self) -> Array:
        """Returns the moved node's present pose, in the space of its parent."""
        return body.tree.poses.local(body.pose_slot) if (body := self.body) else _ORIGIN

    def route_origin(self) -> Array:
        """Returns the pose that the points are measured from, in the space of the moved node's parent.

        For a relative route it is the moved node's own pose, which a game reads once, as the node starts.
        """
        if self._start_pose is not None:
            return self._start_pose if self.relative else _ORIGIN
        pose = self.body_pose()
        if self.node.tree.physics:
            self._start_pose = pose
        return pose if self.relative else _ORIGIN

    def in_parent_space(self, points: Sequence[Sequence[float]] | Array) -> Array:
        """Converts points as they are stored to the space of the moved node's `position`, with three components."""
        stored = np.reshape([in_3d(list(it)) for it in points], (-1, 3)).astype(float)
        if not self.relative:
            return stored
        origin = self.route_origin()
        return origin[:3] + rotations.rotate(origin[3:], stored)
