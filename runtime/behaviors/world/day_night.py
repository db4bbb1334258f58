"""The DayNight behaviour, which runs a day-night cycle."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import seconds_field
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number

_DAWN, _DUSK = 6.0, 18.0
_TWILIGHT_SUN_HEIGHT = 0.2  # twilight lasts while the sine of the sun's elevation is within this of zero


class DayNight(Behavior):
    """Moves the sun across the sky, and darkens the night. It aims and dims the main light, and changes no prop."""

    category = "Game"
    dimension = 3
    signals = ("dawn", "dusk")
    readable = ("hour",)
    saved = ("hours_passed",)

    start_hour = Number(10.0, "The sun rises at 6, and sets at 18.", unit="h", minimum=0, maximum=24, step=0.02)
    paused = Flag(False, "Holds the hour.")
    day_seconds = seconds_field(240.0, "How long 24 hours take.", positive=True, incanto=Incanto.UNKNOWN)
    night_darkness = Number(0.75, "The share of the light that the night takes.", minimum=0, maximum=1, step=0.005)
    max_sun_elevation_deg = Number(60.0, "The sun's height at noon.", unit="°", minimum=1, maximum=90, step=0.25)

    hours_passed = 0.0

    @property
    def hour(self) -> float:
        return (self.start_hour + self.hours_passed) % 24

    @property
    def sun_direction(self) -> Array:
        """The unit vector toward the sun, which rises in +x and is toward +z at noon."""
        angle = (self.hour - _DAWN) / 24 * math.tau
        tilt = math.radians(self.max_sun_elevation_deg)
        return np.array([math.cos(angle), math.sin(angle) * math.sin(tilt), math.sin(angle) * math.cos(tilt)])

    @property
    def daylight(self) -> float:
        """The amount of daylight, from 0 at night to 1 by day."""
        return float(np.clip(self.sun_direction[1] / _TWILIGHT_SUN_HEIGHT / 2 + 0.5, 0, 1))

    @handler("setHour", Number(12.0, "hour"), incanto=Incanto.UNKNOWN)
    def set_hour(self, hour: float) -> None:
        """Sets the time of day."""
        self.hours_passed = hour - self.start_hour

    def fixed_update(self, game: GameContext) -> None:
        was_day = _DAWN <= self.hour < _DUSK
        self.hours_passed += 0 if self.paused else 24 * game.dt / self.day_seconds
        if was_day != (_DAWN <= self.hour < _DUSK):
            self.emit("dusk" if was_day else "dawn")
