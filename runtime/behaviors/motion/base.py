"""Base classes of the movement behaviours: which node moves, how each type is moved, and pausing while staggered."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from diorama.runtime.behaviors.behavior_fields import Length, node_link, parent_flag
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world_transform import nearest_spatial, translate, turn_toward, world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody, RigidBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:
    from diorama.runtime.behaviors.path_finding.follower import Follower

_MAX_FALL_METRES_PER_SECOND = 50


class AutoFlag(Flag):
    """A flag that may also be null, which means that its value is chosen automatically."""

    def __init__(self, help: str) -> None:
        super().__init__(None, help)  # type: ignore[arg-type]

    def coerce(self, value: Any, at: Address) -> Any:
        return None if value is None else super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return value is None or super().accepts(value)


def turn_speed_field() -> Number:
    return Number(100.0, "How fast that turns.", unit="rad/s", minimum=0, step=0.1, when=lambda it: it.face_path)


class MovementBehavior(Behavior):
    category = "Movement"

    move_parent = parent_flag("moveParent", "Moves its parent instead.")

    @property
    def body(self) -> Spatial | None:
        """The node that is moved. If the chosen node has no position, it is the nearest ancestor that has one."""
        return nearest_spatial(self.node.parent if self.move_parent and self.node.parent else self.node)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.body:
            yield behavior_warning(
                "nothing-to-move", f"{type(self).__name__} is not on or under a node with a position."
            )

    def fixed_update(self, game: GameContext) -> None:
        if not (self._health and self._health.staggered) and (body := self.body):
            self.move(game, body)

    def move(self, game: GameContext, body: Spatial) -> None:
        raise NotImplementedError

    @cached_property
    def _health(self) -> Health | None:
        return Health.find_in_ancestors(self.node)


class SteeringBehavior(MovementBehavior):
    """Moves a character body with move-and-slide, a rigid body by its velocity, and any other node by its position."""

    find_path = Flag(
        False, "Goes round walls and up stairs. View > Walkable Surface shows where it can go.", incanto=Incanto.NO
    )
    agent_radius = Length(
        0.0,
        "How far it keeps from walls. 0 goes by its collider, or without one is 0.3 m (12 px).",
        when=lambda it: it.find_path,
        incanto=Incanto.NO,
    )
    ground = AutoFlag("Keeps to the ground and falls off edges. Automatic is on for a 3D body that can move.")
    face_path = node_link("The node that turns to face the way it goes. A sprite is mirrored.")
    turn_speed = turn_speed_field()

    _fall_velocity = 0.0
    _was_moving = False
    _follower: Follower | None = None
    _follower_settings: object = None

    def ready(self, game: GameContext) -> None:
        super().ready(game)
        self.prepare_surface(game)

    def prepare_surface(self, game: GameContext) -> None:
        """Works out the walkable surface now, if it needs one, so that the game does not stall for it later."""
        if self.find_path and (body := self.body):
            self._follower_for(game, body)

    def keeps_to_ground(self, body: Spatial) -> bool:
        wanted: bool | None = self.ground
        if wanted is None:
            return body.dimension == 3 and isinstance(body, Body) and body.is_movable_body
        return wanted

    def offset_between(self, body: Spatial, start: Array, end: Array) -> Array:
        offset = end - start
        if self.keeps_to_ground(body):
            offset[1] = 0
        return offset

    def step_toward(
        self, game: GameContext, body: Spatial, goal: Array | Node, speed: float, stop_distance: float = 0.0
    ) -> bool:
        """Moves one step toward a point or a node, and returns whether the body has arrived."""
        if self.find_path:
            follower = self._follower_for(game, body)
            if found := follower.stride(game, goal, speed * game.dt, stop_distance):
                self.move_by(game, body, found.step, found.heading)
                follower.climb(game, found)
                return found.has_arrived
        point = world_position(goal) if isinstance(goal, Node) else goal
        offset = self.offset_between(body, world_position(body), point)
        length = math.hypot(*offset.tolist())
        stride = min(speed * game.dt, length - stop_distance)
        self.move_by(game, body, offset * (stride / length if stride > 1e-9 else 0.0), offset)
        return stride < speed * game.dt

    def move_by(self, game: GameContext, body: Spatial, step: Array, heading: Array | None = None) -> None:
        """Moves the body by `step`. Call it on every tick, with a zero step to stand still."""
        velocity = [part / game.dt for part in step.tolist()[: body.dimension]]
        is_moving = any(velocity)
        if isinstance(body, CharacterBody) and game.physics.has_body(body):
            self._move_character(game, body, velocity)
        elif isinstance(body, RigidBody) and game.physics.has_body(body):
            if is_moving or self._was_moving:
                if self.keeps_to_ground(body):
                    velocity[1] = body.linear_velocity[1]
                body.linear_velocity = tuple(velocity)
        elif is_moving:
            translate(body, step.tolist())
        self._was_moving = is_moving
        if (path := self.face_path) and isinstance(skin := self.find(path), Spatial):
            turn_toward(skin, step if heading is None else heading, self.turn_speed * game.dt)

    def _follower_for(self, game: GameContext, body: Spatial) -> Follower:
        settings = (body, self.keeps_to_ground(body), self.agent_radius)
        if self._follower is None or settings != self._follower_settings:
            from diorama.runtime.behaviors.path_finding.follower import Follower

            self._follower, self._follower_settings = Follower(game, *settings), settings
        return self._follower

    def _move_character(self, game: GameContext, body: CharacterBody, velocity: list[float]) -> None:
        if self.keeps_to_ground(body):
            if body.is_on_floor():
                self._fall_velocity = 0.0
            else:
                max_speed = _MAX_FALL_METRES_PER_SECOND * body.scene_units_per_metre
                self._fall_velocity = min(
                    max(self._fall_velocity + game.physics.gravity.item(1) * game.dt, -max_speed), max_speed
                )
            velocity[1] = self._fall_velocity
            body.velocity = tuple(velocity)
            game.physics.queue_move(body)
        elif any(velocity) or self._was_moving:
            body.velocity = tuple(velocity)
            body.last_move_result = game.physics.move_character(body, floating=True)
