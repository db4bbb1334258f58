"""The GridMap3D node, which holds a model in each painted cell of a grid."""

from __future__ import annotations

import numpy as np

from diorama.runtime.geometry.instances import instance_transforms
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.scatter.model_copies import MAX_COPIES, ModelCopies
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import NumberRows
from diorama.runtime.scene.fields.numbers import Vector

MAX_CELL_COORDINATE = 100_000  # that a brush reaches
TURN_COLUMN = 4

_BOTTOM_CENTRE = (0.5, 0.0, 0.5)


class GridMap3D(ModelCopies, incanto=Incanto.NO):
    """Models on a grid, such as the pieces of a track or a dungeon. They are painted with a brush."""

    icon = "mdi6.view-grid-plus-outline"
    rows_prop = "cells"

    cell_size = Vector(
        (2.0, 2.0, 2.0),
        "The size of a cell. Its y is the height of a floor. The models keep their own size.",
        unit="m",
        minimum=0.01,
        affects=Affects.GEOMETRY,
    )
    model_offset = Vector(
        (0.0, 0.0, 0.0),
        "Moves each model from the middle of its cell's floor, before it is turned.",
        unit="m",
        affects=Affects.GEOMETRY,
    )
    cells = NumberRows(
        "For each: x, y, z, the model's place in `models` from 0, and its quarter turns anticlockwise from above.",
        (0, 0, 0, 0, 0),
        MAX_COPIES,
        affects=Affects.GEOMETRY,
    )
    solid = Flag(True, "Whether it collides, by its models' triangles.", group="Collision", affects=Affects.SHAPE)

    def matrices_of(self, rows: Array) -> Array:
        centres = (rows[:, :3].round() + _BOTTOM_CENTRE) * self.cell_size
        matrices = instance_transforms(centres, 1.0, rows[:, TURN_COLUMN].round() % 4 * np.pi / 2)
        matrices[:, :3, :3] = matrices[:, :3, :3].round() + 0.0
        matrices[:, :3, 3] += matrices[:, :3, :3] @ self.model_offset
        return matrices

    def rows_beside(self, preview: Array) -> Array:
        return without_cells(self.rows, preview[:, :3])


def without_cells(rows: Array, cells: Array) -> Array:
    """Returns the rows that are in none of an (n, 3) array of cells."""
    return np.asarray(rows[~np.isin(_cell_keys(rows), _cell_keys(cells))])


def _cell_keys(rows: Array) -> Array:
    cells = np.clip(rows[:, :3].round(), -MAX_CELL_COORDINATE - 1, MAX_CELL_COORDINATE + 1)
    return np.asarray(cells.astype(np.int64) @ np.array([1 << 40, 1 << 20, 1]))
