"""Guesses a grid map's cell size from the sizes of its models."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array

_SQUARE_RATIO = 0.95
_MIN_HEIGHT_RATIO = 0.05  # a flatter model says nothing about the height of a floor
_MIN_METRES = 0.01


class CellGuess(NamedTuple):
    size: list[float]
    model_offset: list[float]


def guess_cell(bounds: Array) -> CellGuess:
    """Takes the (n, 2, 3) bounds of a kit's models.

    The cell is as wide as most of them are, and a square one counts twice, since it is more likely a tile than a prop.
    """
    sizes = np.maximum(np.ptp(bounds, axis=1), _MIN_METRES)
    widths = np.array([_rounded(it) for it in sizes[:, ::2].max(axis=1)])
    is_square = sizes[:, ::2].min(axis=1) > _SQUARE_RATIO * sizes[:, ::2].max(axis=1)
    width = _commonest(np.concatenate([widths, widths[is_square]]).tolist(), prefer=max)
    fits = widths == width
    heights = [_rounded(it) for it in sizes[fits, 1] if it > _MIN_HEIGHT_RATIO * width]
    height = _commonest(heights, prefer=min) if heights else width
    tiles = fits & is_square if (fits & is_square).any() else fits
    # Kits put a tile's origin at its middle, or else at a corner or an edge.
    x, _, z = (-np.round(np.median(bounds[tiles].mean(axis=1), axis=0) / width * 2) * width / 2 + 0.0).tolist()
    is_centred_in_height = np.allclose(np.median(bounds[tiles, :, 1], axis=0), (-height / 2, height / 2), rtol=0.05)
    return CellGuess([width, height, width], [x, height / 2 if is_centred_in_height else 0.0, z])


def _rounded(metres: float) -> float:
    """Rounds to two digits if that is within 1%, so that a lip or a trim does not count."""
    two_digits = float(f"{metres:.2g}")
    return two_digits if abs(two_digits - metres) <= 0.01 * metres else float(f"{metres:.3g}")


def _commonest(values: list[float], prefer: Callable[[Iterable[float]], float]) -> float:
    counts = Counter(values)
    return prefer(value for value, count in counts.items() if count == max(counts.values()))
