"""Makes the real player jump: along a link, on and off moving platforms, and back to safety from mid-air."""

from collections.abc import Callable

import numpy as np

from diorama.editor.explore.jumps.model import Ending, try_jumps
from diorama.editor.explore.jumps.plans import Effort, effort_for, flat_length, plain_plans
from diorama.editor.explore.jumps.steering import JumpSteering
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE, Link
from diorama.editor.explore.level.places import Kind
from diorama.editor.explore.play.locating import Locator
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.play.walking import OffRoute, Walker
from diorama.runtime.geometry.rotations import Array

_MAX_FLIGHT_STEPS = 480
_MAX_BOUNCE_STEPS = 900
_MIN_BOUNCE = 0.2  # of the jump speed. A 3D player rises a little as it runs.
_STALLED_STEPS = 8
_STEPS_PER_LOOK = 5
_LEAD_SECONDS = 0.1  # how far ahead of a moving platform it aims
_LANDINGS_TRIED = 48
_SAFETY = (1.1, 1.1, 1.0)  # stretches a jump to or from a platform, whose motion is only guessed


class Jumper:
    def __init__(self, run: Run, level: LevelMap, walker: Walker, locator: Locator) -> None:
        self._run, self._level, self._walker, self._locator = run, level, walker, locator
        self._rows, self._abilities = level.places.rows, run.abilities
        self._presses = 0  # of jump, since it left the ground

    def take(self, link: Link, is_done: Callable[[], bool], use: str = "") -> bool:
        """Returns whether it landed where the link ends, or `is_done`. It may still be in the air."""
        try:
            plan = self._prepare(link)
        except OffRoute:
            return False
        return plan is not None and self.fly(plan, link.end, is_done, use)

    def is_launched(self) -> bool:
        run = self._run
        return not run.is_grounded and not run.holds_jump and run.velocity[2] > 0.5 * self._abilities.jump_speed

    def fly(self, plan: Array, end: int, is_done: Callable[[], bool] = lambda: False, use: str = "") -> bool:
        run, abilities = self._run, self._abilities
        steering = JumpSteering(abilities, plan)
        end_kind = self._rows["kind"][end] if end != NO_PLACE else None
        ends_in_a_bounce = end != NO_PLACE and (end_kind == Kind.BOUNCE or self._rows["is_bouncy"][end])
        is_held_from_before, stalled = run.holds_jump, 0
        for step in range(_MAX_FLIGHT_STEPS):
            if end_kind == Kind.PLATFORM:
                plan["aim"] = self._locator.position_of(end) + self._locator.velocity_of(end) * _LEAD_SECONDS
            controls, offset = steering.step(run.motion), plan["aim"][0] - run.feet
            is_held_from_before &= bool(run.velocity[2] > 0)
            jump = bool(controls.holds_jump[0]) or is_held_from_before
            self._presses = (0 if run.is_grounded else self._presses) + (jump and not run.holds_jump)
            grabs = end_kind == Kind.LADDER and abs(offset[0]) < abilities.radius and not run.is_grounded
            up = -1 if controls.holds_down[0] else int(grabs)
            velocity = None if up else controls.velocity[0]
            was_falling = run.velocity[2] < 0
            run.step(velocity, jump=jump, dash=bool(controls.holds_dash[0]), up=up, use=use if step % 2 else "")

            if is_done():
                return True
            if ends_in_a_bounce and was_falling and run.velocity[2] > _MIN_BOUNCE * abilities.jump_speed and not jump:
                return True
            if run.is_grounded and end != NO_PLACE and step > 2 and self._has_landed_at(end):
                return True
            stalled = stalled + 1 if run.is_grounded and flat_length(run.velocity) < 0.1 * abilities.walk_speed else 0
            could_rise = abilities.height + abilities.rise(abilities.jump_speed) * plan["jumps"][0]
            has_missed = run.velocity[2] <= 0 and offset[2] > could_rise
            has_come_down = run.is_grounded and step > 20 and offset[2] > abilities.step_height and plan["jumps"][0]
            if stalled > _STALLED_STEPS or has_come_down or (has_missed and not plan["first_wall"][0]):
                break
        return False

    def land(self) -> None:
        """Steers from mid-air to the nearest safe place that it can get to, or else just falls."""
        run = self._run
        for _ in range(6):
            if run.is_grounded or self._is_about_to_land():
                break
            plan, end = self._best_landing()
            if plan is not None:
                self.fly(plan, end)
            for _ in range(20):
                if not run.is_grounded:
                    run.step()
        for _ in range(_MAX_FLIGHT_STEPS):
            if run.is_grounded:
                return
            run.step()

    def _has_landed_at(self, end: int) -> bool:
        place, rows = self._locator.place_of_player(), self._rows
        if place == NO_PLACE or rows["region"][place] != rows["region"][end]:
            return False
        offset = self._locator.position_of(end) - self._run.feet
        if rows["kind"][end] == Kind.FLOOR and abs(offset[2]) > self._abilities.height:
            return False  # a region can wind over itself, as stairs do
        # It has not landed safely while it hangs over the edge.
        is_on_top = rows["kind"][end] == Kind.FLOOR and rows["margin"][place] > self._abilities.radius / 2
        return bool(is_on_top or rows["kind"][end] == Kind.LADDER or flat_length(offset) < self._abilities.radius)

    def _is_about_to_land(self) -> bool:
        run = self._run
        floor = self._level.terrain.floor_heights(run.feet[None])[0]
        is_falling_straight = run.velocity[2] <= 0 and flat_length(run.velocity) < 1e-3
        return bool(is_falling_straight and run.feet[2] - floor < self._abilities.step_height)

    def _best_landing(self) -> tuple[Array | None, int]:
        run, abilities, level = self._run, self._abilities, self._level
        jumps_left = max(abilities.max_jumps - max(self._presses, 1), 0)
        samples = self._firm_samples()
        middles = self._locator.platform_middles()
        places = np.concatenate([samples, middles]).astype(int)
        aims = np.vstack([level.places.points[samples], *map(self._locator.position_of, middles)])
        offsets = aims - run.feet
        is_low_enough = offsets[:, 2] < abilities.apex(max(run.velocity[2], 0), jumps_left) + abilities.step_height
        drift = run.velocity * (1, 1, 0) * 0.15
        costs = flat_length(offsets - drift) + np.abs(offsets[:, 2]) / 2
        costs += 4 * np.maximum(abilities.radius - self._rows["margin"][places], 0)
        rows = np.flatnonzero(is_low_enough)
        rows = rows[costs[rows].argsort(kind="stable")]
        first_of_each_region = np.sort(np.unique(self._rows["region"][places[rows]], return_index=True)[1])
        rows = rows[np.union1d(first_of_each_region[:_LANDINGS_TRIED], np.arange(min(len(rows), _LANDINGS_TRIED)))]
        if not len(rows):
            return None, NO_PLACE

        plans = plain_plans(abilities, np.tile(run.feet, (len(rows), 1)), aims[rows])
        plans["launch"], plans["jumps"] = run.velocity[2] or -1e-6, 1 + jumps_left
        plans["first_wall"], plans["dashes"], plans["speed"] = 0, False, abilities.top_speed
        plans["air_jump_speed"] = np.minimum(plans["air_jump_speed"], abilities.jump_speed / 2)
        arrived = np.flatnonzero(try_jumps(plans, abilities, level.terrain, run.velocity).endings == Ending.ARRIVED)
        if not len(arrived):
            return None, NO_PLACE
        # It would rather not drop into a place that it may be unable to leave.
        groups = level.round_trip_groups()
        best = min(arrived, key=lambda it: groups[places[rows[it]]] != groups[self._locator.last_place])
        return plans[best : best + 1], int(places[rows[best]])

    def _prepare(self, link: Link) -> Array | None:
        """Gets the player to where a link starts, at the right moment, and returns the plan for it."""
        plan, kind = link.plan.copy(), self._rows["kind"][link.source]
        if kind == Kind.BOUNCE:
            return self._bounce_for(plan, is_spring=not self._rows["is_bouncy"][link.source])
        if kind != Kind.PLATFORM and not self._run.is_climbing:
            self._walker.stop_at(plan["start"][0])
        elif self._run.holds_jump:
            self._run.step()
        if patience := max(map(self._locator.steps_per_round, (link.source, link.end))):
            return self._wait_for_platform(link, patience)
        return plan

    def _bounce_for(self, plan: Array, is_spring: bool) -> Array | None:
        """Bounces on the spot until a bounce is high enough."""
        run, pad = self._run, plan["start"][0]
        for _ in range(_MAX_BOUNCE_STEPS):
            speed = float(run.velocity[2])
            if self.is_launched() and abs(run.feet[2] - pad[2]) < self._abilities.height:
                effort = effort_for(self._abilities, (plan["aim"][0] - pad) * 1.1, speed)
                if speed >= 0.9 * plan["launch"][0] or effort <= min(plan["effort"][0], Effort.DASH):
                    return plan
            if not run.is_grounded or run.holds_jump or flat_length(pad - run.feet) > self._abilities.radius:
                self._walker.step_toward(pad)
            elif is_spring:  # it throws only what enters it
                floors = self._level.places.points[self._firm_samples()]
                self._walker.stop_at(floors[np.linalg.norm(floors - pad, axis=1).argmin()])
            else:
                run.step(jump=True)
        return None

    def _firm_samples(self) -> Array:
        samples = self._level.finder.samples
        return np.asarray(samples[(self._rows["kind"][samples] == Kind.FLOOR) & ~self._rows["is_bouncy"][samples]])

    def _wait_for_platform(self, link: Link, patience: int) -> Array | None:
        """Waits for a safe moment to jump. If one round of the platform brings none, it takes the first chance."""
        run, locator = self._run, self._locator
        is_riding = self._rows["kind"][link.source] == Kind.PLATFORM
        for step in range(2 * patience):
            start = locator.position_of(link.source) if is_riding else link.plan["start"][0]
            is_ready = run.is_grounded and not run.holds_jump and flat_length(start - run.feet) < self._abilities.radius
            looks = is_ready and step % _STEPS_PER_LOOK == 0
            if looks and (plan := self._plan_for_now(link, is_careful=step < patience)) is not None:
                return plan
            if run.feet[2] < start[2] - 2 * self._abilities.height:
                return None
            self._walker.step_toward(start)
        return None

    def _plan_for_now(self, link: Link, is_careful: bool) -> Array | None:
        run, abilities, locator = self._run, self._abilities, self._locator
        aim = link.plan["aim"][0] if link.end == NO_PLACE else locator.position_of(link.end)
        seconds = abilities.flight_seconds(aim[2] - run.feet[2], abilities.jump_speed, 0)
        later = aim + locator.velocity_of(link.end) * seconds
        carried = later - locator.velocity_of(link.source) * (1, 1, 0) * seconds
        offsets = (np.array([aim, later, carried]) - run.feet) * _SAFETY if is_careful else (later - run.feet)[None]
        if effort_for(abilities, offsets).max() > (Effort.DASH if is_careful else Effort.TIGHT):
            return None
        planned_drop = max(link.plan["start"][0, 2] - link.plan["aim"][0, 2], 0)
        if is_careful and -offsets[:, 2].min() > planned_drop + abilities.height:
            return None
        plans = np.concatenate([plain_plans(abilities, run.feet[None], later[None]), link.plan])
        plans["start"], plans["aim"], plans["run_up"], plans["jumps_at_edge"] = run.feet, later, 0, False
        plans["jumps"] = np.maximum(plans["jumps"], min(abilities.max_jumps, 1))
        for name in ("support", "lands", "slack", "headroom"):
            plans[name] = link.plan[name]
        arrived = np.flatnonzero(try_jumps(plans, abilities, self._level.terrain).endings == Ending.ARRIVED)
        return plans[arrived[:1]] if len(arrived) else None
