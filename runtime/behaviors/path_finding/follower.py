"""One node's way to its goal: when it plans, and where each step takes it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from diorama.runtime.behaviors.path_finding.navigator import Navigator
from diorama.runtime.behaviors.path_finding.places import cell_for, floor_under, goal_for, is_on_open_ground
from diorama.runtime.behaviors.path_finding.stairs import hop_up_step
from diorama.runtime.behaviors.path_finding.walker import feet_offset, walker_of
from diorama.runtime.behaviors.world_transform import world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody, RigidBody
from diorama.runtime.nodes.protocols import GameContext

_LEAST_TICKS_BETWEEN_PLANS, _MOST_TICKS_BETWEEN_PLANS = 6, 45
_RUNNING_OUT_RADII = 10
_CLOSE_RADII = 3  # within this of a way's end, it heads for the goal itself
_CLIMB_RATE = 1.5  # how much faster than it walks a node without physics rises to its floor


class Stride(NamedTuple):
    step: Array
    heading: Array
    has_arrived: bool = False


class Follower:
    def __init__(self, game: GameContext, body: Spatial, keeps_to_ground: bool, radius: float) -> None:
        """Works out the surface, unless an equal walker has done so."""
        self.corners: list[Array] = []  # those that are still ahead
        self._body = body
        self._navigator = game.shared(Navigator)
        self._navigator.standing.ignore(body)
        self._navigator.begin_tick(game)
        self.walker = walker_of(body, game.physics, keeps_to_ground, radius)
        self._surface = self._navigator.surface_for(game, self.walker)
        self._along_ground = np.array([1.0, self.walker.is_top_down, 1.0])
        has_physics = isinstance(body, Body) and body.is_movable_body and game.physics.has_body(body)
        self._holds_own_height = not (self.walker.is_top_down or (has_physics and keeps_to_ground))
        self._hover: float | None = None  # from its floor to its feet, if it holds its own height
        self._floor_y = self._expected_y = 0.0
        self._feet = feet_offset(body, game.physics, self.walker.is_top_down)
        self._target_feet: tuple[Node | None, Array] = None, np.zeros(3)
        self._planned_at = -math.inf  # a tick
        self._planned_goal = np.zeros(3)
        self._planned_revision = 0
        self._is_searching = False
        self._last_goal = np.full(3, math.inf)
        self._has_way = False
        self._ends_at_goal = False
        self._is_off_surface = False

    def stride(self, game: GameContext, goal: Array | Node, length: float, stop_distance: float) -> Stride | None:
        """Returns the next step, of at most `length`, or None if there is no surface here to find a way on."""
        self._navigator.begin_tick(game)
        own_feet = world_position(self._body) + self._feet
        self._floor_y += own_feet[1] - self._expected_y  # something else may have moved it up or down
        self._expected_y = own_feet[1]
        feet = own_feet if self._hover is None else np.array([own_feet[0], self._floor_y, own_feet[2]])
        target, point = (goal, self._feet_of(game, goal)) if isinstance(goal, Node) else (None, goal)
        if math.dist(point, self._last_goal) > _CLOSE_RADII * self.walker.agent.radius:  # it is another goal
            self.corners, self._planned_at = [], -math.inf
        self._last_goal = point
        if self._needs_plan(game, feet, point) and self._navigator.may_plan(self):
            self._plan(game, feet, point, target)
        if self._is_off_surface:
            return Stride(np.zeros(3), np.zeros(3)) if self._is_riding() else None
        stride = self._walk(feet, point, length, stop_distance)
        if self._hover is not None:
            self._follow_floor(feet + stride.step)
            limit = _CLIMB_RATE * length
            stride.step[1] = min(max(self._floor_y + self._hover - own_feet[1], -limit), limit)
            self._expected_y += stride.step[1]
        return stride

    def climb(self, game: GameContext, stride: Stride) -> None:
        """Call it once the stride has set the body's velocity."""
        is_walking = not (self._holds_own_height or self.walker.is_top_down) and stride.step.any()
        if is_walking and isinstance(self._body, RigidBody):
            hop_up_step(game, self._body, self.walker.agent, world_position(self._body) + self._feet, stride.heading)

    def _feet_of(self, game: GameContext, target: Node) -> Array:
        if target is not self._target_feet[0]:
            self._target_feet = target, feet_offset(target, game.physics, self.walker.is_top_down)
        return world_position(target) + self._target_feet[1]

    def _needs_plan(self, game: GameContext, feet: Array, goal: Array) -> bool:
        age = game.ticks - self._planned_at
        if age < _LEAST_TICKS_BETWEEN_PLANS:
            return False
        has_level_changed = self._planned_revision != self._navigator.standing.revision
        if age >= _MOST_TICKS_BETWEEN_PLANS or has_level_changed or not self.corners or self._is_searching:
            return True
        if self._has_way and not self._ends_at_goal:  # it has only the first part of the way
            return self._distance(feet, self.corners[-1]) < _RUNNING_OUT_RADII * self.walker.agent.radius
        return self._distance(goal, self._planned_goal) > self.walker.agent.radius

    def _plan(self, game: GameContext, feet: Array, goal: Array, target: Node | None) -> None:
        self._planned_at, self._planned_goal, self._is_searching = game.ticks, goal, False
        self._planned_revision = self._navigator.standing.revision
        surface = self._surface = self._navigator.surface_for(game, self.walker)
        start = cell_for(surface, feet)
        self._is_off_surface = start < 0
        if self._is_off_surface:
            self.corners, self._hover = [], None
            return
        if self._holds_own_height and self._hover is None:
            self._floor_y = float(surface.points[start, 1])
            self._hover = float(feet[1]) - self._floor_y
        end, has_way = goal_for(surface, start, goal)
        if surface.can_walk_straight(start, end):
            corners, last = [surface.points[end]], end
        elif route := self._navigator.route(surface, start, end, target):
            corners, last = list(surface.corners_of(route)[len(route) > 1 :]), route[-1]
        else:
            self._is_searching = True
            return
        self.corners, self._has_way, self._ends_at_goal = corners, has_way, has_way and last == end
        if self._ends_at_goal and is_on_open_ground(surface, goal):
            self.corners.append(goal)

    def _walk(self, feet: Array, goal: Array, length: float, stop_distance: float) -> Stride:
        corners = self.corners
        while len(corners) > 1 and self._distance(feet, corners[0]) <= max(length, self._surface.cell_size / 2):
            del corners[0]
        if not corners:
            return Stride(np.zeros(3), np.zeros(3))
        aim = goal if len(corners) == 1 and self._can_close_in(feet, goal) else corners[0]
        heading = (aim - feet) * self._along_ground
        distance = math.hypot(*heading.tolist())
        room = distance
        if self._has_way:  # the stop distance goes along the way, or it would stop on the far side of a wall
            ahead = 0.0 if aim is goal else sum(map(self._distance, corners, [*corners[1:], goal]))
            room = min(distance, distance + ahead - stop_distance)
        step = min(length, room)
        has_arrived = step < length and (room < distance or (self._ends_at_goal and len(corners) == 1))
        return Stride(heading * (step / distance if step > 1e-9 else 0.0), heading, has_arrived)

    def _can_close_in(self, feet: Array, goal: Array) -> bool:
        """Returns whether the goal itself is safe to head for. It may have moved since the way was planned."""
        surface, end = self._surface, self.corners[-1]
        close = _CLOSE_RADII * surface.agent.radius
        if not self._ends_at_goal or self._distance(end, goal) > close or self._distance(feet, end) > 2 * close:
            return False
        cell = self._navigator.floor_under_goal(surface, goal)
        return cell >= 0 and (self.walker.is_top_down or abs(surface.points[cell, 1] - end[1]) <= surface.agent.radius)

    def _follow_floor(self, feet: Array) -> None:
        if (cell := floor_under(self._surface, feet)) >= 0 or (cell := cell_for(self._surface, feet)) >= 0:
            self._floor_y = self._surface.points.item(cell, 1)

    def _is_riding(self) -> bool:
        """Returns whether it stands on a moving platform, which it would walk off if it went straight."""
        body, moving = self._body, self._navigator.standing.moving
        if isinstance(body, CharacterBody):
            return bool((move := body.last_move_result) and move.floor and move.floor.node in moving)
        physics = body.tree.physics
        return bool(physics and isinstance(body, RigidBody) and moving.intersection(physics.touching(body)))

    def _distance(self, first: Array, second: Array) -> float:
        across = 1 if self.walker.is_top_down else 2
        return math.hypot(first.item(0) - second.item(0), first.item(across) - second.item(across))
