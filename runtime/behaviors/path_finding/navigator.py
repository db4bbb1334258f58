"""The surfaces and searches that a scene's path-finders share.

Work is rationed by counting and never by a clock, so a crowd does not slow a step down, and a run repeats exactly.
"""

from __future__ import annotations

import math
from collections.abc import Hashable

from diorama.runtime.behaviors.path_finding.flow_field import FlowField
from diorama.runtime.behaviors.path_finding.places import floor_under
from diorama.runtime.behaviors.path_finding.standing_bodies import StandingBodies
from diorama.runtime.behaviors.path_finding.walker import Walker
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.snapshot import take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface
from diorama.runtime.nodes.protocols import GameContext

_PLANS_PER_TICK = 2
_SEARCH_WORK_PER_TICK = 10_000  # in cells
_ROUTE_CELLS = 48  # how far ahead a route goes
_FORGET_AFTER_TICKS = 120
_GOAL_SLACK = 0.25  # how far a goal may have moved before it is searched for again, as a share of its distance
_MAX_RUNNING_PER_TARGET, _MAX_FIELDS_PER_TARGET = 3, 8


class Navigator:
    def __init__(self) -> None:
        self.standing = StandingBodies()
        self._surfaces: dict[Walker, tuple[WalkableSurface, int]] = {}  # each with the revision that it shows
        self._fields: dict[tuple[WalkableSurface, int, Hashable], list[FlowField]] = {}  # newest first
        self._running: list[FlowField] = []
        self._floors: dict[tuple[WalkableSurface, bytes], int] = {}
        self._tick = -1
        self._work_left = 0
        self._spare_plans = 0
        self._queue: dict[Hashable, None] = {}
        self._called: list[Hashable] = []  # those from the queue whose turn it is

    def begin_tick(self, game: GameContext) -> None:
        """Every path-finder calls it. It acts for the first one in a tick."""
        if self._tick == game.ticks:
            return
        self._tick = game.ticks
        self._floors = {}
        share = 0 if self.standing.update(game) else 1  # in a large level, a look at the bodies is a tick's work
        self._called = list(self._queue)[: share * _PLANS_PER_TICK]
        for asker in self._called:
            del self._queue[asker]
        self._spare_plans = share * _PLANS_PER_TICK - len(self._called)
        self._work_left = share * _SEARCH_WORK_PER_TICK
        while self._running and self._work_left > 0:
            self._spread(self._running.pop(0))
        if not self._tick % _FORGET_AFTER_TICKS:
            self._forget()

    def may_plan(self, asker: Hashable) -> bool:
        """Returns whether it is the asker's turn. If not, it joins the queue."""
        if asker in self._called:
            return True
        if self._spare_plans:
            self._spare_plans -= 1
            return True
        self._queue[asker] = None
        return False

    def floor_under_goal(self, surface: WalkableSurface, goal: Array) -> int:
        """Returns what `floor_under` does, which a crowd with one goal then asks only once in a tick."""
        if (key := (surface, goal.tobytes())) not in self._floors:
            self._floors[key] = floor_under(surface, goal)
        return self._floors[key]

    def surface_for(self, game: GameContext, walker: Walker) -> WalkableSurface:
        old, revision = self._surfaces.get(walker, (None, None))
        if old is not None and revision == self.standing.revision:
            return old
        standing = self.standing.bodies
        snapshot = take_snapshot(
            game.tree, game.physics, include=lambda it: it in standing and walker.is_stopped_by(it)
        )
        if old is None:
            surface = WalkableSurface.build(snapshot, walker.agent, top_down=walker.is_top_down)
            _ = surface.points, surface.regions  # they are slow to work out, which is best done as the scene loads
        elif (surface := old.updated(snapshot)) is not old:
            self._forget(old)
        self._surfaces[walker] = surface, self.standing.revision
        return surface

    def route(self, surface: WalkableSurface, start: int, goal: int, target: Hashable | None) -> list[int] | None:
        """Returns the first cells of a way between two cells of one region, or None until a search gets there.

        `target` is what stands at the goal, if that may move. The way may then lead to where it was a moment ago: the
        further off it is, the less that matters.
        """
        fields = self._fields.setdefault((surface, surface.regions.item(start), target or goal), [])
        points = surface.points
        slack = _GOAL_SLACK * math.dist(points[start], points[goal])
        fresh = [it for it in fields if math.dist(points[it.goal], points[goal]) <= slack]
        if not any(it.reaches(start) for it in fresh):
            running = [it for it in fields if not it.is_finished]
            if joined := [it for it in running if it in fresh or len(running) >= _MAX_RUNNING_PER_TARGET]:
                joined[0].wanted.append(start)
                joined[0].last_used = self._tick
            else:
                fields.insert(0, self._start_search(surface, start, goal))
                fresh.insert(0, fields[0])
                if len(fields) > _MAX_FIELDS_PER_TARGET:
                    fields.remove(min((it for it in fields if it.is_finished), key=lambda it: it.last_used))
        if best := next((it for it in (*fresh, *fields) if it.reaches(start)), None):
            best.last_used = self._tick
        return best.route(start, _ROUTE_CELLS) if best else None

    def _start_search(self, surface: WalkableSurface, start: int, goal: int) -> FlowField:
        field = FlowField(surface, goal)
        field.wanted, field.last_used = [start], self._tick
        self._spread(field)
        return field

    def _spread(self, field: FlowField) -> None:
        self._work_left = field.spread(self._work_left)
        if not field.is_finished:
            self._running.append(field)

    def _forget(self, outdated: WalkableSurface | None = None) -> None:
        """Drops the fields of a surface that has changed, and those that nobody has used for a while."""
        for key, fields in list(self._fields.items()):
            fields[:] = [it for it in fields if self._tick - it.last_used < _FORGET_AFTER_TICKS]
            if key[0] is outdated or not fields:
                del self._fields[key]
        kept = {it for fields in self._fields.values() for it in fields}
        self._running = [it for it in self._running if it in kept]
