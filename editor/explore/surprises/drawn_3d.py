"""Asks a 3D level's drawn triangles where they make level floors, and whether any is near a point."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.colliders.distances_3d import halved, radii_of
from diorama.editor.colliders.triangle_set import TriangleSet
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.surprises.drawn import MAX_TILT, Copies, drawn_in, ground_like
from diorama.editor.explore.surprises.reached_ground import ReachedGround
from diorama.runtime.geometry.rotations import Array

_TRIANGLES_AT_ONCE = 200_000
_MAX_TRIANGLES_MEASURED = 1_000_000
_SPLIT_SPACINGS = 8  # a triangle with a larger radius is halved, so that its far parts can be dropped


class Drawn3D:
    def __init__(self, run: Run, ground: ReachedGround) -> None:
        self._copies, self._ground, self._layout = drawn_in(run), ground, run.abilities.layout
        self.spacing = max(0.8 * run.abilities.radius, ground.level.terrain.surface.cell_size)

    def floor_samples(self) -> tuple[Array, Array]:
        """Returns points on a grid, in ground coordinates, where level ground is drawn, and the node of each."""
        points, owners = [np.zeros((0, 3))], [np.zeros(0, object)]
        for copies in self._copies:
            copies = copies.only(ground_like(copies))
            centres, radii = copies.spheres()
            for batch in _batches(copies.only(self._ground.are_near(self._layout.to_ground(centres), radii))):
                triangles, rows = self._split_near_ground(*self._level_triangles(batch))
                found, numbers = _grid_points_on(triangles, self.spacing)
                points.append(found)
                owners.append(batch.owners[rows[numbers]])
        return np.vstack(points), np.concatenate(owners)

    def is_drawn_near(self, points: Array, distance: float) -> Array:
        """Takes scene points. A mesh with very many copies, such as a forest's tree, counts as a sphere."""
        index, is_drawn, found = KDTree(points), np.zeros(len(points), bool), [np.zeros((0, 3, 3))]
        for copies in self._copies:
            centres, radii = copies.spheres()
            near = np.flatnonzero(index.query(centres)[0] <= radii + distance)
            if len(near) > 1 and len(near) * len(copies.mesh.triangles) > _MAX_TRIANGLES_MEASURED:
                for rows in index.query_ball_point(centres[near], radii[near] + distance):
                    is_drawn[rows] = True
            elif len(near):
                triangles = copies.only(near).triangles().reshape(-1, 3, 3)
                found.append(triangles[index.query(triangles.mean(axis=1))[0] <= radii_of(triangles) + distance])
        if len(triangles := np.vstack(found)):
            is_drawn |= TriangleSet(triangles).nearest(points, distance, enough=distance)[0] <= distance
        return is_drawn

    def is_floor_drawn(self, feet: Array) -> Array:
        """Takes scene points."""
        return self.is_drawn_near(feet, self._ground.sag)

    def _level_triangles(self, copies: Copies) -> tuple[Array, Array]:
        """Returns those that face up, in ground coordinates, and the row of each one's copy."""
        corners = copies.triangles()
        normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
        ups = normals[..., 1] * np.where(np.linalg.det(copies.matrices) < 0, -1, 1)[:, None]
        is_level = ups > np.cos(MAX_TILT) * np.linalg.norm(normals, axis=2)
        return self._layout.to_ground(corners[is_level]), np.nonzero(is_level)[0]

    def _split_near_ground(self, triangles: Array, rows: Array) -> tuple[Array, Array]:
        done = [(triangles[:0], rows[:0])]
        while len(triangles):
            radii = radii_of(triangles)
            is_small = radii <= _SPLIT_SPACINGS * self.spacing
            done.append((triangles[is_small], rows[is_small]))
            triangles, rows, radii = triangles[~is_small], rows[~is_small], radii[~is_small]
            is_near = self._ground.are_near(triangles.mean(axis=1), radii)
            triangles, rows = halved(triangles[is_near]), np.tile(rows[is_near], 2)
        return np.vstack([it for it, _ in done]), np.concatenate([it for _, it in done])


def _batches(copies: Copies) -> Iterator[Copies]:
    size = max(_TRIANGLES_AT_ONCE // len(copies.mesh.triangles), 1)
    for start in range(0, len(copies.owners), size):
        yield copies.only(np.arange(start, min(start + size, len(copies.owners))))


def _grid_points_on(triangles: Array, spacing: float) -> tuple[Array, Array]:
    """Returns the points of a level grid that lie on the triangles, and the number of each one's triangle."""
    low = np.ceil(triangles[..., :2].min(axis=1) / spacing).astype(int)
    sizes = np.floor(triangles[..., :2].max(axis=1) / spacing).astype(int) - low + 1
    counts = sizes.prod(axis=1)
    numbers = np.arange(len(triangles)).repeat(counts)
    within = np.arange(len(numbers)) - (counts.cumsum() - counts)[numbers]
    flat = (low[numbers] + np.column_stack(np.divmod(within, sizes[numbers, 1]))) * spacing
    # Each corner's barycentric weight is the area between the point and the other two.
    x, y = ((triangles[numbers, :, axis] - flat[:, axis, None]).T for axis in (0, 1))
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
    weights /= weights.sum(axis=0)
    is_inside = (weights >= -1e-6).all(axis=0)
    heights = (weights * triangles[numbers, :, 2].T).sum(axis=0)
    return np.column_stack([flat, heights])[is_inside], numbers[is_inside]
