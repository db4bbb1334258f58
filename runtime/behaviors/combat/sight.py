"""The Sight behaviour, which detects targets in a vision cone."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, node_link, seconds_field
from diorama.runtime.behaviors.line_of_sight import has_line_of_sight
from diorama.runtime.behaviors.rules.health import living_in_group
from diorama.runtime.behaviors.world_transform import heading_of, heading_toward, up_vector, world_position
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Text

_ARC_POINTS = 33


def _is_3d(sight: Sight) -> bool:
    return sight.node.tree.dimension == 3


class Sight(Behavior):
    """Watches for a group in a cone. It says once when it has spotted one, and once when it has lost them all."""

    category = "Combat"
    signals = ("spotted", "lost")
    readable = ("target", "suspicion")

    range = Length(12.0, "How far it sees.")
    cone_deg = Number(70.0, "How wide. 360 is all round.", unit="°", minimum=0, maximum=360, step=0.5)
    target_group = Text("player", "Whom it looks for.")
    facing_path = node_link("The node whose facing it takes. Without one, it is its own.", "../Skin")
    eye_height = Number(0.6, "Where it looks from.", unit="m", when=_is_3d)
    chest_height = Number(0.3, "Where on the target it looks.", unit="m", when=_is_3d)
    fill_seconds = seconds_field(0.0, "How long it takes to be sure, and to forget.")
    los = Flag(True, "Whether static bodies block it.")
    blocked_by = BlockingLayers("its sight", when=lambda it: it.los)

    target: Node | None = None
    suspicion = 0.0
    _spotted: Node | None = None

    def ready(self, game: GameContext) -> None:
        self._game = game

    def sees(self, node: Node) -> bool:
        here, there = world_position(self.node), world_position(node)
        bearing = heading_toward(self.node, there - here)
        angle = 0.0 if bearing is None else abs(math.remainder(bearing - self._heading, math.tau))
        if math.dist(here, there) > self.range or math.degrees(angle) > self.cone_deg / 2:
            return False
        if not self.los:
            return True
        up = up_vector(node) if _is_3d(self) else np.zeros(3)
        return has_line_of_sight(
            self._game, self.node, node, self.blocked_by, here + up * self.eye_height, there + up * self.chest_height
        )

    def seen(self) -> list[Node]:
        """Returns the visible targets, nearest first."""
        found = filter(self.sees, living_in_group(self.node, self.target_group))
        return sorted(found, key=lambda it: math.dist(world_position(it), world_position(self.node)))

    def fixed_update(self, game: GameContext) -> None:
        self.target = next(iter(self.seen()), None)
        change = game.dt / self.fill_seconds + 1e-9 if self.fill_seconds else 1.0
        self.suspicion = min(max(self.suspicion + (change if self.target else -change), 0.0), 1.0)
        if self.suspicion == 1 and not self._spotted:
            self._spotted = self.target
            self.emit("spotted", self.target)
        elif not self.suspicion and (gone := self._spotted):
            self._spotted = None
            self.emit("lost", gone)

    def guide(self) -> Array:
        angles = self._heading + np.linspace(-0.5, 0.5, _ARC_POINTS) * math.radians(self.cone_deg)
        axes = np.eye(3)[[2, 0] if _is_3d(self) else [0, 1]]
        eye_height = self.eye_height if _is_3d(self) else 0.0
        eye = world_position(self.node) + up_vector(self.node) * eye_height
        rim = eye + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes * self.range
        return wireframes.loop(rim if self.cone_deg >= 360 else np.vstack([eye, rim]))

    @property
    def _heading(self) -> float:
        facing = self.find(self.facing_path) or self.node
        return heading_of(facing) + (math.pi if facing.values.get("flipX") else 0.0)
