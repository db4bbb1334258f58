"""The Patrol and PathFollow behaviours, which move a node from waypoint to waypoint."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from runtime.behaviors.measures import Length, Place, PointsArgument, Route, seconds
from runtime.behaviors.motion.traveller import Traveller
from runtime.behaviors.parts import counted_down
from runtime.behaviors.space import (
    place,
    world_position,
    world_rotation,
)
from runtime.geometry import outlines, rotations
from runtime.geometry.rotations import Array, in_3d
from runtime.nodes.bodies import Body
from runtime.nodes.declared import handler
from runtime.nodes.spatial import Spatial
from runtime.scene.containers import ListOf
from runtime.scene.fields import Choice, Flag
from runtime.scene.notes import Refers

if TYPE_CHECKING:
    from runtime.game import Game


class _Wayfarer(Traveller):
    readable = ("next_point", "is_going")

    speed = Length(2.0, "How fast it goes.", "/s", required=True)

    next_point = 0
    is_going = True
    _wait = 0.0

    def waypoints(self) -> Array:
        """Returns the waypoints in world space."""
        raise NotImplementedError

    def pass_point(self, count: int) -> None:
        """Selects the next of `count` waypoints, after the current one has been reached."""
        raise NotImplementedError

    def guide(self) -> Array | None:
        points = self.waypoints()
        is_loop = self.node.script_values.get("loop", self.node.script_values.get("mode") == "loop")
        if not len(points):
            return None
        segments = outlines.loop(points)
        return segments if is_loop else segments[:-1]

    def move(self, game: Game, body: Spatial) -> None:
        """Moves along the route. Distance left over at a waypoint is used on the next segment."""
        points = self.waypoints()
        start = position = world_position(body)
        distance_left = self.speed * game.dt
        self._wait = counted_down(self._wait, game.dt)
        for _ in points:
            if self._wait or not self.is_going:
                break
            index = self.next_point = self.next_point % len(points)
            offset = self.way_to(body, position, points[index])
            length = math.hypot(*offset.tolist())
            if length > distance_left + 1e-9:
                position = position + offset * distance_left / length
                break
            position = position + offset
            distance_left -= length
            self.pass_point(len(points))
            self.emit("reachedPoint", index)
        self.go(game, body, position - start)


class Patrol(_Wayfarer):
    """Goes from point to point. On a static body, it makes a lift that carries its riders."""

    signals = ("reachedPoint",)

    points = ListOf(Place("A waypoint."), "Where it goes.", required=True)
    mode = Choice("loop", ["loop", "pingpong"], "Whether it goes round, or to and fro.")
    pause_at = seconds(0.0, "How long it waits at each point.")

    _way = 1

    def waypoints(self) -> Array:
        points = np.reshape([in_3d(it) for it in self.points], (-1, 3))
        parent = self.body.parent if self.body else None
        return world_position(parent) + rotations.rotate(world_rotation(parent), points) if parent else points

    def pass_point(self, count: int) -> None:
        if self.mode == "pingpong" and not 0 <= self.next_point + self._way < count:
            self._way = -self._way
        self.next_point += self._way
        self._wait = self.pause_at


class PathFollow(_Wayfarer):
    """Goes along the children of another node, from the first. A node that is not a body starts on that point."""

    signals = ("reachedPoint", "arrived")

    path = Route(Refers.NODE, "", "The node whose children are the waypoints.", "error")
    loop = Flag(False, "Goes on from the last to the first.", required=True)
    auto_start = Flag(True, "Starts by itself. Otherwise it waits for start.", required=True)

    is_going = False
    _given: Array | None = None

    def ready(self, game: Game) -> None:
        if self.auto_start:
            self.start()

    @handler("start")
    def start(self) -> None:
        """Resumes after a stop, or starts again from the first waypoint after the end."""
        self.is_going = True
        body = self.body
        if not self.next_point and body and not isinstance(body, Body) and len(points := self.waypoints()):
            place(body, points[0])
            body.tree.poses.skip_blend(body.slot)

    @handler("stop")
    def stop(self) -> None:
        self.is_going = False

    @handler("setPath", PointsArgument("points in the world"))
    def set_path(self, points: Sequence[Sequence[float]]) -> None:
        self._given = np.reshape([in_3d(it) for it in points], (-1, 3)).astype(float)
        self.next_point = 0
        self.start()

    def waypoints(self) -> Array:
        if self._given is not None:
            return self._given
        holder = self.find(self.path)
        slots = [it.slot for it in holder.children if isinstance(it, Spatial)] if holder else []
        return self.node.tree.poses.rigid[slots, :3]

    def pass_point(self, count: int) -> None:
        self.next_point = (self.next_point + 1) % count
        if not self.next_point and not self.loop:
            self.stop()

    def move(self, game: Game, body: Spatial) -> None:
        was_going = self.is_going
        super().move(game, body)
        if was_going and not self.is_going and not self.next_point:
            self.emit("arrived")
