"""A random player, and bounds on its jumps. Lengths are in metres, also in 2D.

`rise` and `gap` are what the real controller is sure to manage. `rise_limit` and `gap_limit` are what it can't exceed.
"""

import math
from dataclasses import dataclass

STEP_SECONDS = 1 / 60
DASH_SECONDS = 0.15
REACHABLE = 0.9  # the largest share of `rise` or `gap` that a level asks for
UNREACHABLE = 1.15  # the smallest share of a limit that counts as out of reach

_TERMINAL_SPEED = 20.0
_LOOK_AHEAD = 0.2  # how far in front of its body the 3D controller feels for a step


@dataclass(frozen=True)
class Player:
    dimension: int
    radius: float
    height: float
    speed: float
    sprint: float
    jump_speed: float
    jumps: int
    fall_gravity: float
    jump_cut: float
    air_control: float
    coyote: float
    step_height: float
    respawns: bool
    dash_speed: float = 0.0
    climbs: bool = False
    drops_through: bool = False
    wall_jumps: bool = False
    is_top_down: bool = False

    @property
    def gravity(self):
        return 9.81 if self.dimension == 3 else 9.8

    @property
    def single_rise(self):
        """Integrating in steps loses half a step's worth of height."""
        return self.jump_speed**2 / (2 * self.gravity) - self.jump_speed * STEP_SECONDS / 2

    @property
    def rise(self):
        return self.jumps * self.single_rise

    @property
    def rise_limit(self):
        """In 3D, the round foot also rides up over an edge."""
        grab = self.step_height + (self.radius if self.dimension == 3 else 0)
        return self.jumps * self.jump_speed**2 / (2 * self.gravity) + grab

    def gap(self, up=0.0):
        """The gap that it clears to a floor that is `up` higher, with neither coyote time nor a step grab."""
        overhang = self.radius * (2 if self.dimension == 2 else 1.4)
        seconds = self._air_seconds(self.rise - up, falls=self.jumps)
        return self.speed * self.sprint * seconds + self.dash_speed * DASH_SECONDS + overhang

    def gap_limit(self, up=0.0):
        """A dash stops a fall, so it adds one more fall. `up` must be under `rise_limit`, or it counts as that."""
        drop = max(self.rise_limit - up, 0)
        seconds = self._air_seconds(drop, falls=self.jumps + bool(self.dash_speed)) + self.coyote + 2 * STEP_SECONDS
        seconds += max(-up, 0) / _TERMINAL_SPEED
        overhang = 2 * self.radius + (_LOOK_AHEAD if self.dimension == 3 else 0)
        return self.speed * self.sprint * seconds + self.dash_speed * (DASH_SECONDS + STEP_SECONDS) + overhang

    def _air_seconds(self, drop, falls):
        """The time in the air is longest when the height is lost in equal falls."""
        each_fall = math.sqrt(2 * drop / falls / (self.gravity * self.fall_gravity))
        return self.jumps * self.jump_speed / self.gravity + falls * each_fall


def random_player(random, dimension, is_top_down=False):
    def between(low, high):
        return round(random.uniform(low, high), 2)

    shared = {
        "sprint": random.choice([1.0, 1.4, 1.8]),
        "jumps": random.choice([1, 1, 1, 2]),
        "fall_gravity": random.choice([1.5, 2.5, 2.5]),
        "jump_cut": random.choice([0.5, 1.0]),
        "air_control": random.choice([0.3, 0.5, 0.8, 1.0]),
        "coyote": random.choice([0.0, 0.1, 0.15]),
        "respawns": random.random() < 0.7,
    }
    if dimension == 3:
        size = {"radius": between(0.25, 0.42), "height": between(1.2, 1.9), "step_height": between(0.25, 0.4)}
        return Player(3, speed=between(3.5, 5.5), jump_speed=between(4.6, 6.4), **size, **shared)
    size = {"radius": between(0.12, 0.22), "height": between(0.44, 0.76), "step_height": between(0.08, 0.24)}
    moves = {
        "dash_speed": random.choice([0.0, 0.0, between(7, 10)]),
        "climbs": random.random() < 0.7,
        "drops_through": random.random() < 0.7,
        "wall_jumps": random.random() < 0.2,
        "is_top_down": is_top_down,
    }
    return Player(2, speed=between(2.5, 3.6), jump_speed=between(5.2, 6.6), **size, **moves, **shared)
