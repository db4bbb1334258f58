"""The grid that moved and drawn things snap to. In a scene with tile maps, it is the active map's cells."""

from typing import NamedTuple

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.parallax_view import drawn_shift
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import View


class SnapGrid(NamedTuple):
    matrix: Array  # from whole steps of the grid to the world

    @classmethod
    def uniform(cls, step: float) -> "SnapGrid":
        return cls(np.diag([step, step, step, 1.0]))

    def snap(self, points: Array) -> Array:
        """Returns the nearest crossing of the grid's lines for each point."""
        return transform_points(self.matrix, np.round(transform_points(np.linalg.inv(self.matrix), points)))

    def steps_along(self, directions: Array) -> Array:
        """Returns the length of one step for each direction, which is that of the grid's most parallel axis."""
        axes = self.matrix[:3, :3]
        lengths = np.linalg.norm(axes, axis=0)
        return np.asarray(lengths[np.abs(directions @ (axes / lengths)).argmax(axis=-1)])


def cell_matrix(edited_scene: EditedScene) -> Array | None:
    """Returns the matrix from the active tile map's cells to the world, or None if the grid follows no map."""
    tile_map = edited_scene.active_tile_map
    if tile_map is None or not edited_scene.options.grid_follows_tiles:
        return None
    matrix = tile_map.world_matrix @ np.diag([*tile_map.cell_size, 1, 1])
    return matrix if abs(np.linalg.det(matrix)) > 1e-9 else None


def drawn_cell_matrix(edited_scene: EditedScene, view: View) -> Array | None:
    """Returns `cell_matrix`, moved to where a parallax layer draws the map."""
    if (matrix := cell_matrix(edited_scene)) is not None:
        matrix[:3, 3] += drawn_shift(edited_scene.stage, edited_scene.active_tile_map, view)
    return matrix


def snap_grid(edited_scene: EditedScene) -> SnapGrid:
    options = edited_scene.options
    if (cells := cell_matrix(edited_scene)) is None:
        return SnapGrid.uniform(options.snap_length(edited_scene.tree.dimension))
    step = 1 / max(round(options.snap_steps_per_cell), 1)
    return SnapGrid(cells @ np.diag([step, step, 1, 1]))
