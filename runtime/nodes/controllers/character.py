"""The base of the 2D and 3D character controllers: input actions, acceleration, jumping and movement states."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.animation.animated_skin import AnimatedSkin
from diorama.runtime.nodes.controllers.base import BodyController
from diorama.runtime.nodes.controllers.footfalls import FOOT_SIGNALS, Footfalls
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.containers import MapOf
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.references import ClipName, ReferenceField


def _can_jump(controller: CharacterController) -> bool:
    return controller.can_jump


def state_animations_field(*further_states: str) -> MapOf:
    states = ("idle", "walk", "run", "fastRun", "airborne", *further_states)
    return MapOf(
        ClipName("", "A clip or animation of the skin's. Empty goes by the state's name."),
        f"What the skin plays in the states {', '.join(states[:-1])} and {states[-1]}. With none, it goes by name.",
        usual_keys=states,
        group="Skin",
    )


class CharacterController(BodyController):
    icon = "mdi6.gamepad-variant"
    signals: ClassVar[tuple[str, ...]] = ("movementStateChanged", *FOOT_SIGNALS)
    extension_signals: ClassVar[tuple[str, ...]] = FOOT_SIGNALS
    body_type: ClassVar[type[Body]]

    enabled = Flag(True, "When off, it ignores the player.")
    max_speed: Number
    sprint_multiplier = Number(1.8, "How much faster a sprint is.", minimum=0)
    jump_velocity: Number
    max_jumps = Integer(1, "2 allows a double jump.", minimum=0, step=0.05, when=_can_jump, group="Jumping")
    fall_gravity = Number(2.5, "Multiplies gravity on the way down.", minimum=0, when=_can_jump, group="Jumping")
    jump_cut_multiplier = Number(
        1.0,
        "The share of its rise left when jump is let go early.",
        minimum=0,
        maximum=1,
        step=0.005,
        when=_can_jump,
        group="Jumping",
    )
    coyote_seconds = Number(
        0.1, "How long after a ledge a jump still works.", unit="s", minimum=0, when=_can_jump, group="Jumping"
    )
    jump_buffer_seconds = Number(
        0.1, "How long before landing a press counts.", unit="s", minimum=0, when=_can_jump, group="Jumping"
    )
    air_control = Number(
        0.5, "The share of steering left in the air.", minimum=0, maximum=1, when=_can_jump, group="Jumping"
    )
    move_action = ReferenceField(
        ReferenceKind.ACTION, "move", "The vector2 action that moves it.", incanto=Incanto.UNKNOWN, group="Actions"
    )
    jump_action = ReferenceField(
        ReferenceKind.ACTION, "jump", "The button that jumps.", incanto=Incanto.UNKNOWN, when=_can_jump, group="Actions"
    )
    sprint_action = ReferenceField(ReferenceKind.ACTION, "sprint", "The button that sprints.", group="Actions")
    skin_path = ReferenceField(
        ReferenceKind.NODE, "../Skin", "The node that turns to face the way it walks, and is animated.", group="Skin"
    )
    animations = state_animations_field("swim")

    _state = "idle"
    _seconds_since_grounded = math.inf
    _seconds_since_jump_press = math.inf
    _jumps_made = 0
    _jump_held = False
    _is_in_water_area = False

    @property
    def can_jump(self) -> bool:
        return True

    @cached_property
    def _footfalls(self) -> Footfalls:
        return Footfalls(self)

    @property
    def movement_state(self) -> str:
        """What `movementStateChanged` last sent."""
        return self._state

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.parent, self.body_type):
            message = f"A {self.type_name} must be a direct child of a {self.body_type.__name__}."
            yield Diagnostic("error", "wrong-parent", message)

    def ready(self, game: GameContext) -> None:
        self._play_state_animation()

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_passenger:
            self._move_body(game)
        self.clear_knockback()
        self._is_in_water_area = False

    def _move_body(self, game: GameContext) -> None:
        raise NotImplementedError

    def _is_sprinting(self, game: GameContext) -> bool:
        return self.accepts_input and game.input.optional.is_pressed(self.sprint_action)

    def _stick(self, game: GameContext) -> Array:
        return np.array(game.input.optional.vector(self.move_action) if self.accepts_input else (0.0, 0.0))

    def _input_velocity(self, game: GameContext) -> Array:
        """Returns the velocity that the input asks for, in the stick's axes: x is right and y is down."""
        return self._stick(game) * self.max_speed * (self.sprint_multiplier if self._is_sprinting(game) else 1)

    def _accelerate_toward(self, velocity: Array, wanted: Array, grounded: bool, dt: float) -> Array:
        """Returns `velocity` moved toward `wanted`. On the ground any full speed takes a tenth of a second."""
        control = 1.0 if grounded else self.air_control
        speed = max(self.max_speed, float(np.linalg.norm(wanted)), float(np.linalg.norm(velocity)) / 4)
        max_change = 10 * speed * control * dt
        change = wanted - velocity
        return velocity + change * min(1.0, max_change / max(float(np.linalg.norm(change)), 1e-9))

    def _try_start_jump(self, game: GameContext, grounded: bool) -> bool:
        """Returns whether a jump starts. Call it, or else `_wants_to_jump`, once a step."""
        if not self._wants_to_jump(game, grounded) or self._jumps_made >= self.max_jumps:
            return False
        self._start_jump(self._jumps_made + 1)
        return True

    def _wants_to_jump(self, game: GameContext, grounded: bool) -> bool:
        """Updates the coyote time and the jump buffer, and returns whether a press of jump is waiting."""
        self._seconds_since_grounded = 0 if grounded else self._seconds_since_grounded + game.dt
        self._seconds_since_jump_press += game.dt
        if self.is_stunned or self.knockback_lift:
            self._seconds_since_jump_press = math.inf
            self._jump_held = False
        elif self.enabled and game.input.optional.just_pressed(self.jump_action):
            self._seconds_since_jump_press = 0
        if grounded:
            self._jumps_made = 0
        elif self._seconds_since_grounded > self.coyote_seconds:
            self._jumps_made = max(self._jumps_made, 1)  # walking off a ledge spends the first jump
        return self._seconds_since_jump_press <= self.jump_buffer_seconds

    def _start_jump(self, jumps_made: int) -> None:
        self._seconds_since_jump_press = math.inf
        self._jumps_made = jumps_made
        self._jump_held = True

    def _airborne_vertical_speed(self, game: GameContext, upward_speed: float, gravity: float) -> float:
        """Returns the upward speed after the jump cut and the extra fall gravity. Normal gravity is not applied."""
        if self._jump_held and not game.input.optional.is_pressed(self.jump_action):
            self._jump_held = False
            if upward_speed > 0:
                return upward_speed * self.jump_cut_multiplier
        return upward_speed - gravity * (self.fall_gravity - 1) * game.dt if upward_speed < 0 else upward_speed

    def _skin(self) -> Spatial | None:
        skin = self.tree.find(self.skin_path, self)
        return skin if isinstance(skin, Spatial) and skin is not self.parent else None

    def animated_skin(self) -> AnimatedSkin | None:
        """Returns the node that it animates: the skin, or the first under the skin that has animations."""
        skin = self._skin()
        return next((node for node in skin.walk() if isinstance(node, AnimatedSkin)), None) if skin else None

    def _play_state_animation(self) -> None:
        if skin := self.animated_skin():
            skin.play_movement_state(self._animation_state(), self.animations)

    def _animation_state(self) -> str:
        return self._state

    def note_water(self, game: GameContext) -> None:
        """A WaterArea calls it on each step that the body is in it. The next move may then jump as from the ground."""
        self._seconds_since_grounded, self._jumps_made = -game.dt, 0
        self._is_in_water_area = True

    def _is_in_water(self) -> bool:
        return self._is_in_water_area

    def _update_movement_state(self, game: GameContext, speed: float, grounded: bool) -> None:
        if not grounded:
            state = "swim" if self._is_in_water() else "airborne"
        elif speed <= 0.05 * self.max_speed:
            state = "idle"
        elif self._is_sprinting(game):
            state = "fastRun"
        else:
            state = "walk" if speed < 0.6 * self.max_speed else "run"
        self._set_movement_state(state)

    def _set_movement_state(self, state: str) -> None:
        if state != self._state:
            self._state = state
            self._play_state_animation()
            self.emit("movementStateChanged", state)
