"""Seeded encounters of two round bodies on straight paths, which either meet or narrowly miss."""

import math
from typing import NamedTuple

import numpy as np

SPEEDS = (5, 10, 30, 60, 150, 300)


class Encounter(NamedTuple):
    """Positions and velocities are in metres, with y up. The first body is the faster."""

    radii: tuple[float, float]
    starts: np.ndarray
    velocities: np.ndarray
    steps: int  # by then they have passed each other


def encounter(seed, speed, *, meets, other_speed=None):
    """Returns paths whose closest approach is under 85% of the summed radii, or else 110% to 130% of it."""
    random = np.random.default_rng([seed, speed])
    radii = random.choice([0.03, 0.05, 0.1, 0.25, 0.5], 2).tolist()
    heading = random.uniform(0, math.tau)
    turn = random.choice([math.pi, math.pi / 2, random.uniform(0.6, math.pi), 0.0])
    if other_speed is None:
        other_speed = speed * (random.choice([1, 1, 0.5, 0.1]) if turn else 0.5)
    velocities = np.array([speed * _direction(heading), other_speed * _direction(heading + turn)])
    relative = velocities[0] - velocities[1]
    across = np.array([-relative[1], relative[0]]) / np.linalg.norm(relative)
    offset = across * sum(radii) * (random.uniform(-0.85, 0.85) if meets else random.uniform(1.1, 1.3))
    passing_seconds = 1.2 * sum(radii) / np.linalg.norm(relative)
    seconds = passing_seconds + random.uniform(0, 4) / 60
    starts = np.array([offset, (0, 0)]) - velocities * seconds
    return Encounter(tuple(radii), starts, velocities, math.ceil(60 * (seconds + passing_seconds)) + 3)


def _direction(angle):
    return np.array([math.cos(angle), math.sin(angle)])
