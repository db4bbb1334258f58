"""Divides a tile map into sectors, which are the units in which its pieces are given to Chipmunk."""

import itertools
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.tiles.pieces import Box, grown
from diorama.runtime.geometry.tiles.shape import TileGrid

SECTOR_CELLS = 16  # per side

Sector = tuple[int, int]


class MapPose(NamedTuple):
    x: float
    y: float
    angle: float

    def to_local(self, box: Box) -> Box:
        """Returns a box in the map's space that holds a box in the world."""
        return _turned((box[0] - self.x, box[1] - self.y, box[2] - self.x, box[3] - self.y), -self.angle)

    def to_world(self, box: Box) -> Box:
        left, top, right, bottom = _turned(box, self.angle)
        return left + self.x, top + self.y, right + self.x, bottom + self.y


def sector_size(grid: TileGrid) -> tuple[float, float]:
    width, height = grid.cell_size
    return width * SECTOR_CELLS, height * SECTOR_CELLS


def sector_box(grid: TileGrid, sector: Sector) -> Box:
    width, height = sector_size(grid)
    return sector[0] * width, sector[1] * height, (sector[0] + 1) * width, (sector[1] + 1) * height


def sector_ranges(grid: TileGrid, box: Box) -> tuple[range, range]:
    """Returns the columns and the rows of the sectors that a box reaches, within the bounds of the map."""
    left, top = max(box[0], grid.box[0]), max(box[1], grid.box[1])
    right, bottom = min(box[2], grid.box[2]), min(box[3], grid.box[3])
    if not (left <= right and top <= bottom):
        return range(0), range(0)
    width, height = sector_size(grid)
    return range(int(left // width), int(right // width) + 1), range(int(top // height), int(bottom // height) + 1)


@lru_cache(maxsize=8)  # a large area asks for the same ones on every step
def sectors_from_middle(columns: range, rows: range) -> list[Sector]:
    sectors = list(itertools.product(columns, rows))
    distances = np.hypot(*np.meshgrid(*(np.linspace(-1, 1, len(it)) for it in (rows, columns))))
    return [sectors[index] for index in distances.ravel().argsort(kind="stable").tolist()]


def changed_sectors(old: TileGrid, new: TileGrid) -> Iterator[Sector]:
    """Yields at least each sector whose pieces differ, if the two grids have the same cell size."""
    width, height = sector_size(new)
    for chunk in set(old.chunks).symmetric_difference(new.chunks):
        left, top, right, bottom = grown(chunk.box, 1e-3)
        for row in range(int(top // height), int(bottom // height) + 1):
            yield from ((column, row) for column in range(int(left // width), int(right // width) + 1))


def _turned(box: Box, angle: float) -> Box:
    if not angle:
        return box
    cos, sin = math.cos(angle), math.sin(angle)
    x, y, width, height = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, box[2] - box[0], box[3] - box[1]
    x, y = x * cos - y * sin, x * sin + y * cos
    half_width, half_height = (abs(width * cos) + abs(height * sin)) / 2, (abs(width * sin) + abs(height * cos)) / 2
    return x - half_width, y - half_height, x + half_width, y + half_height
