"""Guesses how an image is cut into tiles."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array

# How likely each size is before the image is looked at.
_SIZES = {16: 1.0, 32: 1.0, 8: 0.85, 64: 0.95, 24: 0.9, 48: 0.9, 128: 0.9, 12: 0.8, 18: 0.8, 20: 0.8, 21: 0.7}
_SIZES |= {10: 0.7, 40: 0.8, 70: 0.8, 96: 0.8, 256: 0.8}
_GAPS = ((0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2))  # margins and spacings
_MAX_SAMPLED_LINES = 512
_SMALLER_SIZE_SHARE = 0.7
_ONE_SIDE_FITS = 0.4


class Grid(NamedTuple):
    tile_size: tuple[int, int]
    margin: int = 0
    spacing: int = 0


def guess_grid(pixels: Array, file_name: str = "") -> Grid:
    """Returns the grid of square tiles whose lines lie where the RGBA image changes most.

    A size in the file's name, as in "cave_16x16.png", is believed if it fits.
    """
    height, width = pixels.shape[:2]
    changes = _changes_across(pixels), _changes_across(pixels.swapaxes(0, 1))
    sizes = {(side, side): prior for side, prior in _SIZES.items()}
    if named := re.search(r"(?<!\d)([1-9]\d{0,2})x([1-9]\d{0,2})(?!\d)", file_name):
        size = int(named[1]), int(named[2])
        if min(size) >= 8 and size != (width, height):
            sizes[size] = 1000.0
    scores = {}
    for (size, prior), (margin, spacing) in itertools.product(sizes.items(), _GAPS):
        grid = Grid(size, margin, spacing)
        lines, fit = _lines(grid, (width, height))
        if fit and (count := sum(map(len, lines))):
            strength = sum(change[at].sum() for change, at in zip(changes, lines, strict=True)) / count
            # A few lines may lie on strong changes by chance.
            scores[grid] = prior * fit * (strength + 0.01) * count / (count + 2)
    if not scores:
        side = min(width, height)
        return Grid((side, side) if side <= 256 else (32, 32))
    best = max(scores, key=lambda it: scores[it])
    # Every line of a grid is also one of the grid with half its size, which is right if its other lines show too.
    while (half := best._replace(tile_size=(best.tile_size[0] // 2, best.tile_size[1] // 2))) in scores:
        if scores[half] < _SMALLER_SIZE_SHARE * scores[best]:
            break
        best = half
    return best


def _changes_across(pixels: Array) -> Array:
    """Returns, for the line before each column, how much more the image changes there than at the lines around it."""
    colors = pixels[:: max(len(pixels) // _MAX_SAMPLED_LINES, 1)].astype(np.float32)
    colors[..., :3] *= colors[..., 3:] / 255
    steps = np.pad(np.abs(np.diff(colors, axis=1)).sum(axis=2).mean(axis=0), (1, 0))
    return np.maximum(steps - np.median(steps), 0) / max(steps.mean(), 1e-6)


def _lines(grid: Grid, image_size: tuple[int, int]) -> tuple[list[Array], float]:
    """Returns where tiles meet or end inside the image, on each axis, and from 0 to 1 how well they fill it."""
    lines = []
    misfits = 0
    for side, whole in zip(grid.tile_size, image_size, strict=True):
        count, rest = divmod(whole - 2 * grid.margin + grid.spacing, side + grid.spacing)
        misfits += 2 if count < 1 else rest not in (0, grid.spacing)
        starts = grid.margin + np.arange(1, count) * (side + grid.spacing)
        lines.append(np.unique([starts, starts - grid.spacing]))
    return lines, {0: 1.0, 1: _ONE_SIDE_FITS}.get(misfits, 0.0)
