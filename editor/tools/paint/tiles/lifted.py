"""Tiles that are held above a map while they are moved, turned or pasted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QRegion

from diorama.editor.tools.paint.tiles.regions import rect_between, rects_of
from diorama.editor.tools.paint.tiles.stamp import Turn
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import Cell, TileCells


class LiftedTiles(NamedTuple):
    under: TileCells  # the map without them
    positions: Array
    values: Array
    region: QRegion  # the selection around them

    def moved(self, offset: Cell) -> LiftedTiles:
        return self._replace(positions=self.positions + offset, region=self.region.translated(*offset))

    def turned(self, turn: Turn) -> LiftedTiles:
        """Flips or rotates them about the middle of their region."""
        bounds, region = self.region.boundingRect(), QRegion()
        for rect in rects_of(self.region):
            corners = np.array([rect.topLeft().toTuple(), rect.bottomRight().toTuple()])
            region = region.united(rect_between(*_turned_in(bounds, corners, turn).tolist()))
        return LiftedTiles(self.under, _turned_in(bounds, self.positions, turn), turn.of_values(self.values), region)

    def put_down(self) -> TileCells | None:
        """Returns the map with them in it, or None if it would be too large."""
        return self.under.painted(self.positions, self.values)


def _turned_in(bounds: QRect, positions: Array, turn: Turn) -> Array:
    corner, size = np.array(bounds.topLeft().toTuple()), np.array(bounds.size().toTuple())
    axes = [1, 0] if turn.swaps_axes else [0, 1]
    offsets = (positions - corner)[:, axes]
    offsets = np.where((turn.flips_x, turn.flips_y), size[axes] - 1 - offsets, offsets)
    shift = np.trunc((size - size[axes]) / 2).astype(int)  # towards zero, so that turning back undoes it
    return np.asarray(corner + shift + offsets)
