"""One floor of a grid map: the cell under the pointer, and the lines that show its cells."""

import numpy as np

from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.nodes.scatter.grid_map import MAX_CELL_COORDINATE, GridMap3D
from diorama.runtime.nodes.tiles.cells import Cell

_MAX_CELLS_AWAY = 5000  # nearer the horizon, one pixel would cross many cells
_LINE_CELLS = 16  # on each side of the middle of the view
_LINE_LIFT = 0.002  # of the camera's distance, so that the lines show on ground at the same height


def cell_under(node: GridMap3D, floor: int, ray: Ray) -> Cell | None:
    """Returns the x and z of the cell where a ray meets a floor, or None if it does not."""
    to_cells = np.linalg.pinv(_cells_to_world(node))
    origin, direction = transform_points(to_cells, ray.origin), to_cells[:3, :3] @ ray.direction
    if abs(direction[1]) < 1e-9 or (distance := (floor - origin[1]) / direction[1]) < 0:
        return None
    across = direction[::2] * distance
    cell = np.floor(origin[::2] + across)
    if np.abs(across).max() > _MAX_CELLS_AWAY or np.abs(cell).max() > MAX_CELL_COORDINATE:
        return None
    return int(cell[0]), int(cell[1])


def block_outline(node: GridMap3D, floor: int, one: Cell, other: Cell) -> Array:
    """Returns the corners, in the world, of the rectangle between two cells."""
    (left, near), (right, far) = np.minimum(one, other), np.maximum(one, other) + 1
    corners = [[left, floor, near], [right, floor, near], [right, floor, far], [left, floor, far]]
    return transform_points(_cells_to_world(node), np.array(corners, float))


def floor_lines(node: GridMap3D, floor: int, view: View) -> Array:
    """Returns segments, in the world, between the cells around the middle of the view."""
    x, z = cell_under(node, floor, view.ray(np.divide(view.size, 2))) or (0, 0)
    steps = range(-_LINE_CELLS, _LINE_CELLS + 1)
    along_z = np.array([[[step, 0, -_LINE_CELLS], [step, 0, _LINE_CELLS]] for step in steps], float)
    points = np.vstack([along_z, along_z[..., ::-1]]) + np.array([x, floor, z])
    return transform_points(_cells_to_world(node), points) + np.array([0, _LINE_LIFT * view.focus, 0])


def _cells_to_world(node: GridMap3D) -> Array:
    return node.world_matrix * (*node.cell_size, 1)
