"""The camera rig of the 3D character controller: orbiting, following and avoiding walls."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.protocols import GameContext

if TYPE_CHECKING:
    from diorama.runtime.nodes.controllers.character_3d import CharacterController3D

_RADIANS_PER_PIXEL = 0.0028
_STICK_RADIANS_PER_SECOND = 2.6
_WALL_CLEARANCE = 0.3
_BOOM_RETURN_RATE = 6.0


class ViewStyle(NamedTuple):
    distance: float
    pitch: float  # degrees, positive down
    can_orbit: bool


VIEW_STYLES = {
    "free": ViewStyle(distance=4.0, pitch=14.0, can_orbit=True),
    "firstPerson": ViewStyle(distance=0.0, pitch=0.0, can_orbit=True),
    "quarter": ViewStyle(distance=14.0, pitch=35.264, can_orbit=False),
    "side": ViewStyle(distance=10.0, pitch=0.0, can_orbit=False),
}


class CameraRig:
    """Holds the camera on a boom (a spring arm) that pivots at the body's eyes. At zero yaw it points along +z."""

    def __init__(self, controller: CharacterController3D, body: Body) -> None:
        self._controller = controller
        self._body = body
        self._pivot: Array | None = None
        self._current_boom_length = math.inf
        style = VIEW_STYLES[controller.view]
        self.yaw = controller.yaw if style.can_orbit else 0.0
        self.pitch = controller.pitch if style.can_orbit else math.radians(style.pitch)

    def apply_look_input(self, game: GameContext) -> None:
        controller = self._controller
        look = np.multiply(game.input.stick(1), _STICK_RADIANS_PER_SECOND * game.dt)
        if controller.mouse_look:
            look += np.multiply(game.input.pointer.look, _RADIANS_PER_PIXEL)
        self.yaw = math.remainder(self.yaw - look[0], math.tau)
        self.pitch = min(max(self.pitch + float(look[1]), controller.pitch_min), controller.pitch_max)

    def position_camera(self, game: GameContext, camera: Node3D) -> None:
        controller = self._controller
        eyes = self._body.rigid_pose[:3] + np.array([0, controller.eye_height, 0])
        teleported = self._pivot is None or np.linalg.norm(eyes - self._pivot) > 10
        if self._pivot is None or teleported or controller.view == "firstPerson" or not controller.cam_lerp:
            self._pivot = eyes
        else:
            self._pivot = eyes + (self._pivot - eyes) * math.exp(-controller.cam_lerp * game.dt)
        rotation = rotations.from_yaw_pitch(self.yaw, self.pitch)
        axes = rotations.to_matrix(rotation)
        position = self._pivot + axes[:, 2] * self._update_boom_length(game, self._pivot, axes)
        game.tree.poses.place_in_world(np.array([camera.pose_slot]), np.array([[*position, *rotation]]))
        if teleported:
            game.tree.poses.reset_interpolation(camera.pose_slot)

    def _update_boom_length(self, game: GameContext, pivot: Array, axes: Array) -> float:
        """Returns the boom's new length. A wall shortens it at once, and it grows back smoothly."""
        controller = self._controller
        length = controller.boom_length
        if length and controller.camera_collision and controller.turns_camera:
            mask = controller.camera_blocked_by
            like = self._body if mask is None else None
            # A sphere that starts against a wall or ceiling hits at once, so a smaller one is tried next.
            for radius in (_WALL_CLEARANCE, _WALL_CLEARANCE / 4):
                hit = game.physics.cast_sphere(
                    pivot, axes[:, 2], radius, length, self._body, static_only=True, mask=mask, for_body=like
                )
                if hit is None or hit.distance:
                    break
            length = max(hit.distance, 0.05) if hit else length
        self._current_boom_length = length - max(length - self._current_boom_length, 0) * math.exp(
            -_BOOM_RETURN_RATE * game.dt
        )
        return self._current_boom_length
