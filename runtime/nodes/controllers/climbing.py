"""Climbing in 2D: taking hold of a ladder, moving on it, and standing on its top."""

import math

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.ladders import Ladder, ladders_in
from diorama.runtime.nodes.controllers.one_way import one_way_floor
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody2D
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.protocols import GameContext

STICK_THRESHOLD = 0.5  # how far the stick must go to count as up, down or sideways

_TOLERANCE = 1.5  # pixels within which feet are level with a ladder's top
_REST_GAP = 0.4  # pixels between feet and floor, as physics leaves on any other
_CENTRING_SPEED = 2.0  # as a multiple of the climbing speed
_REGRAB_SECONDS = 0.3


class Climber:
    """The state of one character's climbing. Call `look_around` at the start of each step."""

    def __init__(self) -> None:
        self.ladder: Ladder | None = None  # the one that it holds
        self._ladders: list[Ladder] = []
        self._x = self._half_width = self._head = self._feet = 0.0  # as the step began
        self._place = np.zeros(2)
        self._owner_place: tuple[Body, Array] | None = None
        self._seconds_since_jump = math.inf

    def look_around(self, game: GameContext, body: CharacterBody2D, speed: float) -> None:
        box = game.physics.bounds_of(body)[:, :2]
        (left, self._head), (right, self._feet) = box.tolist()
        self._x, self._half_width = (left + right) / 2, (right - left) / 2
        self._place = body.rigid_pose[:2].copy()
        reach = 2 * (math.hypot(*body.velocity) + speed) * game.dt + body.step_height + 4 * _TOLERANCE
        self._ladders = ladders_in(game, box + np.array([[-reach], [reach]]), body) if speed else []
        self._seconds_since_jump += game.dt

    def update_hold(self, game: GameContext, body: CharacterBody2D, stick: Array) -> None:
        """Takes hold of a ladder if the stick asks for that, and lets go of one that is out of reach."""
        within_reach = [it for it in self._ladders if self._is_in_reach(it)]
        if not self.ladder:
            if abs(stick[1]) < STICK_THRESHOLD or self._seconds_since_jump < _REGRAB_SECONDS:
                return
            if stick[1] < 0:
                within_reach = [it for it in within_reach if it.top < self._feet - _TOLERANCE]
            elif body.is_on_floor() and not (within_reach and one_way_floor(game, body)):
                return
            else:
                within_reach = [it for it in within_reach if it.bottom > self._feet + _TOLERANCE]
            self._owner_place = None
        self.ladder = min(within_reach, key=lambda it: abs(it.middle - self._x), default=None)

    def jump_off(self) -> None:
        self.ladder = None
        self._seconds_since_jump = 0.0

    def velocity(self, stick: Array, speed: float, dt: float) -> tuple[float, float]:
        """Going up or down also centres the body on the ladder, so that it fits through a gap in a floor."""
        ladder = self.ladder
        assert ladder
        if abs(stick[1]) >= STICK_THRESHOLD:
            leeway = max((ladder.right - ladder.left) / 2 - 1.5 * self._half_width, 0)
            off_centre = np.clip(self._x, ladder.middle - leeway, ladder.middle + leeway) - self._x
            across = np.clip(off_centre / dt, -_CENTRING_SPEED * speed, _CENTRING_SPEED * speed)
            down = math.copysign(math.hypot(*stick), stick[1]) * speed
        else:
            across, down = stick[0] * speed, 0.0
        place = ladder.owner.rigid_pose[:2].copy()
        owner, last_place = self._owner_place or (None, place)
        carried = (place - last_place) / dt if owner is ladder.owner else np.zeros(2)
        self._owner_place = ladder.owner, place
        return float(across + carried[0]), float(max(down, (ladder.top - _REST_GAP - self._feet) / dt) + carried[1])

    def goes_on_below(self, step: float) -> bool:
        """Returns whether the ladder that it holds still reaches below its feet after a step down of this length."""
        return bool(self.ladder and self.ladder.bottom > self._feet + _TOLERANCE + step)

    def land_on_top(self, body: CharacterBody2D) -> None:
        """After the body's move, stands it on a ladder's top that its feet have reached or have just fallen past."""
        pose, result = body.rigid_pose.copy(), body.last_move_result
        x, feet = pose[:2] - self._place + (self._x, self._feet)
        highest = (feet if self.ladder else self._feet) - _TOLERANCE
        lowest = feet - _REST_GAP if body.is_on_floor() else feet + 2 * _REST_GAP  # a real floor beside it comes first
        tops = [it for it in self._ladders if it.left - self._half_width < x < it.right + self._half_width]
        ladder = min((it for it in tops if highest <= it.top <= lowest), key=lambda it: it.top, default=None)
        if ladder and result:
            pose[1] += ladder.top - _REST_GAP - feet
            body.tree.poses.place_in_world(np.array([body.pose_slot]), pose[None])
            result.floor = RayHit(ladder.owner, np.array([x, ladder.top, 0.0]), np.array(body.up), _REST_GAP, True)
            body.velocity = (body.velocity[0], 0.0)

    def _is_in_reach(self, ladder: Ladder) -> bool:
        margin = self._half_width / 2
        hands = self._head + (self._feet - self._head) / 4
        is_level = ladder.top <= self._feet + _TOLERANCE and ladder.bottom >= hands
        return is_level and ladder.left - margin <= self._x <= ladder.right + margin
