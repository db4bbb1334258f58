"""Decides which of a tile map's pieces the solver holds: those in the sectors that dynamic bodies have come near.

It depends only on the simulation, so a run is the same each time.
"""

import itertools
from collections.abc import Iterable

import numpy as np
import pymunk

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.pieces import Box
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.physics.chipmunk.tile_sectors import (
    MapPose,
    Sector,
    changed_sectors,
    sector_box,
    sector_ranges,
    sector_size,
)
from diorama.runtime.physics.chipmunk.tiles import make_tile_shape

_MAX_IDLE_SHAPES = 5000  # beyond that, the sectors that no body is near are dropped

PieceKey = tuple[bytes, bool]


class TileStreamer:
    """Each method returns the shapes that the caller must add to the space, or remove from it."""

    def __init__(self, grid: TileGrid, body: pymunk.Body) -> None:
        self._grid = grid
        self._body = body
        self._shapes: dict[PieceKey, pymunk.Shape] = {}
        self._sectors: dict[Sector, list[PieceKey]] = {}
        self._ranges = b""  # of the sectors that were last wanted
        self._wanted: list[Sector] = []
        self._shape_limit = _MAX_IDLE_SHAPES

    def load_around(self, pose: MapPose, centres: Array, radii: Array) -> list[pymunk.Shape]:
        """Loads the sectors that some circles in the world reach."""
        cos, sin = np.cos(pose.angle), np.sin(pose.angle)
        local = (centres - pose[:2]) @ ((cos, -sin), (sin, cos))
        lows = np.maximum(local - radii[:, None], self._grid.box[:2])
        highs = np.minimum(local + radii[:, None], self._grid.box[2:])
        size = sector_size(self._grid)
        ranges = np.hstack([lows // size, highs // size + 1])[(lows <= highs).all(axis=1)].astype(int)
        if ranges.tobytes() == self._ranges:
            return []
        self._ranges = ranges.tobytes()
        distinct = set(map(tuple, ranges.tolist()))
        blocks = (itertools.product(range(left, right), range(top, bottom)) for left, top, right, bottom in distinct)
        self._wanted = sorted(set().union(*blocks))
        return self._load(self._wanted)

    def load_box(self, box: Box) -> list[pymunk.Shape]:
        """Loads the sectors that a box in the map's space reaches."""
        return self._load(itertools.product(*sector_ranges(self._grid, box)))

    def unload_idle(self) -> list[pymunk.Shape]:
        if len(self._shapes) <= self._shape_limit:
            return []
        self._sectors = {sector: self._sectors[sector] for sector in self._wanted}
        unused = self._pop_unused()
        self._shape_limit = len(self._shapes) + _MAX_IDLE_SHAPES
        return unused

    def set_grid(self, grid: TileGrid) -> tuple[list[pymunk.Shape], list[pymunk.Shape]]:
        """Returns the shapes to remove and those to add. Pieces that stay the same keep their shapes and contacts."""
        stale = sorted(self._sectors.keys() & changed_sectors(self._grid, grid)) if self._sectors else []
        self._grid, self._ranges = grid, b""
        for sector in stale:
            del self._sectors[sector]
        added = self._load(stale)
        return self._pop_unused() if stale else [], added

    def _load(self, sectors: Iterable[Sector]) -> list[pymunk.Shape]:
        added: list[pymunk.Shape] = []
        for sector in sectors:
            if sector not in self._sectors:
                keys = self._sectors[sector] = []
                for corners, is_one_way in self._grid.surface.pieces_within(sector_box(self._grid, sector)):
                    keys.append(key := (corners.tobytes(), is_one_way))
                    if key not in self._shapes:
                        self._shapes[key] = make_tile_shape(self._body, corners, is_one_way)
                        added.append(self._shapes[key])
        return added

    def _pop_unused(self) -> list[pymunk.Shape]:
        used = set().union(*self._sectors.values())
        return [self._shapes.pop(key) for key in list(self._shapes) if key not in used]
