"""The 3D character controller, which floats a rigid body on a spring and steers it with impulses."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.camera_rig import VIEW_STYLES, CameraRig
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.footfalls import stride_field
from diorama.runtime.nodes.controllers.ground_probe import MIN_WALKABLE_NORMAL_Y, Ground, GroundHit, GroundProbe
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.landscape.water import Water3D
from diorama.runtime.nodes.physics.bodies import BodyKind, PhysicsMaterialBody, RigidBody3D
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers
from diorama.runtime.nodes.physics.results import Footing
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice

_SPRING_RATE = 24.0  # per second; critically damped, so it never overshoots
_SKIN_TURN_RATE = 14.0
_LANDING_MARGIN = 0.03
_MIN_BOUNCE_SPEED = 2.0
_HORIZONTAL = np.array([1.0, 0.0, 1.0])


def _has_camera(controller: CharacterController3D) -> bool:
    return controller.camera != "none"


def _turns_camera(controller: CharacterController3D) -> bool:
    return controller.turns_camera


def _has_boom(controller: CharacterController3D) -> bool:
    return _has_camera(controller) and controller.view != "firstPerson"


class CharacterController3D(CharacterController):
    """Lets the player steer its parent, a RigidBody3D, and drives the current camera."""

    dimension = 3
    body_type = RigidBody3D

    max_speed = Number(4.0, "Its speed with the stick all the way over.", unit="m/s", minimum=0, step=0.02)
    stride_length = stride_field(1.3, "m")
    jump_velocity = Number(
        4.0, "The upward speed that a jump starts with.", unit="m/s", minimum=0, step=0.02, group="Jumping"
    )
    step_height = Number(0.35, "The highest ledge that it walks up.", unit="m", minimum=0)
    float_height = Number(0.005, "How far above the ground the spring holds it.", unit="m", minimum=0, step=0.002)
    platform_carry = Flag(True, "Whether moving ground takes it along.")
    view = Choice(
        "free", list(VIEW_STYLES), "Orbit behind it, its own eyes, from above, or from the side.", group="Camera"
    )
    camera = Choice("auto", ["auto", "none"], "With none, it leaves the camera alone.", closed=False, group="Camera")
    cam_distance = Number(
        4.0,
        "How far back the camera is.",
        unit="m",
        minimum=0,
        step=0.05,
        when=_has_boom,
        group="Camera",
    )
    eye_height = Number(
        0.6, "What the camera looks at, above the body's centre.", unit="m", when=_has_camera, group="Camera"
    )
    cam_lerp = Number(
        14.0, "How fast the camera catches up. 0 is at once.", unit="/s", minimum=0, when=_has_boom, group="Camera"
    )
    camera_collision = Flag(
        True, "Keeps the camera out of walls.", when=lambda it: _has_boom(it) and _turns_camera(it), group="Camera"
    )
    camera_blocked_by = BlockingLayers(
        "the camera", when=lambda it: _has_boom(it) and _turns_camera(it) and it.camera_collision, group="Camera"
    )
    mouse_look = Flag(True, "Whether the mouse turns the camera.", when=_turns_camera, group="Camera")
    yaw = Number(0.0, "The camera's heading.", unit="rad", when=_turns_camera, group="Camera")
    pitch = Number(
        0.0, "The camera's tilt. Once set, it wins over Pitch Start.", unit="rad", when=_turns_camera, group="Camera"
    )
    pitch_start = Number(
        -14.0, "The tilt at the start. Below 0 looks down.", unit="°", step=0.25, when=_turns_camera, group="Camera"
    )
    pitch_min = Number(
        -1.2, "How far up it can look.", unit="rad", minimum=-1.57, maximum=1.57, when=_turns_camera, group="Camera"
    )
    pitch_max = Number(
        1.4, "How far down it can look.", unit="rad", minimum=-1.57, maximum=1.57, when=_turns_camera, group="Camera"
    )

    _rig: CameraRig | None = None
    _last_set_velocity: object = None  # the velocity that it last gave the body
    _grounded = False
    _rising = False  # in a jump or bounce, which the spring must not pull back
    _ground_velocity = np.zeros(3)
    _footing: Footing | None = None  # of the last step
    _is_at_kerb = False
    _steered_velocity = np.zeros(3)  # the horizontal velocity that the last step began with

    @property
    def turns_camera(self) -> bool:
        return self.camera != "none" and VIEW_STYLES[self.view].can_orbit

    @property
    def wants_pointer_lock(self) -> bool:
        return self.enabled and self.mouse_look and self.turns_camera

    @property
    def boom_length(self) -> float:
        return 0.0 if self.view == "firstPerson" else self.cam_distance

    @property
    def _body(self) -> RigidBody3D:
        assert isinstance(self.parent, RigidBody3D)
        return self.parent

    def get(self, name: str) -> Any:
        """Returns a prop. The defaults of the camera props depend on `view`."""
        if self._rig and name in ("yaw", "pitch"):
            return getattr(self._rig, name)
        if name == "pitch" and name not in self.values:
            return -math.radians(self.pitch_start)
        if name in ("camDistance", "pitchStart") and name not in self.values:
            return VIEW_STYLES[self.view].distance if name == "camDistance" else -VIEW_STYLES[self.view].pitch
        return super().get(name)

    def sync_prop(self, name: str) -> None:
        if self._rig and name in ("yaw", "pitch"):
            setattr(self._rig, name, super().get(name))

    def ready(self, game: GameContext) -> None:
        super().ready(game)
        self._rig = CameraRig(self, self._body)
        if self.view == "firstPerson" and self.camera != "none" and (skin := self._skin()):
            skin.visible = False
        self.update(game)

    def take_camera(self, yaw: float) -> None:
        """Takes the camera back from whatever else controlled it, and resets the boom."""
        if self._rig and self.turns_camera:
            self.yaw = yaw
            self._rig = CameraRig(self, self._body)

    def update(self, game: GameContext) -> None:
        if self._rig and self.enabled and self.camera != "none" and isinstance(camera := game.camera, Node3D):
            self._rig.position_camera(game, camera)

    def _move_body(self, game: GameContext) -> None:
        if self._rig and self.enabled and self.turns_camera:
            self._rig.apply_look_input(game)
        if game.physics.velocity_of(self._body) is None:
            return
        velocity = np.array(self._body.linear_velocity)
        is_blocked = self._read_last_step(velocity)
        wanted = self._avoid_steep_slopes(game, self._input_to_world(game, self._input_velocity(game)))
        found = self._find_ground(game, wanted, velocity[1], is_blocked)
        ground = found.highest if found else None
        # On the same ground, the velocity stays what the body has been given. The step then applies any change.
        if ground and not (self._footing and self._footing.ground.node is ground.hit.node and not is_blocked):
            self._ground_velocity = game.physics.velocity_at(ground.hit.node, ground.hit.point)
        platform_velocity = self._ground_velocity * _HORIZONTAL if self.platform_carry else np.zeros(3)
        walk = self._accelerate_toward(velocity * _HORIZONTAL - platform_velocity, wanted, ground is not None, game.dt)
        if self.knockback_velocity is not None:
            walk = self.knockback_velocity * _HORIZONTAL
        if self.view == "side":
            walk[2] = 0
        jumps = self._try_start_jump(game, ground is not None)
        upward_speed = self._vertical_speed(game, ground, velocity[1], walk, jumps)
        self._body.apply_impulse((walk + platform_velocity + (0, upward_speed, 0) - velocity) * self._body.mass)
        self._last_set_velocity = self._body.values["linearVelocity"]
        self._grounded = ground is not None and not self._rising
        self._steered_velocity = walk + platform_velocity
        # A body that a wall holds back does not have the ground's velocity, so it must not lose it either.
        is_held_back = is_blocked and (velocity - platform_velocity) @ platform_velocity < -1e-3
        self._set_footing(game, found, self.platform_carry and not is_held_back)
        self._turn_skin(game, wanted)
        self._update_movement_state(game, float(np.linalg.norm(walk)), self._grounded)
        if ground:  # also when it jumps or bounces at once
            speed = float(np.linalg.norm((velocity - self._ground_velocity) * _HORIZONTAL))
            self._footfalls.walk(game.dt, speed / self.stride_length if walk.any() else 0.0)
        else:
            self._footfalls.fly(game.dt, -float(upward_speed))
        if jumps:
            self._footfalls.jump()

    def _read_last_step(self, velocity: Array) -> bool:
        """Takes in what the last step did to the body, and returns whether something was in its way."""
        expected = self._steered_velocity
        if self._footing:
            expected = expected + (self._footing.ground_velocity - self._ground_velocity) * self._footing.carried_axes
            self._ground_velocity = self._footing.ground_velocity
        carried_speed = max(self._ground_velocity[1], 0) if self._footing else 0
        is_set_by_other = self._body.values.get("linearVelocity") is not self._last_set_velocity
        if is_set_by_other and velocity[1] > carried_speed + _MIN_BOUNCE_SPEED:
            self._rising = True  # something else has thrown it, and the spring must not hold it down
        return bool(np.abs((velocity - expected) * _HORIZONTAL).max() > 1e-3)

    def _set_footing(self, game: GameContext, ground: Ground | None, is_carried: bool) -> None:
        self._is_at_kerb = bool(ground and ground.is_kerb)
        self._footing = None
        if ground:
            axes = np.array([is_carried, True, is_carried and self.view != "side"]) * float(self._grounded)
            self._footing = Footing(ground.highest.hit, ground.supports, self._ground_velocity, axes)
        game.physics.set_footing(self._body, self._footing)

    def _input_to_world(self, game: GameContext, stick: Array) -> Array:
        if self.view == "side":
            return np.array([stick[0], 0, 0])
        turn = rotations.about_axis((0, 1, 0), self.stick_yaw(game))
        return rotations.rotate(turn, np.array([stick[0], 0, stick[1]]))

    def stick_yaw(self, game: GameContext) -> float:
        """Returns the angle about the upward axis by which the stick's directions are turned in the world."""
        if self.camera == "none" and VIEW_STYLES[self.view].can_orbit and game.camera:
            right = game.camera.world_matrix[:3, 0]
            return math.atan2(-right[2], right[0])
        return 0.0 if self.view == "side" else self.yaw

    def _avoid_steep_slopes(self, game: GameContext, wanted: Array) -> Array:
        """Returns `wanted` without the part that points into a steep slope.

        With no friction, pushing into the slope would drive the body up it.
        """
        if self._grounded or not wanted.any():
            return wanted
        for contact in game.physics.contacts_of(self._body, reach=0.03):
            if 0.05 < contact.normal[1] < MIN_WALKABLE_NORMAL_Y and contact.node.kind is not BodyKind.DYNAMIC:
                away = rotations.normalized(contact.normal * _HORIZONTAL)
                wanted = wanted - away * min(float(wanted @ away), 0)
        return wanted

    def _find_ground(self, game: GameContext, heading: Array, upward_speed: float, is_blocked: bool) -> Ground | None:
        """When grounded, it follows the ground down steps and slopes. In the air, it lands only on reaching it."""
        self._rising = self._rising and upward_speed > 0
        fall = max(-upward_speed, 0) * game.dt
        snap_distance = max(self.step_height, 0.1) if self._grounded else _LANDING_MARGIN + fall
        probe = GroundProbe(game.physics, self._body, self.step_height, self.float_height + snap_distance + 0.2)
        ground = probe.find(heading, looks_for_kerbs=self._grounded and (is_blocked or self._is_at_kerb))
        if not ground:
            return None
        if self._rising or not self._grounded:
            hit = ground.highest.hit
            closing_speed = game.physics.velocity_at(hit.node, hit.point)[1] - upward_speed
            if self._rising and closing_speed < -1e-3:  # only a lift can catch up with a jump
                return None
            snap_distance = _LANDING_MARGIN + closing_speed * game.dt
        if ground.highest.height_above_feet < -self.float_height - snap_distance:
            return None
        self._rising = False
        return ground

    def _vertical_speed(
        self, game: GameContext, ground: GroundHit | None, upward_speed: float, walk: Array, jumps: bool
    ) -> float:
        """Returns the upward speed to start the step with. The physics engine then applies gravity."""
        gravity = -game.physics.gravity[1] * self._body.gravity_scale
        if jumps or self.knockback_lift:
            self._rising = True
            inherited_speed = max(float(self._ground_velocity[1]), 0) if ground else 0
            return (self.knockback_lift or self.jump_velocity) + inherited_speed
        if ground is None:
            return self._airborne_vertical_speed(game, upward_speed, gravity)
        floor, normal = ground.hit.node, ground.hit.normal
        if (
            not self._grounded
            and isinstance(floor, PhysicsMaterialBody)
            and -upward_speed * floor.restitution > _MIN_BOUNCE_SPEED
        ):
            self._rising = True
            # The square root takes out the speed gained from the extra fall gravity.
            return -upward_speed * floor.restitution / math.sqrt(max(self.fall_gravity, 1))
        game.physics.apply_impulse(floor, np.array([0, -gravity * self._body.mass * game.dt, 0]), ground.hit.point)
        stretch = ground.height_above_feet + self.float_height
        spring = stretch * (1 - math.exp(-_SPRING_RATE * game.dt)) if self._grounded or stretch > 0 else stretch
        along_slope = -float(walk @ normal) / normal[1]
        return float(self._ground_velocity[1] + along_slope + spring / game.dt + gravity * game.dt)

    def _is_in_water(self) -> bool:
        return any(self._body in water.bodies_inside for water in self.tree.of_type(Water3D))

    def _turn_skin(self, game: GameContext, heading: Array) -> None:
        if not heading.any() or not isinstance(skin := self._skin(), Node3D):
            return
        forward = skin.world_matrix[:3, 2]
        yaw_error = math.remainder(math.atan2(heading[0], heading[2]) - math.atan2(forward[0], forward[2]), math.tau)
        pitch, yaw, roll = skin.rotation
        turned = yaw + math.degrees(yaw_error) * (1 - math.exp(-_SKIN_TURN_RATE * game.dt))
        skin.rotation = (pitch, math.remainder(turned, 360), roll)
