"""Chooses coarse versions of the models and mesh colliders that are small on the screen, or out of view."""

import math
import weakref
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.assets.model_parts import ModelSubset
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.simplify import Simplified, simplified_edges, simplified_mesh
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import MeshWireframe, Wireframe

MAX_CELL_PIXELS = 5

_GRIDS = (5, 10, 40, 160)  # cells along the longest side
_TRIANGLES_PER_CELL = 12  # a surface keeps about half as many for each of cells², so with fewer it gains too little
_TRIANGLES_PER_FRAME = 100_000  # to simplify again, or zooming out would stall on every model at once


class _Versions(NamedTuple):
    centre: Array  # with a fourth coordinate of 1
    longest_side: float
    by_grid: dict[int, Simplified]


# By the id of an array of triangles, which all the poses of an animated model share.
_versions: dict[tuple[int, bool], _Versions] = {}


class MeshDetail:
    """Serves one frame."""

    def __init__(self, view: View) -> None:
        self._to_clip = view.matrix
        self._clip_per_metre = np.abs(view.projection.diagonal()[:2]).tolist()
        self._pixels_per_metre = self._clip_per_metre[1] * view.size[1] / 2
        self._is_orthographic = view.is_orthographic
        self._simplified_triangles = 0

    def coarse_version(self, source: Mesh | Wireframe, matrices: Array) -> Simplified | None:
        """Returns the coarsest version that suits all of these instances, or None if they need every triangle."""
        if not isinstance(source, Model | MeshWireframe) or not len(matrices):
            return None
        if isinstance(source, Model) and not source.parts and not isinstance(source, ModelSubset):
            return None  # it is not from a file. A terrain's chunks, for one, would no longer meet.
        grids = [it for it in _GRIDS if len(source.triangles) > _TRIANGLES_PER_CELL * it**2]
        if not grids:
            return None
        versions = _versions_of(source)
        pixels = self._largest_on_screen(versions, matrices)
        if (grid := next((it for it in grids if pixels <= it * MAX_CELL_PIXELS), None)) is None:
            return None
        if grid not in versions.by_grid:
            finer_grids = [it for it in versions.by_grid if it > grid]
            if finer_grids and self._simplified_triangles >= _TRIANGLES_PER_FRAME:
                return versions.by_grid[min(finer_grids)]
            self._simplified_triangles += len(source.triangles)
            versions.by_grid[grid] = _simplify(source, grid)
        return versions.by_grid[grid]

    def _largest_on_screen(self, versions: _Versions, matrices: Array) -> float:
        """Returns the size in pixels of the largest instance that may be in view."""
        centres = matrices @ versions.centre @ self._to_clip.T
        largest = 0.0
        for (x, y, _, depth), matrix in zip(centres.tolist(), matrices[:, :3, :3].tolist(), strict=True):
            side = versions.longest_side * max(map(math.hypot, *matrix))
            radius = side * math.sqrt(3) / 2
            reach = 0 if self._is_orthographic else radius
            across, up = (depth + reach + radius * it for it in self._clip_per_metre)
            if abs(x) < across and abs(y) < up:
                largest = max(largest, side * self._pixels_per_metre / max(depth - reach, 1e-9))
        return largest


def _versions_of(source: Model | MeshWireframe) -> _Versions:
    key = (id(source.triangles), isinstance(source, Model))
    if key not in _versions:
        points = source.vertices if isinstance(source, Model) else source.points
        low, high = points.min(axis=0), points.max(axis=0)
        _versions[key] = _Versions(np.append((low + high) / 2, [1]), float((high - low).max()), {})
        weakref.finalize(source.triangles, _versions.pop, key)
    return _versions[key]


def _simplify(source: Model | MeshWireframe, grid: int) -> Simplified:
    if isinstance(source, MeshWireframe):
        return simplified_edges(source.points, source.triangles, grid)
    has_texture = any(it.albedo_texture for it in source.submeshes)
    return simplified_mesh(
        source.vertices, source.triangles, grid, source.vertex_attributes[:, 4:6] if has_texture else None
    )
