"""Steers the real player along the ground and up ladders, and hops over the enemies that it meets."""

from collections.abc import Callable

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS
from diorama.editor.explore.jumps.plans import flat_length
from diorama.editor.explore.jumps.steering import arriving_velocity
from diorama.editor.explore.level.survey import moving_hazards
from diorama.editor.explore.play.run import Run
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body

_WINDOW = 16  # how many points of a route ahead it may skip to
_STALLED_STEPS_TO_HOP = 20
_STALLED_STEPS = 70
_STRAIGHT = 0.9  # the cosine of the widest bend that it takes at full speed
_DODGE_SECONDS = np.linspace(0, 1, 5)[:, None]


class Stuck(Exception):
    """Something that the map does not know of is in the way."""

    def __init__(self, index: int) -> None:
        self.index = index  # of the point of the route that it could not get to


class OffRoute(Exception):
    """It has fallen or been pushed from its route."""


class Walker:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._hazards = moving_hazards(run.game, run.body)
        self._last_seen: dict[Body, tuple[int, Array]] = {}

    def follow(self, points: Array, margins: Array, is_done: Callable[[], bool], patience: int = 0) -> None:
        """Walks to near the end of a route. `patience` is further steps to wait for the way to clear."""
        run, abilities = self._run, self._run.abilities
        along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
        index = stalled = 0
        while not is_done():
            distances = flat_length(points[index : index + _WINDOW] - run.feet)
            advance = int(distances.argmin())
            index, stalled = index + advance, 0 if advance else stalled + 1
            is_level = abs(points[index, 2] - run.feet[2]) < abilities.height
            if distances[advance] > 8 * abilities.radius or (run.is_grounded and not is_level):
                raise OffRoute
            if run.feet[2] < points[index, 2] - 2 * abilities.height:
                raise OffRoute
            remaining = along[-1] - along[index] + distances[advance]
            if remaining < 1.5 * abilities.radius and run.is_grounded:
                return
            if stalled > _STALLED_STEPS + patience:
                raise Stuck(min(index + 2, len(points) - 1))

            is_near_drop = margins[index : index + _WINDOW // 2].min() < 1.5 * abilities.radius
            look_ahead = abilities.radius * (1.2 if is_near_drop or stalled > 5 else 2.5)
            near, far = np.minimum(along.searchsorted(along[index] + look_ahead * np.array([1, 3])), len(points) - 1)
            heading, beyond = (points[near] - run.feet)[:2], (points[far] - points[near])[:2]
            length = max(float(flat_length(heading)), 1e-9)
            is_bending = heading @ beyond < _STRAIGHT * length * flat_length(beyond)
            speed = abilities.top_speed if not is_bending else abilities.walk_speed * (0.6 if is_near_drop else 1)
            offset = heading / length * (length + along[-1] - along[near])
            self._step(self._arriving(offset, speed), must_hop=stalled % _STALLED_STEPS == _STALLED_STEPS_TO_HOP)

    def step_toward(self, point: Array, use: str = "") -> None:
        self._step(self._arriving(point - self._run.feet, self._run.abilities.top_speed), use=use)

    def stop_at(self, point: Array) -> None:
        """Comes to rest at a point that is near, or as near to it as it gets in a moment."""
        run, abilities = self._run, self._run.abilities
        for step in range(90):
            is_slow = flat_length(run.velocity) < 0.15 * abilities.walk_speed
            is_there = flat_length(point - run.feet) < abilities.radius / 4
            if run.is_grounded and is_slow and (is_there or step > 15) and not run.holds_jump:
                return
            self.step_toward(point)
        raise OffRoute

    def climb_to(self, point: Array, is_done: Callable[[], bool]) -> None:
        """Takes the ladder that is at hand, to the height of a point on it."""
        run, abilities = self._run, self._run.abilities
        stalled = 0
        while not is_done() and abs(rise := point[2] - run.feet[2]) > 0.75 * abilities.climb_speed * STEP_SECONDS:
            is_at_ladder = run.is_climbing or abs(point[0] - run.feet[0]) < abilities.radius / 2
            if is_at_ladder:
                run.step(up=float(np.sign(rise)) * (0.55 if abs(rise) < abilities.radius else 1))
            else:
                self.step_toward(point)
            stalled = stalled + 1 if run.velocity[2] * rise <= 0 else 0
            if stalled > 3 and abs(rise) < 1.5 * abilities.radius:  # a floor ends the ladder
                return
            if stalled > _STALLED_STEPS:
                raise Stuck(-1)

    def _arriving(self, offset: Array, speed: float) -> Array:
        abilities = self._run.abilities
        control = 1 if self._run.is_grounded else abilities.air_control
        return arriving_velocity(offset, speed, abilities.acceleration * max(control, 0.05))

    def _step(self, velocity: Array, must_hop: bool = False, use: str = "") -> None:
        run = self._run
        is_threatened = self._is_threatened(velocity)
        hops = run.is_grounded and not run.is_climbing and not run.holds_jump and (must_hop or is_threatened)
        run.step(velocity, jump=hops or (run.holds_jump and run.velocity[2] > 0), use=use)

    def _is_threatened(self, velocity: Array) -> bool:
        """Returns whether an enemy will be met as soon as a jump could be above it."""
        run, abilities, physics = self._run, self._run.abilities, self._run.game.physics
        if not (self._hazards and abilities.max_jumps):
            return False
        self._hazards = [it for it in self._hazards if it in run.game.tree]
        positions = run.game.tree.poses.rigid[[it.pose_slot for it in self._hazards], :3]
        distances = np.linalg.norm(abilities.layout.to_ground(positions) - run.feet, axis=1)
        is_threatened = False
        for index in np.flatnonzero(distances < abilities.top_speed + 4 * abilities.height):
            hazard = self._hazards[index]
            if not (hazard.enabled and physics.has_body(hazard)):
                continue
            low, high = np.sort(abilities.layout.to_ground(physics.bounds_of(hazard)), axis=0)
            step, before = self._last_seen.get(hazard, (-1, low))
            self._last_seen[hazard] = run.steps, low
            own_velocity = (low - before)[:2] / STEP_SECONDS * (step == run.steps - 1)
            if low[2] > run.feet[2] + abilities.height or high[2] < run.feet[2]:
                continue
            seconds = 0.08 + 1.3 * (high[2] - run.feet[2]) / abilities.jump_speed
            path = run.feet[:2] + (velocity - own_velocity) * seconds * _DODGE_SECONDS
            is_inside = (path > low[:2] - abilities.radius) & (path < high[:2] + abilities.radius)
            is_threatened |= bool(is_inside.all(axis=1).any())
        return is_threatened
