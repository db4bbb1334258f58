"""Where a tile lies in the cell that holds it. Drawing, collision and exports all go by this."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec

FLIP_X, FLIP_Y, SWAP_AXES = 1, 2, 4  # the bits of `flips`. SWAP_AXES applies first.


class CellPlacement(NamedTuple):
    """As in Tiled, a tile that is not of the cell's size stands on the cell's bottom left corner."""

    cell_size: Vec
    offset: Vec = (0.0, 0.0)
    fit_to_cell: bool = False

    def place(self, points: Array, tile_size: Vec, flips: int) -> Array:
        """Converts points from pixels of a tile to pixels from the top left of its cell."""
        points, size = np.asarray(points, float), np.array(tile_size, float)
        if flips & SWAP_AXES:
            points, size = points[..., ::-1], size[::-1]
        points = np.where([flips & FLIP_X, flips & FLIP_Y], size - points, points)
        if self.fit_to_cell:
            return np.asarray(points * self.cell_size / size + self.offset)
        return np.asarray(points + self.offset + (0, self.cell_size[1] - size[1]))

    def bounds(self, tile_size: Vec, flips: int) -> tuple[float, ...]:
        """Returns the left, top, right and bottom of a tile's picture, in pixels from the top left of its cell."""
        corners = self.place(np.array([(0, 0), tile_size]), tile_size, flips)
        return (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())


def in_draw_order(columns: Array, rows: Array, draw_order: str) -> Array:
    """Returns the indices that sort cells by an order such as "right-down"."""
    across, down = draw_order.split("-")
    return np.lexsort((columns if across == "right" else -columns, rows if down == "down" else -rows))
