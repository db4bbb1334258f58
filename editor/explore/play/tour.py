"""Visits the targets of a level, nearest first, in as few runs as it can. The one that ends the level comes last."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from diorama.editor.explore.findings import TargetKind
from diorama.editor.explore.level.level_map import Approach, LevelMap, Routes
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.editor.explore.play.run import Interrupted

_MAX_FAILURES = 14  # on the way to one target
_FAILURES_TO_POSTPONE = 4
_CHEAP_REPLAY_STEPS = 900  # a fall later than this is played on from, where the game allows
_GLANCE_SECONDS = 0.3
_WATCH_SECONDS = 3.0
_MAX_WATCHES = 40
_GROUPS_COMPARED = 16
_MAY_OPEN_DOORS = (TargetKind.PICKUP, TargetKind.TRIGGER, TargetKind.INTERACTABLE)


class _Trip(NamedTuple):
    target: Target
    approach: Approach


class Tour:
    def __init__(self, explorer: Explorer, goals: Collection[Target], wants_win: bool) -> None:
        """To win, it also goes to the goals that have a proof already."""
        self._explorer, self._knowledge = explorer, explorer.knowledge
        self._goals, self._wants_win = list(goals), wants_win
        self._failures = Counter[Target]()
        self._fatal: set[Target] = set()  # reaching these ended a run
        self._urgent: set[Target] = set()  # a door has just opened to these, and it may close again
        self._retried_switches: set[Target] = set()
        self._wants_whole_map = False
        self._watches = 0
        self._watched_at: tuple[int, int] | None = None

    def run(self) -> None:
        """Goes on from the explorer's run, and then from earlier milestones for the goals that are left."""
        self._wants_whole_map = True
        self.play_on()
        self.go_back_for_the_rest()

    def go_back_for_the_rest(self) -> None:
        self._wants_win = False
        tried: set[tuple[int, int]] = set()
        while milestone := self._milestone_for_the_rest(tried):
            self._explorer.go_back_to(milestone)
            self.play_on()

    def play_on(self) -> None:
        """Plays until no more goals can be reached in this run."""
        explorer = self._explorer
        place = explorer.settle()
        while place != NO_PLACE:
            routes = explorer.level.routes_from(place)
            trips = self._trips(routes)
            is_ending = all(self._comes_last(it.target) for it in trips)
            if is_ending and (self._try_to_open_the_way(trips, routes) or self._map_what_has_opened()):
                place = explorer.settle()
            elif trips:
                place = self._make_trip(self._choose(trips, place), routes, place)
            else:
                break

    def _pending(self) -> list[Target]:
        run, proofs = self._explorer.run, self._knowledge.proofs
        goals = (it for it in self._goals if it not in run.reached and self._failures[it] < _MAX_FAILURES)
        return [it for it in goals if not it.group and (self._wants_win or it.path not in proofs)]

    def _trips(self, routes: Routes, targets: Collection[Target] | None = None) -> list[_Trip]:
        tree, level = self._explorer.run.game.tree, self._explorer.level
        targets = self._pending() if targets is None else targets
        present = (it for it in targets if (node := tree.find(it.path)) and getattr(node, "enabled", True))
        return [_Trip(it, approach) for it in present if (approach := level.approach(it, routes))]

    def _comes_last(self, target: Target) -> bool:
        return target.ends_level or target in self._fatal

    def _choose(self, trips: list[_Trip], place: int) -> _Trip:
        """Leaves a one-way drop until it has been everywhere else, and then takes the one that cuts off the least."""
        level = self._explorer.level
        groups = level.round_trip_groups()
        trips = sorted(trips, key=lambda it: (it.target not in self._urgent, it.approach.cost))
        trips = [it for it in trips if not self._comes_last(it.target)] or trips
        trips = [it for it in trips if self._failures[it.target] < _FAILURES_TO_POSTPONE] or trips
        if near := [it for it in trips if groups[it.approach.place] == groups[place] or it.target in self._urgent]:
            return near[0]
        first_of_each_group = list({groups[it.approach.place]: it for it in reversed(trips)}.values())
        compared = sorted(first_of_each_group, key=lambda it: it.approach.cost)[:_GROUPS_COMPARED]
        return max(compared, key=lambda it: len(self._trips(level.routes_from(it.approach.place))))

    def _make_trip(self, trip: _Trip, routes: Routes, place: int) -> int:
        """Returns where the player is after it."""
        explorer, target = self._explorer, trip.target
        run, route = explorer.run, routes.to(trip.approach.place)
        if self._has_changed_along(route) and explorer.update_map():
            return explorer.settle()
        start = Milestone(run.tape, run.steps, explorer.level, place)
        respawns, hits = run.respawns, run.hits
        with suppress(Interrupted):
            run.wait(int(explorer.random.integers(40)) if self._failures[target] > 1 else 0)  # enemies move on
            explorer.pilot.go_to_target(target, route, trip.approach)
        is_reached = target in run.reached
        place = explorer.settle()
        if run.is_won and (is_reached or not self._is_worth_avoiding_the_end(target)):
            return NO_PLACE
        has_fallen = place == NO_PLACE or run.respawns > respawns

        if is_reached and not has_fallen:
            explorer.add_milestone(place)
            return self._glance_after(target, place) if target.is_switch else place
        if is_reached and self._comes_last(target):
            return place
        if is_reached:
            self._fatal.add(target)
        else:
            self._failures[target] += 1
            if place != NO_PLACE and explorer.update_map():
                place = explorer.settle()
        if is_reached or not self._can_play_on(target, place, start, is_harmed=has_fallen or run.hits > hits):
            explorer.go_back_to(self._earlier(start) if self._failures[target] % 4 == 3 and has_fallen else start)
            return explorer.settle()
        return place

    def _is_worth_avoiding_the_end(self, target: Target) -> bool:
        """A run that is won on the way to a target is kept as the win, and the target is tried once more."""
        return not self._failures[target] and not target.ends_level

    def _can_play_on(self, target: Target, place: int, start: Milestone, is_harmed: bool) -> bool:
        if place == NO_PLACE or (is_harmed and start.steps < _CHEAP_REPLAY_STEPS):
            return False
        level = self._explorer.level
        is_still_in_reach = level.approach(target, level.routes_from(place))
        has_stayed = level is start.level and level.reached_from([place])[start.place]
        is_shut_out = level is not start.level and self._failures[target] > 1  # as by a door that closes by itself
        return bool(is_still_in_reach or has_stayed or is_shut_out)

    def _earlier(self, start: Milestone) -> Milestone:
        """Returns a milestone some way back, since what went wrong may have begun before this trip."""
        before = [it for it in self._knowledge.milestones if it.steps < start.steps and _leads_to(it, start)]
        return before[max(len(before) - 2, 0)] if before else start

    def _has_changed_along(self, route: list[int]) -> bool:
        level = self._explorer.level
        surface, changed = level.terrain.surface, self._explorer.survey().changed_bodies(level.survey)
        bodies = np.unique(surface.bodies[[it for it in route if it < len(surface)]])
        return any(surface.body_paths[it] in changed for it in bodies)

    def _glance_after(self, switch: Target, place: int) -> int:
        """Sees whether a switch has opened the way to a goal that was out of reach."""
        explorer = self._explorer
        in_reach = {it.target for it in self._trips(explorer.level.routes_from(place))}
        if in_reach >= set(self._pending()):
            return place
        with suppress(Interrupted):
            explorer.watch(_GLANCE_SECONDS, leaves_sinking_floor=True)
        if (place := explorer.settle()) != NO_PLACE:
            self._urgent = {it.target for it in self._trips(explorer.level.routes_from(place))} - in_reach
            explorer.add_milestone(place)
        return place

    def _try_to_open_the_way(self, trips: list[_Trip], routes: Routes) -> bool:
        """When goals are out of reach, waits for the level to change, or uses a switch. Returns whether it did."""
        explorer = self._explorer
        run = explorer.run
        if len(trips) == len(self._pending()) or self._watches >= _MAX_WATCHES:
            return False
        if self._watched_at != (id(run), len(run.reached)):
            self._watched_at, self._watches = (id(run), len(run.reached)), self._watches + 1
            with suppress(Interrupted):
                if not explorer.watch(_GLANCE_SECONDS):
                    explorer.watch(_WATCH_SECONDS)
            if (place := explorer.settle()) != NO_PLACE:
                explorer.add_milestone(place)
            return True
        others = [it for it in self._knowledge.targets if not (it.ends_level or it in run.reached or it in self._goals)]
        keys = [it for it in others if it.kind in _MAY_OPEN_DOORS and self._failures[it] < _MAX_FAILURES]
        switches = [it for it in run.reached if it.is_switch and it not in self._retried_switches]
        if not (found := self._trips(routes, keys) or self._trips(routes, switches)):
            return False
        trip = min(found, key=lambda it: it.approach.cost)
        if trip.target in run.reached:
            self._retried_switches.add(trip.target)
            del run.reached[trip.target]
            self._watched_at = id(run), len(run.reached) + 1
        self._make_trip(trip, routes, routes.to(trip.approach.place)[0])
        return True

    def _map_what_has_opened(self) -> bool:
        """Behind a door that no goal needed, there may still be traps. Returns whether the level has changed."""
        explorer = self._explorer
        is_wanted, self._wants_whole_map = self._wants_whole_map, False
        if not (is_wanted and explorer.update_map()):
            return False
        if (place := explorer.settle()) != NO_PLACE:
            explorer.add_milestone(place)
        return True

    def _milestone_for_the_rest(self, tried: set[tuple[int, int]]) -> Milestone | None:
        """Returns the earliest milestone from which a goal that has no proof can be reached."""
        proofs = self._knowledge.proofs
        unproved = (it for it in self._goals if it.path not in proofs and not it.group)
        left = [it for it in unproved if self._failures[it] < _MAX_FAILURES]
        for milestone in distinct_milestones(self._knowledge.milestones) if left else ():
            routes = milestone.level.routes_from(milestone.place)
            key = id(milestone), len(left)
            if key not in tried and any(milestone.level.approach(it, routes) for it in left):
                tried.add(key)
                return milestone
        return None


def _leads_to(earlier: Milestone, later: Milestone) -> bool:
    return earlier.tape.up_to(earlier.steps).events == later.tape.up_to(earlier.steps).events


def distinct_milestones(milestones: list[Milestone]) -> list[Milestone]:
    """Returns the first milestone in each part of each map. From the others, nothing more can be reached."""
    groups = {level: level.round_trip_groups() for level in {it.level for it in milestones}}
    firsts: dict[tuple[LevelMap, int], Milestone] = {}
    for milestone in milestones:
        firsts.setdefault((milestone.level, groups[milestone.level][milestone.place]), milestone)
    return list(firsts.values())
