"""The Billboard3D node, which turns to face the camera."""

from __future__ import annotations

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.text import Choice


class Billboard3D(Node3D):
    """Turns its children's +z toward the camera, while the game runs."""

    icon = "mdi6.billboard"
    category = "Effects"
    has_guessed_props = True

    mode = Choice("full", ["full", "y"], "Whether it tilts too, or turns only about the vertical.", closed=False)

    def ready(self, game: GameContext) -> None:
        self.update(game)

    def update(self, game: GameContext) -> None:
        if camera := game.camera:
            position = self.rigid_pose[:3]
            away = position - camera.rigid_pose[:3]
            if self.mode == "y":
                away = away * (1, 0, 1)
            self.tree.poses.place_in_world(
                np.array([self.pose_slot]), np.array([[*position, *rotations.looking_along(away)]])
            )
