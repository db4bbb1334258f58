"""The 2D character controller, for platformers and top-down games."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.controllers.character import CharacterController, state_animations_field
from diorama.runtime.nodes.controllers.climbing import STICK_THRESHOLD, Climber
from diorama.runtime.nodes.controllers.footfalls import stride_field
from diorama.runtime.nodes.controllers.health_lookup import health_of
from diorama.runtime.nodes.controllers.one_way import DROP_STEPS, drop_speed, one_way_floor
from diorama.runtime.nodes.controllers.stomping import Stomper, enemy_of
from diorama.runtime.nodes.controllers.walls import WallContact
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody2D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.diagnostics import Incanto, ReferenceKind
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice, Text

_TERMINAL_VELOCITY = 2000.0
_MOVE_SIGNALS = (
    "climbStarted",
    "climbEnded",
    "droppedThrough",
    "stomped",
    "wallSlideStarted",
    "wallSlideEnded",
    "wallJumped",
)


def _is_platformer(controller: CharacterController2D) -> bool:
    return controller.can_jump


def _can_stomp(controller: CharacterController2D) -> bool:
    return controller.stomp_bounce > 0 and controller.can_jump


def _ability_speed(help: str, group: str) -> Number:
    return Number(0.0, help, unit="px/s", minimum=0, step=1, when=_is_platformer, group=group, incanto=Incanto.NO)


def _can_dash(controller: CharacterController2D) -> bool:
    return controller.dash_speed > 0


class CharacterController2D(CharacterController, incanto=Incanto.UNKNOWN):
    """Lets the player steer its parent, a CharacterBody2D."""

    dimension = 2
    body_type = CharacterBody2D
    signals = (*CharacterController.signals, *_MOVE_SIGNALS)
    extension_signals = (*CharacterController.extension_signals, *_MOVE_SIGNALS)
    initial_editor_props: ClassVar = {
        "climbSpeed": 160,
        "dropThrough": "downAndJump",
        "stompBounce": 380,
        "playsFall": True,
    }

    mode = Choice("platformer", ["platformer", "topDown"], "Run and jump, or walk every way.", closed=False)
    max_speed = Number(260.0, "Its speed with the stick all the way over.", unit="px/s", minimum=0, step=1)
    stride_length = stride_field(80.0, "px")
    jump_velocity = Number(
        560.0,
        "The upward speed that a jump starts with.",
        unit="px/s",
        minimum=0,
        step=1,
        when=lambda it: it.can_jump,
        group="Jumping",
    )

    dash_speed = Number(0.0, "How fast a dash is. At 0 it can't dash.", unit="px/s", minimum=0, step=2, group="Dash")
    dash_seconds = Number(0.15, "How long a dash lasts.", unit="s", minimum=0, when=_can_dash, group="Dash")
    dash_cooldown = Number(0.4, "The wait after one dash ends.", unit="s", minimum=0, when=_can_dash, group="Dash")
    dash_action = ReferenceField(ReferenceKind.ACTION, "dash", "The button that dashes.", when=_can_dash, group="Dash")

    climb_speed = _ability_speed(
        "How fast it climbs tiles tagged ladder, and areas in the group ladder. At 0 it can't climb.", "Climbing"
    )
    drop_through = Choice(
        "never",
        ["never", "downAndJump", "down"],
        "What the player presses to drop through a one-way platform.",
        when=_is_platformer,
        group="Climbing",
        incanto=Incanto.NO,
    )
    wall_slide_speed = _ability_speed("How fast it falls while it leans on a wall. At 0 it does not slide.", "Walls")
    wall_jump_push = _ability_speed("How fast a jump off a wall takes it away. At 0 it can't wall-jump.", "Walls")
    stomp_bounce = _ability_speed(
        "How fast it bounces off an enemy that it lands on, or a full jump while jump is held. At 0 it can't stomp.",
        "Stomping",
    )
    stomp_damage = Number(
        100.0,
        "What a stomp takes from the enemy's Health.",
        minimum=0,
        step=0.25,
        when=_can_stomp,
        group="Stomping",
        incanto=Incanto.NO,
    )
    stomp_group = Text("enemy", "Whom it can stomp.", when=_can_stomp, group="Stomping", incanto=Incanto.NO)
    plays_fall = Flag(
        False,
        "Plays the skin's fall animation on the way down. When off, one animation lasts the whole jump.",
        when=_is_platformer,
        group="Skin",
        incanto=Incanto.NO,
    )
    animations = state_animations_field("fall", "climb", "wallSlide")

    facing = np.array([1.0, 0.0])
    _seconds_since_dash = math.inf
    _has_dash = True  # only one dash is allowed until it lands again
    _was_up_held = False
    _drop_steps_left = 0
    _is_wall_sliding = False
    _shows_fall = False
    _has_jumped = False  # in this step

    @property
    def can_jump(self) -> bool:
        return self.mode == "platformer"

    @property
    def is_climbing(self) -> bool:
        """Whether it holds a ladder."""
        return self._climber.ladder is not None

    @property
    def is_wall_sliding(self) -> bool:
        """Whether it is sliding down a wall."""
        return self._is_wall_sliding

    def readonly_props(self) -> dict[str, Any]:
        climbing = {"isClimbing": self.is_climbing} if self.climb_speed else {}
        return climbing | ({"isWallSliding": self.is_wall_sliding} if self.wall_slide_speed else {})

    def update(self, game: GameContext) -> None:
        if game.is_time_running and _can_stomp(self) and isinstance(body := self.parent, CharacterBody2D):
            for part in self._stomper.touched_parts(game, body, self.stomp_group):
                self.fends_off(part, game)

    def fends_off(self, hitbox: Node, game: GameContext) -> bool:
        """Stomps the hitbox's owner if the body is landing on it, so that the order of the two does not matter."""
        body, enemy = self.parent, enemy_of(hitbox, self.stomp_group) if _can_stomp(self) else None
        if not (enemy and isinstance(hitbox, Body) and isinstance(body, CharacterBody2D)):
            return False
        if enemy not in body.self_and_ancestors() and self._stomper.lands_on(game, hitbox, enemy):
            is_jump_held = self.accepts_input and game.input.optional.is_pressed(self.jump_action)
            body.velocity = (body.velocity[0], -max(self.stomp_bounce, self.jump_velocity * is_jump_held))
            self._start_jump(1)
            self._jump_held = is_jump_held
            self._has_dash = True
            self.emit("stomped", enemy)
            if health := health_of(enemy):
                health.damage(self.stomp_damage, body.rigid_pose[:3].copy())
        return self._stomper.is_safe_from(enemy)

    @cached_property
    def _climber(self) -> Climber:
        return Climber()

    @cached_property
    def _stomper(self) -> Stomper:
        return Stomper()

    @cached_property
    def _wall(self) -> WallContact:
        return WallContact()

    def _move_body(self, game: GameContext) -> None:
        body = self.parent
        assert isinstance(body, CharacterBody2D)
        if game.physics.velocity_of(body) is None:
            return
        was_climbing, was_sliding = self.is_climbing, self._is_wall_sliding
        self._is_wall_sliding = self._has_jumped = False
        wanted = self._input_velocity(game)
        grounded = body.is_on_floor() or not self.can_jump
        if self.climb_speed or was_climbing:
            self._climber.look_around(game, body, self.climb_speed * self.can_jump)
        uses_walls = bool(self.wall_slide_speed or self.wall_jump_push)
        self._wall.update(game, body, uses_walls and not (grounded or was_climbing))
        if (dash := self._update_dash(game, wanted, grounded or was_climbing)) is not None:
            self._climber.ladder = None
            body.velocity = tuple(dash.tolist())
        elif self.can_jump:
            body.velocity = self._climb(game, body) or self._run_and_jump(game, body, wanted, was_climbing)
        else:
            walk = (
                self._accelerate_toward(np.array(body.velocity), wanted, grounded, game.dt)
                if self.knockback_velocity is None
                else self.knockback_velocity[:2]
            )
            self._climber.ladder = None
            body.velocity = tuple(walk.tolist())
        self._move(game, body)
        self._is_wall_sliding &= not body.is_on_floor()
        self._animate(game, body, wanted, was_climbing)
        if self._has_jumped:
            self._footfalls.jump()
        if self.is_climbing != was_climbing:
            self.emit("climbStarted" if self.is_climbing else "climbEnded")
        if self._is_wall_sliding != was_sliding:
            self.emit("wallSlideStarted" if self._is_wall_sliding else "wallSlideEnded")
        self._signal_footfalls(game, body)

    def _signal_footfalls(self, game: GameContext, body: CharacterBody2D) -> None:
        if self.is_climbing:
            self._footfalls.hold_on()
        elif body.is_on_floor() or not self.can_jump:
            self._footfalls.walk(game.dt, math.hypot(*body.velocity) / self.stride_length)
        else:
            self._footfalls.fly(game.dt, body.velocity[1])

    def _climb(self, game: GameContext, body: CharacterBody2D) -> tuple[float, float] | None:
        """Returns the velocity on a ladder, or None if it holds none."""
        if not (self.climb_speed or self.is_climbing):
            return None
        stick, climber = self._stick(game), self._climber
        is_up_held = bool(stick[1] <= -STICK_THRESHOLD)
        is_up_new, self._was_up_held = is_up_held and not self._was_up_held, is_up_held
        if self.is_stunned or self.knockback_velocity is not None or self.knockback_lift:
            climber.ladder = None
            return None
        climber.update_hold(game, body, stick)
        if not climber.ladder:
            return None
        # Where one key is both up and jump, pressing it climbs.
        if self.accepts_input and game.input.optional.just_pressed(self.jump_action) and not is_up_new:
            climber.jump_off()
            return None
        self._seconds_since_grounded, self._seconds_since_jump_press, self._jumps_made = 0, math.inf, 0
        return climber.velocity(stick, self.climb_speed, game.dt)

    def _run_and_jump(
        self, game: GameContext, body: CharacterBody2D, wanted: Array, was_climbing: bool
    ) -> tuple[float, float]:
        velocity, grounded, gravity = np.array(body.velocity), body.is_on_floor(), game.physics.gravity[1]
        if self.knockback_velocity is not None:
            run = self.knockback_velocity[0]
        elif self._wall.is_pushing_off:
            run = velocity[0]
        else:
            run = self._accelerate_toward(velocity[:1], wanted[:1], grounded or was_climbing, game.dt)[0]
        wants_to_jump = self._wants_to_jump(game, grounded or was_climbing)
        is_down_held = self._stick(game)[1] >= STICK_THRESHOLD
        is_drop_asked = self.drop_through == "down" or (self.drop_through == "downAndJump" and wants_to_jump)
        max_fall_speed = _TERMINAL_VELOCITY
        if is_down_held and wants_to_jump and was_climbing:  # it lets go
            self._start_jump(1)
            upward_speed = 0.0
        elif is_down_held and is_drop_asked and (floor := one_way_floor(game, body)):
            self._start_jump(1)
            self._drop_steps_left, upward_speed = DROP_STEPS, -drop_speed(game, floor)
            self.emit("droppedThrough", floor.node)
        elif wants_to_jump and self._can_wall_jump():
            self._start_jump(1)
            run, upward_speed = self._wall.jump_off() * self.wall_jump_push, self.jump_velocity
            self._has_jumped = True
            self.emit("wallJumped")
        elif wants_to_jump and self._jumps_made < self.max_jumps:
            self._start_jump(self._jumps_made + 1)
            upward_speed, self._has_jumped = self.jump_velocity, True
        elif self.knockback_lift:
            upward_speed = self.knockback_lift
        elif grounded and velocity[1] >= 0:
            upward_speed = 0.0
        else:
            upward_speed = self._airborne_vertical_speed(game, -velocity[1], gravity)
            if self.wall_slide_speed and upward_speed <= 0 and self._wall.side * wanted[0] > 0:
                self._is_wall_sliding, max_fall_speed = True, self.wall_slide_speed
        return float(run), float(min(gravity * game.dt - upward_speed, max_fall_speed))

    def _can_wall_jump(self) -> bool:
        has_ground_jump = self._jumps_made == 0 and self.max_jumps > 0
        return self.wall_jump_push > 0 and self._wall.seconds_since_touch <= self.coyote_seconds and not has_ground_jump

    def _move(self, game: GameContext, body: CharacterBody2D) -> None:
        climber, fall_speed = self._climber, body.velocity[1]
        is_dropping, self._drop_steps_left = self._drop_steps_left > 0, max(self._drop_steps_left - 1, 0)
        is_falling = fall_speed > 0 and not (body.is_on_floor() or climber.ladder)
        self._stomper.begin_step(game, body, is_falling and _can_stomp(self))
        if climber.ladder:
            body.last_move_result = None  # or it would keep to the floor that it starts from
        passes_one_way = is_dropping or climber.goes_on_below(max(fall_speed, 0) * game.dt)
        body.last_move_result = game.physics.move_character(
            body, floating=not self.can_jump, passes_one_way=passes_one_way
        )
        is_climbing_down = self._stick(game)[1] >= STICK_THRESHOLD
        can_land = not is_climbing_down if climber.ladder else fall_speed >= 0 and not is_dropping
        if can_land and self.climb_speed:
            climber.land_on_top(body)
        if body.is_on_floor():
            climber.ladder = None

    def _animate(self, game: GameContext, body: CharacterBody2D, wanted: Array, was_climbing: bool) -> None:
        heading = body.velocity[0] if self._wall.is_pushing_off else wanted[0]
        if heading and isinstance(skin := self._skin(), Sprite2D) and skin.flip_x != (heading < 0):
            skin.flip_x = bool(heading < 0)
        if (self.is_climbing or was_climbing) and (animated := self.animated_skin()):
            animated.is_held_still = self.is_climbing and not wanted.any()
        was_airborne, showed_fall = self._state == "airborne", self._shows_fall
        self._shows_fall = self.plays_fall and body.velocity[1] > 0 and self._has_fall_animation()
        if self.is_climbing or self._is_wall_sliding:
            self._set_movement_state("climb" if self.is_climbing else "wallSlide")
        else:
            speed = float(np.linalg.norm(body.velocity))
            self._update_movement_state(game, speed, body.is_on_floor() or not self.can_jump)
        if was_airborne and self._state == "airborne" and self._shows_fall != showed_fall:
            self._play_state_animation()

    def _has_fall_animation(self) -> bool:
        return bool((skin := self.animated_skin()) and skin.has_animation(self.animations.get("fall") or "fall"))

    def _animation_state(self) -> str:
        return "fall" if self._state == "airborne" and self._shows_fall else self._state

    def _update_dash(self, game: GameContext, wanted: Array, grounded: bool) -> Array | None:
        """Advances the dash, and returns the velocity that it sets, or None if there is no dash.

        A dash ignores gravity, and the step after it slows back to running speed.
        """
        self._seconds_since_dash += game.dt
        if self.is_stunned or self.knockback_velocity is not None:
            self._seconds_since_dash = max(self._seconds_since_dash, self.dash_seconds + game.dt)  # a hit ends a dash
            return None
        seconds_left = self.dash_seconds - self._seconds_since_dash - game.dt / 2
        if seconds_left > -game.dt:
            return self.facing * (self.dash_speed if seconds_left > 0 else min(self.max_speed, self.dash_speed))
        heading = wanted * (1, 0) if self.can_jump else wanted
        if heading.any():
            self.facing = normalized(heading)
        self._has_dash |= grounded
        is_ready = self.enabled and self.dash_speed and self._has_dash and -seconds_left >= self.dash_cooldown
        if not is_ready or not game.input.optional.just_pressed(self.dash_action):
            return None
        self._seconds_since_dash = 0.0
        self._has_dash = False
        return self.facing * self.dash_speed
