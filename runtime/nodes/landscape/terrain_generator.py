"""Generates terrain heights and colours from a seed. The method is Diorama's own, since Incanto's is not known."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.colors import linear_rgb


class TerrainTheme(NamedTuple):
    # Takes noise from 0 to 1, and the distance from the centre (1 at an edge).
    height_function: Callable[[Array, Array], Array]
    color_bands: tuple[tuple[float, str], ...]  # colours by fraction of the full height
    cliff_color: str


def _smoothstep(fraction: Array) -> Array:
    fraction = np.clip(fraction, 0, 1)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))


def _island(noise: Array, distance: Array) -> Array:
    land = _smoothstep((0.95 - distance + (noise - 0.5) * 0.45) / 0.8)
    return np.asarray(land * (0.45 + 0.9 * noise * land) - 0.22)


_MEADOW = ((0.0, "#5b9a43"), (0.6, "#74ab4c"), (1.0, "#93b45c"))
TERRAIN_THEMES = {
    "island": TerrainTheme(
        _island,
        ((-0.25, "#8fa88c"), (-0.02, "#dccb98"), (0.05, "#ead9a6"), (0.09, "#79b04d"), (1.0, "#4f8c42")),
        "#8b8378",
    ),
    "hills": TerrainTheme(lambda noise, _: noise, _MEADOW, "#8a7a62"),
    "mountains": TerrainTheme(
        lambda noise, _: noise**2.2,
        ((0.0, "#54904a"), (0.3, "#6c8f52"), (0.5, "#88837c"), (0.68, "#97938e"), (0.76, "#f2f4f8")),
        "#74716e",
    ),
    "flat": TerrainTheme(lambda noise, _: noise * 0, _MEADOW, "#8a7a62"),
}
_OCTAVES = 6


@lru_cache(maxsize=8)
def generate_heights(theme: str, seed: int, roughness: float, side: int) -> Array:
    """Returns a grid of heights whose highest point is 1. A finer grid gives the same landscape."""
    random = np.random.default_rng(seed % 2**32)
    noise = np.zeros((side, side))
    for octave in range(_OCTAVES):
        cells = 3 * 2**octave
        noise += resampled(random.random((cells + 1, cells + 1)) - 0.5, side, _smoothstep) * roughness**octave
    across = np.linspace(-1, 1, side)
    heights = TERRAIN_THEMES[theme].height_function(
        (noise - noise.min()) / max(np.ptp(noise), 1e-9), np.hypot(across, across[:, None])
    )
    return np.asarray(heights / max(heights.max(), 1e-9))


def resampled(grid: Array, side: int, ease: Callable[[Array], Array] = np.asarray) -> Array:
    """Returns the grid resampled to `side` by `side` points, keeping its corners."""
    for _ in range(2):
        positions = np.linspace(0, len(grid) - 1, side)
        low = np.minimum(positions.astype(int), max(len(grid) - 2, 0))
        fraction = ease(positions - low)[:, None]
        grid = (grid[low] * (1 - fraction) + grid[np.minimum(low + 1, len(grid) - 1)] * fraction).T
    return grid


def vertex_colors(theme: str, height_fractions: Array, normal_y: Array) -> Array:
    """Returns linear colours for heights given as fractions of the full height. Steep ground gets the cliff colour."""
    levels, colors = zip(*TERRAIN_THEMES[theme].color_bands, strict=True)
    banded = np.stack(
        [np.interp(height_fractions, levels, it) for it in np.transpose(list(map(linear_rgb, colors)))], axis=-1
    )
    cliff_weight = _smoothstep((0.84 - normal_y) / 0.14)[..., None]
    return np.asarray(
        banded * (1 - cliff_weight) + np.array(linear_rgb(TERRAIN_THEMES[theme].cliff_color)) * cliff_weight
    )
