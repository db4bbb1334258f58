"""The settings that a surface is worked out with."""

import math
from dataclasses import dataclass

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.columns import MAX_COLUMN

CELLS_PER_RADIUS = 2
_DROP_RANGE_RADII = 3


@dataclass(frozen=True)
class Grid:
    agent: Agent
    layout: Layout
    cell_size: float
    limits: Vec | None = None  # the least and then the greatest ground position to cover

    @property
    def tolerance(self) -> float:
        """Heights that differ by less are the same."""
        return self.agent.radius / 200

    @property
    def height_error(self) -> float:
        """How far off the height of a cell on curved ground may be."""
        return self.cell_size / 4

    @property
    def step_height(self) -> float:
        return max(self.agent.step_height, self.height_error) + self.tolerance

    @property
    def drop_range(self) -> float:
        """How far from a drop its distance is measured."""
        return _DROP_RANGE_RADII * self.agent.radius

    @property
    def directions(self) -> Array:
        """The column and row of each neighbour. They come in opposite pairs, and the diagonals are last."""
        return _DIRECTIONS[:2] if self.layout is Layout.SIDE_VIEW else _DIRECTIONS

    @property
    def window(self) -> Array:
        """The first column and row, and those after the last."""
        limits = np.array(self.limits or (-math.inf, -math.inf, math.inf, math.inf)) / self.cell_size
        return np.array([*np.floor(limits[:2]), *np.floor(limits[2:]) + 1]).clip(-MAX_COLUMN, MAX_COLUMN)

    def cells_across(self, distance: float) -> int:
        return math.ceil(distance / self.cell_size - 1e-9)

    def in_columns(self, ground: Array) -> Array:
        """Measures ground coordinates in columns, except for their height."""
        return ground / (self.cell_size, self.cell_size, 1)


_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]])
