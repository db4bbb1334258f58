"""Behaviours that move a camera. They run after physics, so that the camera is never a step behind."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, Offset, node_link
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.world_transform import heading_of, set_world_transform, world_position
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.cameras import Camera2D, Camera3D
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Text


def _smoothing_field(default: float) -> Number:
    help = "The share of the way that is still left after each step. 0 is rigid, and 0.9 is lazy."
    return Number(default, help, minimum=0, maximum=0.999, step=0.002)


class _CameraBehavior(Behavior):
    category = "Cameras"

    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.node, Spatial):
            yield behavior_warning(
                "nothing-to-move", f"{type(self).__name__} goes on a camera, or on a node that carries one."
            )
        elif self.enabled and (camera := self.node.tree.camera) and self.node in camera.self_and_ancestors():
            for it in self.node.tree.of_type(CharacterController3D):
                if it.enabled and it.camera != "none":
                    yield behavior_warning(
                        "camera-fight", f"{it.path} moves this camera too. Set its 'camera' to none."
                    )

    def ready(self, game: GameContext) -> None:
        self._game = game
        if self.enabled:
            self.snap()

    def update(self, game: GameContext) -> None:
        if game.is_time_running:
            self.follow(game, smoothed=True)

    @handler("snap")
    def snap(self) -> None:
        """Moves the camera to its target position without smoothing, for example after a teleport."""
        self.follow(self._game, smoothed=False)
        self.node.tree.poses.reset_interpolation(self.node.pose_slot)

    def follow(self, game: GameContext, smoothed: bool) -> None:
        raise NotImplementedError

    def _ease_to(self, point: Array, lag: float) -> None:
        set_world_transform(self.node, point + (world_position(self.node) - point) * lag)


class FollowCamera(_CameraBehavior, incanto=Incanto.UNKNOWN):
    """Keeps a camera at one offset from a node, whichever way that turns. A Camera3D's lookAt aims it."""

    target = node_link("Whom it follows.")
    offset = Offset((0.0, 1.0, 8.0), "Where it stays, from the target, along the world's axes.")
    smoothing = _smoothing_field(0.85)
    dead_zone = Length(0.0, "How far the target can stray before the camera moves.")

    def follow(self, game: GameContext, smoothed: bool) -> None:
        if target := self.find(self.target):
            wanted = world_position(target) + in_3d(self.offset)
            slack = world_position(self.node) - wanted
            dead_zone = self.dead_zone if smoothed else 0.0
            wanted += normalized(slack) * min(float(np.linalg.norm(slack)), dead_zone)
            self._ease_to(wanted, self.smoothing if smoothed else 0.0)


class ChaseCamera(_CameraBehavior):
    """Keeps a camera behind something that turns, such as a car. A Camera3D's lookAt aims it."""

    readable = ("heading",)

    target = node_link("Whom it follows.")
    back = Length(8.0, "How far behind.")
    up = Length(3.0, "How far above.", when=lambda it: it.node.tree.dimension == 3)
    smoothing = _smoothing_field(0.85)

    heading = 0.0

    def follow(self, game: GameContext, smoothed: bool) -> None:
        if target := self.find(self.target):
            wanted = heading_of(target)
            lag = self.smoothing if smoothed else 0.0
            self.heading = wanted + math.remainder(self.heading - wanted, math.tau) * lag
            sin, cos = math.sin(self.heading) * self.back, math.cos(self.heading) * self.back
            offset = (-sin, self.up, -cos) if game.tree.dimension == 3 else (-cos, -sin, 0)
            self._ease_to(world_position(target) + offset, lag)


class GroupCamera(_CameraBehavior):
    """Keeps all of a group in view, and backs away as they spread."""

    readable = ("zoom", "centre")

    targets = Text("player", "The group that it frames.")
    offset = Offset((0.0, 12.0, 14.0), "Where it is from their centre, at a zoom of 1.", when=lambda it: it.is_3d)
    min_zoom = Number(1.0, "How far in it may come.", positive=True, zero_in_code=True)
    max_zoom = Number(2.5, "How far out it may go.", positive=True, zero_in_code=True)
    padding = Number(0.25, "The share of the view that is kept clear.", minimum=0, maximum=0.9, step=0.005)
    smoothing = Number(0.15, "The share of the way that it goes each step. 0 snaps.", minimum=0, maximum=1, step=0.005)
    look_at_group = Flag(True, "Keeps aiming at their centre.", when=lambda it: it.is_3d)

    zoom = 1.0
    centre = np.zeros(3)

    @property
    def is_3d(self) -> bool:
        return self.node.tree.dimension == 3

    def follow(self, game: GameContext, smoothed: bool) -> None:
        if not (members := game.tree.in_group(self.targets)):
            return
        points = np.array([world_position(member) for member in members])
        lag = 1 - self.smoothing if smoothed and self.smoothing else 0.0
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        zoom = min(max(self._zoom_for(points - centre, game.input.pointer.view), self.min_zoom), self.max_zoom)
        self.centre = centre + (self.centre - centre) * lag
        self.zoom = zoom + (self.zoom - zoom) * lag
        if self.is_3d:
            turn = rotations.looking_along(-np.array(self.offset)) if self.look_at_group else None
            set_world_transform(self.node, self.centre + np.multiply(self.offset, self.zoom), turn)
        else:
            set_world_transform(self.node, self.centre)
            if isinstance(self.node, Camera2D):
                self.node.zoom = 1 / self.zoom

    def _zoom_for(self, spread: Array, size: tuple[float, float]) -> float:
        shape = np.array([size[0] / size[1], 1]) * (1 - self.padding)
        if not self.is_3d:
            height = (self.node.fit_height if isinstance(self.node, Camera2D) else 0) or size[1]
            return float((np.abs(spread[:, :2]) / (shape * height / 2)).max())
        in_view_space = spread @ rotations.to_matrix(rotations.looking_along(-np.array(self.offset)))
        slopes = shape * math.tan(math.radians(self.node.fov if isinstance(self.node, Camera3D) else 60) / 2)
        distance_needed = float((in_view_space[:, 2:] + np.abs(in_view_space[:, :2]) / slopes).max())
        return distance_needed / max(math.hypot(*self.offset), 1e-6)
