"""The TargetLock behaviour, which locks on to a target and keeps it while it is in range."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.player.aim import DragAimBehavior
from diorama.runtime.behaviors.player.aim_gesture import AimGesture
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world_transform import (
    circle_guide,
    nearest_node,
    units_per_metre,
    up_vector,
    world_position,
)
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.text import Text

_CONE_HALF_ANGLE = math.radians(50)  # to each side
_DISTANCE_WEIGHT = 0.35  # in a target's score, where the angle has a weight of 1


class TargetLock(DragAimBehavior):
    """A tap locks on to the nearest of a group, and a drag to what it points at. It holds until that is gone or far."""

    signals = ("locked", "lost")
    readable = ("target",)

    target_group = Text("enemy", "What can be locked on to.")
    pick_range = Length(8.0, "How far it can pick.")
    keep_range = Length(11.0, "How far the target can go before it is lost.")

    target: Node | None = None

    def update(self, game: GameContext) -> None:
        super().update(game)
        if self.target and not (self.target in self.node.tree and self._is_within(self.target, self.keep_range)):
            self.release()

    def on_release(self, gesture: AimGesture) -> None:
        if gesture.aiming:
            self.pick(self.heading)
        elif not gesture.cancelling:
            self.pick_nearest()

    def pick(self, heading: Array) -> None:
        """Locks on to the best target in a direction. If there is none, the current lock is kept."""
        axes = 1 - np.abs(up_vector(self.node)) if self.node.tree.dimension == 3 else np.ones(3)  # 3D ignores height
        scores = {}
        for node in self._candidates():
            offset = (world_position(node) - world_position(self.node)) * axes
            if (angle := math.acos(np.clip(normalized(offset) @ normalized(heading), -1, 1))) <= _CONE_HALF_ANGLE:
                scores[node] = (
                    angle / _CONE_HALF_ANGLE + _DISTANCE_WEIGHT * float(np.linalg.norm(offset)) / self.pick_range
                )
        self._lock(min(scores, key=scores.__getitem__, default=None))

    @handler("pickNearest")
    def pick_nearest(self) -> None:
        """Locks on to the nearest target."""
        self._lock(nearest_node(self._candidates(), world_position(self.node)))

    @handler("release")
    def release(self) -> None:
        """Lets go of its target."""
        if self.target:
            self.target = None
            self.emit("lost")

    def guide(self) -> Array:
        return np.concatenate(
            [circle_guide(self.node, world_position(self.node), it) for it in (self.pick_range, self.keep_range)]
        )

    def marks(self) -> Array | None:
        if not self.target or self.target not in self.node.tree:
            return None
        at = world_position(self.target)
        return np.concatenate([circle_guide(self.node, at, size * units_per_metre(self.node)) for size in (0.65, 0.75)])

    def _candidates(self) -> list[Node]:
        others = (it for it in self.node.tree.in_group(self.target_group) if it not in self.node.self_and_ancestors())
        return [it for it in others if self._is_within(it, self.pick_range)]

    def _is_within(self, node: Node, reach: float) -> bool:
        is_dead = (health := Health.find_on_node(node)) and health.is_dead
        return not is_dead and math.dist(world_position(node), world_position(self.node)) < reach

    def _lock(self, node: Node | None) -> None:
        if node and node is not self.target:
            self.target = node
            self.emit("locked", node)
