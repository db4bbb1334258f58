"""Lines wider than one device pixel, which core OpenGL does not have. Each is drawn several times, slightly apart."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Size

_BOLD_WIDTH = 1.5


class LineCopies(NamedTuple):
    nudges: Array  # the offset of each copy, in clip space
    fade: float  # for a translucent line's opacity, since the copies overlap


@lru_cache(maxsize=32)
def line_copies(view_size: Size, pixel_ratio: float, is_bold: bool = False) -> LineCopies:
    """Returns the copies that make a line as wide on a dense screen as it is on a plain one."""
    if pixel_ratio < 1.2:
        offsets = np.array([[-0.35, -0.35], [0.35, 0.35]] if is_bold else [[0.0, 0.0]])
        return LineCopies(2 * offsets / view_size, 1.0)
    # Copies around a ring widen a line in every direction. There are enough of them to leave no gap.
    width = pixel_ratio * (_BOLD_WIDTH if is_bold else 1)
    count = 2 * math.ceil(width - 1.05) + 1
    angles = np.arange(count) * math.tau / count + math.pi / (4 * count)
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    offsets = ring / np.ptp(ring, axis=0) * (width - 1) / pixel_ratio
    return LineCopies(2 * offsets / view_size, width / count)
