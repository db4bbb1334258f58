"""Synthesised sound effects, so that a game can have sound without any files."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.sounds import Sound, encode_wav
from diorama.runtime.geometry.rotations import Array

_SAMPLE_RATE = 44100
_PEAK_AMPLITUDE = 0.5  # of full scale, which leaves room for several at once
_ATTACK_SECONDS = 0.003  # a sound that starts faster clicks


def _sine(cycles: Array) -> Array:
    return np.sin(2 * np.pi * cycles)


def _square(cycles: Array) -> Array:
    """Returns a square wave with rounded corners, since sharp ones sound harsh."""
    return 0.7 * np.tanh(4 * _sine(cycles))


def _saw(cycles: Array) -> Array:
    return 0.55 * np.sum([_sine(cycles * harmonic) / harmonic for harmonic in range(1, 9)], axis=0)


def _noise(cycles: Array) -> Array:
    """Returns noise that takes a new level each cycle, so that a lower pitch gives a deeper rumble."""
    levels = np.random.default_rng(0).uniform(-1, 1, int(cycles[-1]) + 2)
    return np.interp(cycles, np.arange(len(levels)), levels)


class _Note(NamedTuple):
    wave: Callable[[Array], Array]
    seconds: float
    hertz: float
    end_hertz: float = 0.0

    def samples(self) -> Array:
        count = round(self.seconds * _SAMPLE_RATE)
        cycles = np.cumsum(np.geomspace(self.hertz, self.end_hertz or self.hertz, count)) / _SAMPLE_RATE
        attack = np.minimum(np.arange(count) / (_ATTACK_SECONDS * _SAMPLE_RATE), 1)
        return self.wave(cycles) * attack * np.linspace(1, 0, count) ** 1.3


PRESETS = {
    "blip": [_Note(_square, 0.07, 880)],
    "coin": [_Note(_square, 0.07, 988), _Note(_square, 0.28, 1319)],
    "explosion": [_Note(_noise, 0.8, 2400, 120)],
    "hit": [_Note(_noise, 0.03, 5000, 2000), _Note(_sine, 0.12, 190, 70)],
    "hurt": [_Note(_saw, 0.25, 380, 90)],
    "jump": [_Note(_square, 0.2, 260, 720)],
    "laser": [_Note(_saw, 0.3, 2000, 220)],
    "powerup": [*(_Note(_square, 0.06, hertz) for hertz in (392, 494, 587, 784)), _Note(_square, 0.26, 988, 1175)],
    "shoot": [_Note(_noise, 0.02, 7000), _Note(_square, 0.13, 900, 160)],
    "win": [*(_Note(_square, 0.13, hertz) for hertz in (523, 659, 784)), _Note(_square, 0.61, 1047)],
}


@cache
def synthesise(preset: str) -> Sound:
    samples = np.concatenate([note.samples() for note in PRESETS[preset]])
    file = encode_wav((samples * _PEAK_AMPLITUDE * 32767).astype(np.int16).tobytes(), 1, _SAMPLE_RATE)
    return Sound(file, "wav", len(samples) / _SAMPLE_RATE)
