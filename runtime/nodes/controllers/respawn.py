"""The Respawn node, which brings back a parent that has fallen off the level."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.nodes.controllers.health_lookup import health_of
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import VELOCITY_PROPS, StaticBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag

_METRES_BELOW_THE_LEVEL = 12.0


class Respawn(Node):
    """Returns its parent to the start, or its last Checkpoint, once it has fallen 12 m (1,200 px) below the level."""

    icon = "mdi6.backup-restore"
    signals = ("respawned",)

    on_death = Flag(
        False, "Also brings its parent back, with full health, when that one's Health dies.", incanto=Incanto.NO
    )

    checkpoint: Node | None = None  # the checkpoint that last set the spawn point

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.parent, Spatial):
            yield Diagnostic("warning", "wrong-parent", "A Respawn catches its parent, and this one has no position.")

    def ready(self, game: GameContext) -> None:
        if isinstance(parent := self.parent, Spatial):
            self._start = {name: parent.get(name) for name in ("position", "rotation")}
            self._start_height = float(parent.rigid_pose[:3] @ parent.up)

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
        height_with_margin = (
            float(parent.rigid_pose[:3] @ parent.up) + _METRES_BELOW_THE_LEVEL * parent.scene_units_per_metre
        )
        if height_with_margin < self._start_height and all(
            height_with_margin < np.min(game.physics.bounds_of(ground) @ parent.up)
            for ground in self.tree.of_type(StaticBody)
        ):
            self.respawn()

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
