"""Terrain as a grid of heights, and its collision shape."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.geometry.view import Ray
from diorama.runtime.geometry.wireframes import Wireframe

_MAX_WIREFRAME_LINES = 64
_MAX_RAY_LENGTH = 1e7


@dataclass(frozen=True, eq=False)
class HeightMap:
    """A grid of heights, centred on the origin.

    Rows run along +z and columns along +x. Cells are split into triangles as `grid_triangles` splits them.
    """

    heights: Array
    size: Vec

    @property
    def cell_size(self) -> Array:
        return np.divide(self.size, np.subtract(self.heights.shape[::-1], 1))

    def points(self, rows: slice = slice(None), columns: slice = slice(None)) -> Array:
        x, z = (
            np.linspace(-side / 2, side / 2, count)
            for side, count in zip(self.size, self.heights.shape[::-1], strict=True)
        )
        return np.stack(np.broadcast_arrays(x[columns], self.heights[rows, columns], z[rows, None]), axis=-1)

    def covers(self, points: Array) -> Array:
        return np.asarray((np.abs(points[..., ::2]) <= np.divide(self.size, 2)).all(axis=-1))

    def heights_under(self, points: Array) -> Array:
        """Returns the height under each point. A point beyond an edge gets the height of the edge."""
        last = np.subtract(self.heights.shape[::-1], 1)
        position = np.clip(points[..., ::2] / self.cell_size + last / 2, 0, last)
        corner = np.minimum(position.astype(int), last - 1)
        column, row = np.moveaxis(corner, -1, 0)
        u, v = np.moveaxis(position - corner, -1, 0)
        heights = self.heights
        along_x, along_z = heights[row, column + 1], heights[row + 1, column]
        near = heights[row, column] * (1 - u - v) + along_x * u + along_z * v
        far = heights[row + 1, column + 1] * (u + v - 1) + along_x * (1 - v) + along_z * (1 - u)
        return np.where(u + v <= 1, near, far)

    def intersect_ray(self, ray: Ray) -> Array | None:
        """Returns the point where a ray first passes down through the surface, or None."""
        distances, is_downward = self.crossings(ray)
        return ray.at(distances[is_downward][0]) if is_downward.any() else None

    def crossings(self, ray: Ray, length: float = _MAX_RAY_LENGTH) -> tuple[Array, Array]:
        """Returns the distances at which a ray passes through the surface, in order, and whether each is from above."""
        last = np.subtract(self.heights.shape[::-1], 1)
        origin, step = ray.origin[::2] / self.cell_size + last / 2, ray.direction[::2] / self.cell_size  # in cells
        at_edges = (np.array([[0, 0], last]) - origin) / np.where(np.abs(step) < 1e-12, 1e-12, step)
        start, end = max(at_edges.min(axis=0).max(), 0.0), min(at_edges.max(axis=0).min(), length)
        if start >= end:
            return np.zeros(0), np.zeros(0, bool)
        # The surface is flat between the grid's lines and its diagonals, so the ray is compared with it on those.
        stops = [np.array([start, end])]
        for position, rate in zip((*origin, origin.sum()), (*step, step.sum()), strict=True):
            low, high = sorted((position + rate * start, position + rate * end))
            stops.append((np.arange(math.ceil(low), high) - position) / (rate or 1.0))
        distances = np.sort(np.concatenate(stops))
        points = ray.origin + distances[:, None] * ray.direction
        gaps = points[:, 1] - self.heights_under(points)
        before = np.flatnonzero((gaps[:-1] > 0) != (gaps[1:] > 0))
        shares = gaps[before] / (gaps[before] - gaps[before + 1])
        return distances[before] + shares * (distances[before + 1] - distances[before]), gaps[before] > 0

    def normal_at(self, point: Array) -> Array:
        """Returns the upward normal of the triangle under a point."""
        nudge = self.cell_size * 1e-6
        here, along_x, along_z = self.heights_under(point + np.array([[0, 0, 0], [nudge[0], 0, 0], [0, 0, nudge[1]]]))
        return rotations.normalized(np.array([(here - along_x) / nudge[0], 1, (here - along_z) / nudge[1]]))


@dataclass(frozen=True, eq=False)
class Heightfield(Shape):
    """A heightfield as Bullet defines it: z is up, and the origin is halfway between the lowest and highest points."""

    name = "heightfield"
    volume = thickness = 0.0

    height_map: HeightMap
    is_mirrored: bool = False  # a mirrored one has its cells split along the other diagonal

    @property
    def base_rotation(self) -> Vec:  # type: ignore[override]
        """Bullet splits every cell along the same diagonal, so the shape is rotated to match the drawn mesh."""
        return rotations.from_euler((-90, 0, 0 if self.is_mirrored else -90))

    @property
    def rows(self) -> tuple[Array, Array]:
        """The heights along the shape's own x, row after row along its own y, and the size of a cell."""
        heights, cell = self.height_map.heights, self.height_map.cell_size
        return (heights[::-1], cell) if self.is_mirrored else (heights.T, cell[::-1])

    @cached_property
    def centre(self) -> Vec:  # type: ignore[override]
        return 0.0, float(self.height_map.heights.min() + self.height_map.heights.max()) / 2, 0.0

    @cached_property
    def bounding_radius(self) -> float:
        return float(np.linalg.norm([*self.height_map.size, np.ptp(self.height_map.heights)])) / 2

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return self._wireframe, (1.0, 1.0, 1.0)

    @cached_property
    def _wireframe(self) -> Wireframe:
        """A wireframe of some of the rows and columns, each through all of its points."""
        points = (self.height_map.points() - self.centre) @ rotations.to_matrix(np.array(self.base_rotation))
        chosen = np.unique(np.linspace(0, len(points) - 1, _MAX_WIREFRAME_LINES + 1).round().astype(int))
        lines = np.concatenate([points[chosen], points.swapaxes(0, 1)[chosen]])
        coarse = points[chosen][:, chosen].reshape(-1, 3)
        fill = meshes.flat_shaded_mesh(coarse[meshes.grid_triangles(len(chosen), len(chosen))])
        return Wireframe(np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2, 3), fill, is_dense=True)
