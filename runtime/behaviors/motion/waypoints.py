"""The Patrol and PathFollow behaviours, which move a node from waypoint to waypoint."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from diorama.runtime.behaviors.behavior_fields import (
    Length,
    PointsArgument,
    PositionField,
    WaypointsLink,
    seconds_field,
)
from diorama.runtime.behaviors.helpers import count_down
from diorama.runtime.behaviors.motion.base import SteeringBehavior
from diorama.runtime.behaviors.motion.routes import RouteBehavior, relative_field
from diorama.runtime.behaviors.world_transform import set_world_transform, world_position, world_rotation
from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.text import Choice


class _WaypointFollower(SteeringBehavior, RouteBehavior):
    readable = ("next_point", "is_going")

    speed = Length(2.0, "How fast it goes.", "/s", required=True)

    next_point = 0
    is_going = True
    _pause_left = 0.0

    def waypoints(self) -> Array:
        """Returns the waypoints in world space."""
        raise NotImplementedError

    def advance_waypoint(self, count: int) -> None:
        """Selects the next of `count` waypoints, after the current one has been reached."""
        raise NotImplementedError

    def _in_world(self, stored: Sequence[Sequence[float]] | Array) -> Array:
        points = self.in_parent_space(stored)
        parent = self.body.parent if self.body else None
        return world_position(parent) + rotations.rotate(world_rotation(parent), points) if parent else points

    def guide(self) -> Array | None:
        points = self.waypoints()
        is_loop = self.script_node.script_values.get("loop", self.script_node.script_values.get("mode") == "loop")
        if not len(points):
            return None
        segments = wireframes.loop(points)
        return segments if is_loop else segments[:-1]

    def move(self, game: GameContext, body: Spatial) -> None:
        """Moves along the route. Distance left over at a waypoint is used on the next segment."""
        points = self.waypoints()
        start = position = world_position(body)
        distance_left = self.speed * game.dt
        self._pause_left = count_down(self._pause_left, game.dt)
        if self.find_path and len(points) and self.is_going and not self._pause_left:
            index = self.next_point = self.next_point % len(points)
            if self.step_toward(game, body, points[index], self.speed):
                self.advance_waypoint(len(points))
                self.emit("reachedPoint", index)
            return
        for _ in points:
            if self._pause_left or not self.is_going:
                break
            index = self.next_point = self.next_point % len(points)
            offset = self.offset_between(body, position, points[index])
            length = math.hypot(*offset.tolist())
            if length > distance_left + 1e-9:
                position = position + offset * distance_left / length
                break
            position = position + offset
            distance_left -= length
            self.advance_waypoint(len(points))
            self.emit("reachedPoint", index)
        self.move_by(game, body, position - start)


class Patrol(_WaypointFollower):
    """Goes from point to point. On a static body, it makes a lift that carries its riders."""

    signals = ("reachedPoint",)

    relative = relative_field(
        "Measures the points from where the node starts, along its own axes, so that each copy has its own route."
    )
    points = ListOf(PositionField("A waypoint."), "Where it goes.", required=True)
    mode = Choice("loop", ["loop", "pingpong"], "Whether it goes round, or to and fro.")
    pause_at = seconds_field(0.0, "How long it waits at each point.")

    _index_step = 1

    def waypoints(self) -> Array:
        return self._in_world(self.points)

    def advance_waypoint(self, count: int) -> None:
        if self.mode == "pingpong" and not 0 <= self.next_point + self._index_step < count:
            self._index_step = -self._index_step
        self.next_point += self._index_step
        self._pause_left = self.pause_at


class PathFollow(_WaypointFollower):
    """Goes along the children of another node, from the first. A node that is not a body starts on that point."""

    signals = ("reachedPoint", "arrived")

    path = WaypointsLink(ReferenceKind.NODE, "", "The node whose children are the waypoints.", "error")
    relative = relative_field(
        "Lets the path be a child of the moved node. Its waypoints then stay where they were as that node started."
    )
    loop = Flag(False, "Goes on from the last to the first.", required=True)
    auto_start = Flag(True, "Starts by itself. Otherwise it waits for start.", required=True)

    is_going = False
    _custom_points: Array | None = None

    def ready(self, game: GameContext) -> None:
        super().ready(game)
        if self.auto_start:
            self.start()

    @handler("start")
    def start(self) -> None:
        """Resumes after a stop, or starts again from the first waypoint after the end."""
        self.is_going = True
        body = self.body
        if not self.next_point and body and not isinstance(body, Body) and len(points := self.waypoints()):
            set_world_transform(body, points[0])
            body.tree.poses.reset_interpolation(body.pose_slot)

    @handler("stop")
    def stop(self) -> None:
        """Stops where it is."""
        self.is_going = False

    @handler("setPath", PointsArgument("points in the world"))
    def set_path(self, points: Sequence[Sequence[float]]) -> None:
        """Follows these points in place of its waypoints."""
        self._custom_points = np.reshape([in_3d(it) for it in points], (-1, 3)).astype(float)
        self.next_point = 0
        self.start()

    def waypoints(self) -> Array:
        if self._custom_points is not None:
            return self._custom_points
        holder = self.find(self.path)
        slots = [it.pose_slot for it in holder.children if isinstance(it, Spatial)] if holder else []
        points = self.node.tree.poses.rigid[slots, :3]
        if self.relative and self.carries_path and (body := self.body):
            turn_back = rotations.inverse(world_rotation(body))
            return self._in_world(rotations.rotate(turn_back, points - world_position(body)))
        return points

    @property
    def carries_path(self) -> bool:
        """Whether the waypoints are under the moved node, and so move with it."""
        holder = self.find(self.path)
        return holder is not None and any(it is self.body for it in holder.self_and_ancestors())

    def advance_waypoint(self, count: int) -> None:
        self.next_point = (self.next_point + 1) % count
        if not self.next_point and not self.loop:
            self.stop()

    def move(self, game: GameContext, body: Spatial) -> None:
        was_going = self.is_going
        super().move(game, body)
        if was_going and not self.is_going and not self.next_point:
            self.emit("arrived")
