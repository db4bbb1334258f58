"""The Chase, Wander and ZombieAI behaviours, which choose their own destinations."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, node_link, seconds_field
from diorama.runtime.behaviors.helpers import count_down
from diorama.runtime.behaviors.line_of_sight import has_line_of_sight
from diorama.runtime.behaviors.motion.base import SteeringBehavior
from diorama.runtime.behaviors.rules.health import living_in_group
from diorama.runtime.behaviors.world_transform import circle_guide, nearest_node, up_vector, world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.text import Text

_EYE_HEIGHT_METRES = 0.5


class Chase(SteeringBehavior):
    """Goes for another node, straight or round what is in the way, and stops just short of it."""

    readable = ("chasing",)

    target = node_link("Whom it chases.")
    speed = Length(3.0, "How fast it goes.", "/s", required=True)
    stop_range = Length(0.0, "How close it comes.")
    lose_range = Length(0.0, "It waits while the target is farther than this. 0 is no limit.")
    require_sight = Flag(False, "It waits while a static body is in between.")
    blocked_by = BlockingLayers("its sight", when=lambda it: it.require_sight)

    chasing: Node | None = None

    def apply(self, name: str) -> None:
        if not self.enabled:
            self.chasing = None

    def guide(self) -> Array | None:
        radii = [it for it in (self.stop_range, self.lose_range) if it]
        return (
            np.concatenate([circle_guide(self.node, world_position(self.node), it) for it in radii]) if radii else None
        )

    def move(self, game: GameContext, body: Spatial) -> None:
        target = self.find(self.target)
        self.chasing = target if target and self._detects(game, body, target) else None
        if self.chasing:
            self.step_toward(game, body, self.chasing, self.speed, self.stop_range)
        else:
            self.move_by(game, body, np.zeros(3))

    def _detects(self, game: GameContext, body: Spatial, target: Node) -> bool:
        if self.lose_range and math.dist(world_position(body), world_position(target)) > self.lose_range:
            return False
        if not self.require_sight:
            return True
        lift = up_vector(body) * (_EYE_HEIGHT_METRES if body.dimension == 3 else 0.0)
        return has_line_of_sight(
            game, body, target, self.blocked_by, world_position(body) + lift, world_position(target) + lift
        )


class Wander(SteeringBehavior, incanto=Incanto.UNKNOWN):
    """Strolls from one random spot to the next, around where it started."""

    radius = Length(4.0, "How far from its start it goes.")
    speed = Length(1.2, "How fast it strolls.", "/s")
    pause_seconds = seconds_field(1.0, "About how long it rests at each spot.")

    _home: Array | None = None
    _goal: Array | None = None
    _pause_left = 0.0
    _give_up_in = 0.0  # seconds until it gives up on a goal, which may be behind a wall

    def guide(self) -> Array:
        return circle_guide(self.node, world_position(self.node) if self._home is None else self._home, self.radius)

    def move(self, game: GameContext, body: Spatial) -> None:
        if self._home is None:
            self._home = world_position(body)
        if self._pause_left:
            self._pause_left = count_down(self._pause_left, game.dt)
            self.move_by(game, body, np.zeros(3))
            return
        if self._goal is None:
            angle = game.random.uniform(0, math.tau)
            reach = self.radius * math.sqrt(game.random.random())
            offset = np.zeros(3)
            offset[[0, body.tree.dimension - 1]] = math.cos(angle) * reach, math.sin(angle) * reach
            self._goal = self._home + offset
            self._give_up_in = 1 + 1.5 * math.dist(self._goal, world_position(body)) / max(self.speed, 1e-6)
        self._give_up_in -= game.dt
        if self.step_toward(game, body, self._goal, self.speed) or self._give_up_in < 0:
            self._goal = None
            self._pause_left = self.pause_seconds * game.random.uniform(0.5, 1.5)


class ZombieAI(Wander, incanto=Incanto.UNKNOWN):
    """Wanders until one of a group comes near, and then charges at it."""

    signals = ("aggro", "calmed")
    readable = ("chasing",)

    target_group = Text("player", "Whom it goes for.")
    aggro_range = Length(6.0, "How near they must come.")
    lose_range = Length(10.0, "How far they must get for it to give up.")
    chase_speed = Length(3.0, "How fast it charges.", "/s")
    stop_range = Length(1.0, "How close it comes.")

    chasing: Node | None = None

    def guide(self) -> Array:
        rings = [circle_guide(self.node, world_position(self.node), it) for it in (self.aggro_range, self.lose_range)]
        return np.concatenate([super().guide(), *rings])

    def move(self, game: GameContext, body: Spatial) -> None:
        reach = max(self.lose_range, self.aggro_range) if self.chasing else self.aggro_range
        previous = self.chasing
        self.chasing = nearest_node(living_in_group(self.node, self.target_group), world_position(body), reach)
        if self.chasing and not previous:
            self.emit("aggro", self.chasing)
        elif previous and not self.chasing:
            self.emit("calmed")
        if self.chasing:
            self.step_toward(game, body, self.chasing, self.chase_speed, self.stop_range)
        else:
            super().move(game, body)
