"""Line drawings of shapes, at unit size. Round solids run along z, as in Bullet."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from runtime.geometry.rotations import Array

_CIRCLE_SEGMENTS = 32


@dataclass(frozen=True, eq=False)
class Outline:
    """Segments, as an (n, 2, 3) array. Equal outlines are the same object, so they batch."""

    segments: Array


def loop(points: Array) -> Array:
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def _stadium(straight: float) -> Array:
    """Two half circles of radius 1 in the xy plane, `straight` apart on y."""
    angles = np.linspace(0, np.pi, _CIRCLE_SEGMENTS // 2 + 1)
    cap = np.stack([np.cos(angles), np.sin(angles) + straight / 2, np.zeros_like(angles)], axis=1)
    if not straight:
        cap = cap[:-1]
    return loop(np.vstack([cap, -cap]))


@cache
def square() -> Outline:
    return Outline(loop(np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2))


@lru_cache(maxsize=256)
def stadium(straight: float) -> Outline:
    return Outline(_stadium(straight))


@cache
def circle() -> Outline:
    """With a spoke, so that it is seen to turn."""
    return Outline(np.vstack([_stadium(0), [[[0, 0, 0], [1, 0, 0]]]]))


def _prism(base: Array, posts: Array) -> Outline:
    half = np.array([0, 0, 0.5])
    return Outline(np.vstack([base - half, base + half, np.stack([posts - half, posts + half], axis=1)]))


@cache
def box() -> Outline:
    return _prism(square().segments, square().segments[:, 0])


@cache
def cylinder() -> Outline:
    return _prism(_stadium(0), _stadium(0)[:: _CIRCLE_SEGMENTS // 4, 0])


@lru_cache(maxsize=256)
def capsule(straight: float) -> Outline:
    rings = [_stadium(0) + np.array([0, 0, end]) for end in sorted({-straight / 2, straight / 2})]
    return Outline(np.vstack([*rings, _stadium(straight)[..., [0, 2, 1]], _stadium(straight)[..., [2, 0, 1]]]))


def edges(vertices: Array, triangles: Array) -> Outline:
    pairs = np.sort(triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    return Outline(vertices[np.unique(pairs, axis=0)])
