"""Finds the ladders around a 2D character: tiles tagged `ladder`, and areas in the group `ladder`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.physics.bodies import Area2D, Body
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

LADDER = "ladder"

_MAX_GAP = 1.0  # pixels between two pieces that count as one ladder


class Ladder(NamedTuple):
    """An upright box in world pixels."""

    left: float
    right: float
    top: float
    bottom: float
    owner: Body

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def ladders_in(game: GameContext, region: Array, climber: Body) -> list[Ladder]:
    """Returns the ladders that reach into a box, given by its lowest and highest corners.

    A ladder's end is true only where it lies inside the box.
    """
    pieces = [it for tile_map in game.tree.of_type(TileMap2D) for it in _tiles(tile_map, LADDER, region)]
    for area in game.tree.in_group(LADDER):
        if not (isinstance(area, Area2D) and area.enabled and area.meets(climber)):
            continue
        if isinstance(area.parent, TileMap2D) and area.collider.get("shape") == "tiles":
            pieces += _tiles(area.parent, area.collider["tag"], region)
        elif game.physics.has_body(area):
            low, high = game.physics.bounds_of(area)[:, :2]
            if (low <= region[1]).all() and (high >= region[0]).all():
                pieces.append(Ladder(float(low[0]), float(high[0]), float(low[1]), float(high[1]), area))
    return _joined(pieces)


def _tiles(tile_map: TileMap2D, tag: str, region: Array) -> Iterator[Ladder]:
    tiles = tile_map.tiles
    if tag not in tiles.tags or not tile_map.enabled or tile_map.is_template:
        return
    matrix, layout, size = tile_map.world_matrix, tile_map.layout, tile_map.cell_size
    corners = np.array([(x, y, 0.0) for x in region[:, 0] for y in region[:, 1]])
    cells = np.floor(transform_points(np.linalg.pinv(matrix), corners)[:, :2] / size)
    start = np.clip(cells.min(axis=0), layout.corner, layout.end).astype(int)
    end = np.clip(cells.max(axis=0) + 1, start, layout.end).astype(int)
    values = layout.region(tuple(start.tolist()), tuple(end.tolist()))
    half_size = np.abs(matrix[:2, :2]) @ size / 2
    for value in set(values.ravel().tolist()):
        if (tile := tiles.tile_of(value)) and tag in tile.tags:
            centres = (np.argwhere(values == value)[:, ::-1] + start + 0.5) * size @ matrix[:2, :2].T + matrix[:2, 3]
            for left, top, right, bottom in np.hstack([centres - half_size, centres + half_size]).tolist():
                yield Ladder(left, right, top, bottom, tile_map)


def _joined(pieces: list[Ladder]) -> list[Ladder]:
    """Joins each piece to one that it hangs from, so that only the highest has a top."""
    ladders: list[Ladder] = []
    for piece in sorted(pieces, key=lambda it: (it.top, it.left)):
        for index, above in enumerate(ladders):
            if piece.top <= above.bottom + _MAX_GAP and above.left < piece.middle < above.right:
                ladders[index] = above._replace(bottom=max(above.bottom, piece.bottom))
                break
        else:
            ladders.append(piece)
    return ladders
