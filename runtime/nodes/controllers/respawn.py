"""The Respawn node, which brings back a parent that has fallen off the level."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.nodes.controllers.health_lookup import health_of
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Spatial
from diorama.runtime.nodes.physics.bodies import VELOCITY_PROPS, StaticBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Number, with_unit
from diorama.runtime.scene.fields.text import Choice

_METRES_BELOW_THE_LEVEL = 12.0
_GUIDE_METRES = 10.0


class Respawn(Node):
    """Returns its parent to the start, or its last Checkpoint, once it has fallen off the level."""

    icon = "mdi6.backup-restore"
    signals = ("respawned",)

    initial_editor_props: ClassVar = {"below": "level"}

    below = Choice(
        "staticBodies",
        ["level", "height", "staticBodies"],
        "What it must fall below: 12 m (1,200 px) under the level as that began, a height, or 12 m under every static "
        "body as it is now, which never catches the rider of a falling platform.",
        incanto=Incanto.NO,
    )
    height = Number(
        -_METRES_BELOW_THE_LEVEL,
        "The y in the scene at which it has fallen. In 2D, the default is 1,200 px.",
        unit="m",
        step=0.05,
        when=lambda it: it.below == "height",
        incanto=Incanto.NO,
    )
    on_death = Flag(
        False, "Also brings its parent back, with full health, when that one's Health dies.", incanto=Incanto.NO
    )

    checkpoint: Node | None = None  # the checkpoint that last set the spawn point

    def get(self, name: str) -> Any:
        if name == "height" and name not in self.values and self.tree.dimension == 2:
            return _METRES_BELOW_THE_LEVEL * Node2D.scene_units_per_metre
        return super().get(name)

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        return with_unit(Respawn.height, "px", 2) if field.name == "height" and self.tree.dimension == 2 else field

    def guide(self) -> Array | None:
        if self.below != "height" or not isinstance(parent := self.parent, Spatial):
            return None
        x, _, z = start = parent.rigid_pose[:3]
        centre, reach = np.array([x, self.height, z]), _GUIDE_METRES * parent.scene_units_per_metre
        across = np.eye(3)[[0, 2] if parent.dimension == 3 else [0]] * reach
        return np.array([[start, centre], *([centre - it, centre + it] for it in across)])

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.parent, Spatial):
            yield Diagnostic("warning", "wrong-parent", "A Respawn catches its parent, and this one has no position.")
        elif self.below == "height" and self._has_fallen_below_height(self.parent):
            message = "Its parent starts below its height, so it would respawn on every step."
            yield Diagnostic("warning", "starts-fallen", message)

    def ready(self, game: GameContext) -> None:
        if isinstance(parent := self.parent, Spatial):
            self._start = {name: parent.get(name) for name in ("position", "rotation")}
            self._start_height = float(parent.rigid_pose[:3] @ parent.up)
            self._first_bottoms: dict[StaticBody, float] = {}
            if self.below == "level":
                self._level_bottom(game, parent)

    def set_spawn_point(self, point: Array, checkpoint: Node) -> None:
        """Sets the spawn point, given in world space."""
        if isinstance(parent := self.parent, Spatial):
            self.checkpoint = checkpoint
            self._start_height = float(point @ parent.up)
            if parent.parent:
                point = compose(invert(self.tree.poses.rigid[parent.parent.pose_slot]), np.array([*point, *IDENTITY]))
            self._start["position"] = tuple(point[: parent.dimension].tolist())

    def update(self, game: GameContext) -> None:
        if not isinstance(parent := self.parent, Spatial):
            return
        if self.on_death and (health := health_of(parent)) and health.is_dead:
            health.revive_full()
            self.respawn()
        if self._has_fallen(game, parent):
            self.respawn()

    def _has_fallen(self, game: GameContext, parent: Spatial) -> bool:
        if self.below == "height":
            return self._has_fallen_below_height(parent)
        height = float(parent.rigid_pose[:3] @ parent.up) + _METRES_BELOW_THE_LEVEL * parent.scene_units_per_metre
        if height >= self._start_height:
            return False
        if self.below == "level":
            return height < self._level_bottom(game, parent)
        return all(height < _bottom_of(game, it, parent) for it in self.tree.of_type(StaticBody))

    def _level_bottom(self, game: GameContext, parent: Spatial) -> float:
        """Each static body counts where it was first seen, so a platform that falls does not take the limit along."""
        seen = self._first_bottoms
        bodies = self.tree.of_type(StaticBody)
        self._first_bottoms = {it: seen[it] if it in seen else _bottom_of(game, it, parent) for it in bodies}
        return min(self._first_bottoms.values(), default=math.inf)

    def _has_fallen_below_height(self, parent: Spatial) -> bool:
        return bool((parent.rigid_pose[1] - self.height) * parent.up[1] < 0)

    @handler("respawn")
    def respawn(self) -> None:
        """Puts the parent back at its starting point, at rest."""
        if not isinstance(parent := self.parent, Spatial):
            return
        for name, value in self._start.items():
            parent.set(name, value)
        for name in (*VELOCITY_PROPS, "velocity"):
            if name in parent.fields:
                parent.set(name, parent.fields[name].default)
        self.tree.poses.reset_interpolation(parent.pose_slot)
        self.emit("respawned")


def _bottom_of(game: GameContext, body: StaticBody, parent: Spatial) -> float:
    return float(np.min(game.physics.bounds_of(body) @ parent.up))
