"""Knockback from a hit, and how it is applied to each type of node."""

from __future__ import annotations

import numpy as np

from diorama.runtime.behaviors.helpers import count_down
from diorama.runtime.behaviors.world_transform import local_from_world, world_position
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import CharacterBody, RigidBody
from diorama.runtime.nodes.protocols import GameContext


class Knockback:
    """A velocity that decays linearly to zero, and an upward hop."""

    def __init__(self, launch: Array, seconds: float, lift: float) -> None:
        self._initial_velocity = launch
        self._duration = self._time_left = seconds
        self._lift = lift
        self._steps = 0
        self._hop_speed = self._hop_height = 0.0  # the simulated hop of a node that gravity does not move
        self.velocity: Array | None = launch

    @property
    def is_over(self) -> bool:
        return self.velocity is None and not self._hop_height

    def take_lift(self) -> float:
        lift, self._lift = self._lift, 0.0
        return lift

    def advance(self, dt: float) -> None:
        """Sets `velocity` to its mean over the next step, so that the distance is exact. The last step's is zero."""
        before, self._time_left = self._time_left, count_down(self._time_left, dt)
        if before:
            self.velocity = self._initial_velocity * (before**2 - self._time_left**2) / (2 * self._duration * dt)
        else:
            is_moving = self.velocity is not None and (self.velocity.any() or not self._steps)
            self.velocity = np.zeros(3) if is_moving else None
        self._steps += 1

    def apply_to(self, node: Spatial, game: GameContext) -> None:
        if controllers := [it for it in node.children if isinstance(it, CharacterController)]:
            controllers[0].knockback_velocity = self.velocity if self._initial_velocity.any() else None
            controllers[0].knockback_lift = self.take_lift()
        elif isinstance(node, RigidBody):
            self._apply_to_rigid_body(node, game)
        elif (velocity := self._velocity_with_hop(node, game)).any():
            if isinstance(node, CharacterBody) and game.physics.velocity_of(node) is not None:
                own_velocity = node.velocity
                node.velocity = tuple(velocity[: node.dimension].tolist())
                node.move_and_slide()
                node.velocity = own_velocity
            else:
                node.position = local_from_world(node, world_position(node) + velocity * game.dt)

    def _apply_to_rigid_body(self, body: RigidBody, game: GameContext) -> None:
        if self.velocity is None:
            return
        current = np.array(in_3d(body.linear_velocity))
        velocity = self.velocity.copy() if self._initial_velocity.any() else current.copy()
        if body.dimension == 3 or (game.physics.gravity[1] and body.gravity_scale):  # after a push, it falls freely
            upright = self._initial_velocity[1] + self.take_lift() * body.up[1] if self._steps == 1 else 0.0
            velocity[1] = upright or current[1]
        body.linear_velocity = tuple(velocity[: body.dimension].tolist())

    def _velocity_with_hop(self, node: Spatial, game: GameContext) -> Array:
        """Returns the velocity including a simulated hop, which lands at the height where it started."""
        up = np.array(node.up)
        before = self._hop_height
        if (gravity := -float(game.physics.gravity @ up)) > 0:
            self._hop_speed = (self.take_lift() or self._hop_speed) - gravity * game.dt
            self._hop_height = max(before + self._hop_speed * game.dt, 0.0)
        return up * (self._hop_height - before) / game.dt + (0.0 if self.velocity is None else self.velocity)

    def inherit_hop(self, earlier: Knockback) -> None:
        """Continues an earlier knockback's hop, which would otherwise leave the node in the air."""
        self._hop_speed, self._hop_height = earlier._hop_speed, earlier._hop_height
