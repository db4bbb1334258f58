"""What the player can do, read from its controller."""

import math
from dataclasses import dataclass, replace

import numpy as np

from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.controllers.ground_probe import MIN_WALKABLE_NORMAL_Y
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody, RigidBody

STEP_SECONDS = Game.dt

_MAX_PLANNED_JUMPS = 5
_MIN_GRAVITY = 1e-3


@dataclass(frozen=True)
class Abilities:
    """Lengths and speeds are in the scene's units. A move that the player lacks, or has no action for, is 0."""

    layout: Layout
    agent: Agent
    metre: float
    walk_speed: float
    top_speed: float
    air_control: float
    gravity: float
    fall_gravity: float  # the acceleration on the way down
    jump_speed: float
    max_jumps: int
    jump_cut: float
    coyote_steps: int
    ledge_grab: float = 0.0  # how far above its feet a ledge may be as it falls, for it still to land there
    is_kept_to_a_line: bool = False  # a 3D player seen from the side
    dash_speed: float = 0.0
    dash_steps: int = 0
    climb_speed: float = 0.0
    wall_jump_push: float = 0.0
    can_drop_through: bool = False

    @property
    def is_on_a_line(self) -> bool:
        return self.layout is Layout.SIDE_VIEW or self.is_kept_to_a_line

    @property
    def radius(self) -> float:
        return self.agent.radius

    @property
    def height(self) -> float:
        return self.agent.height

    @property
    def step_height(self) -> float:
        return max(self.agent.step_height, self.radius / 4)

    @property
    def acceleration(self) -> float:
        """On the ground. The controllers reach any speed in a tenth of a second."""
        return 10 * self.walk_speed

    def rise(self, upward_speed: Array | float) -> Array:
        """Returns how high it gets from this speed. The fixed step loses half a step's travel."""
        return np.asarray(np.maximum(upward_speed * (upward_speed / self.gravity - STEP_SECONDS) / 2, 0))

    def apex(self, first_speed: Array | float, air_jumps: Array | int) -> Array:
        return np.asarray(self.rise(first_speed) + air_jumps * self.rise(self.jump_speed))

    def fall_per_jump(self, height: Array, first_speed: Array | float, air_jumps: Array | int) -> Array:
        """Returns how far to fall before each air jump, and after the last. Equal falls give the longest flight."""
        return np.asarray(np.maximum(self.apex(first_speed, air_jumps) - height, 0) / (air_jumps + 1))

    def flight_seconds(self, height: Array, first_speed: Array | float, air_jumps: Array | int) -> Array:
        """Returns the longest that it can stay in the air before it lands `height` above where it left."""
        falling = np.sqrt(2 * self.fall_per_jump(height, first_speed, air_jumps) / self.fall_gravity)
        return np.asarray((first_speed + air_jumps * self.jump_speed) / self.gravity + (air_jumps + 1) * falling)

    @property
    def dash_distance(self) -> float:
        return self.dash_speed * self.dash_steps * STEP_SECONDS

    @property
    def edge_bonus(self) -> float:
        """The distance gained by leaving and landing with the body past the edges, and by jumping late."""
        return 4 * self.radius + self.coyote_steps * STEP_SECONDS * self.top_speed


def abilities_of(controller: CharacterController, game: Game) -> Abilities:
    body = controller.parent
    assert isinstance(body, Body)
    actions = game.input.action_types
    is_top_down = body.dimension == 2 and not controller.can_jump
    layout = Layout.SPACE_3D if body.dimension == 3 else Layout.TOP_DOWN if is_top_down else Layout.SIDE_VIEW
    gravity = -float(layout.to_ground(game.physics.gravity)[2])
    gravity = max(gravity * (body.gravity_scale if isinstance(body, RigidBody) else 1), _MIN_GRAVITY)
    jumps = controller.can_jump and controller.jump_action in actions and controller.jump_velocity > 0
    sprint = max(controller.sprint_multiplier, 1) if controller.sprint_action in actions else 1
    abilities = Abilities(
        layout,
        _agent_of(controller, body, layout, game),
        metre=body.scene_units_per_metre,
        walk_speed=controller.max_speed,
        top_speed=controller.max_speed * sprint,
        air_control=controller.air_control,
        gravity=gravity,
        fall_gravity=max(gravity * controller.fall_gravity, _MIN_GRAVITY),
        jump_speed=controller.jump_velocity if jumps and controller.max_jumps else 0.0,
        max_jumps=min(int(controller.max_jumps), _MAX_PLANNED_JUMPS) if jumps else 0,
        jump_cut=controller.jump_cut_multiplier,
        coyote_steps=int(controller.coyote_seconds / STEP_SECONDS),
    )
    if isinstance(controller, CharacterController3D):
        return replace(abilities, ledge_grab=controller.step_height, is_kept_to_a_line=controller.view == "side")
    assert isinstance(controller, CharacterController2D)
    if is_top_down:
        return abilities
    return replace(
        abilities,
        dash_speed=controller.dash_speed if controller.dash_action in actions else 0.0,
        dash_steps=round(controller.dash_seconds / STEP_SECONDS),
        climb_speed=controller.climb_speed,
        wall_jump_push=controller.wall_jump_push if jumps else 0.0,
        can_drop_through=controller.drop_through == "down" or (controller.drop_through == "downAndJump" and jumps),
    )


def _agent_of(controller: CharacterController, body: Body, layout: Layout, game: Game) -> Agent:
    size = np.abs(layout.to_ground(np.ptp(game.physics.bounds_of(body), axis=0)))
    radius = float(size[:2].max()) / 2
    height = float(size[2]) or 2 * radius
    if isinstance(body, CharacterBody):
        return Agent(radius, height, body.slope_limit_deg, body.step_height, is_rounded=False)
    assert isinstance(controller, CharacterController3D)
    slope = math.degrees(math.acos(MIN_WALKABLE_NORMAL_Y))
    return Agent(radius, height, slope, controller.step_height, is_rounded=False)
