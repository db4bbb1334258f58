"""A tile map's boxes as Chipmunk shapes, and the filter that drops ghost contacts at the seams between them."""

import math

import numpy as np
import pymunk

from diorama.runtime.geometry.tile_boxes import ONE_WAY_THICKNESS, CellBox, TileBoxes, TileCollision

UPWARD_COSINE = 0.7

_MIN_NORMAL_COMPONENT = 1e-3
_TOP_TOLERANCE = ONE_WAY_THICKNESS / 2  # of a cell's height: a body that penetrates no deeper than this is still on top


class TileShape(pymunk.Poly):
    box: CellBox
    passing_through: set[pymunk.Shape]  # the shapes that are passing through it, if it is one-way

    @property
    def is_one_way(self) -> bool:
        return self.box[4] == TileCollision.ONE_WAY


def make_tile_shapes(
    body: pymunk.Body, tiles: TileBoxes, boxes: list[CellBox], padding: float = 0.0
) -> list[pymunk.Shape]:
    made: list[pymunk.Shape] = []
    extents = tiles.extents(np.array(boxes).reshape(-1, 5)).tolist()
    for box, (left, top, right, bottom) in zip(boxes, extents, strict=True):
        piece = TileShape(body, [(left, top), (right, top), (right, bottom), (left, bottom)], None, padding)
        piece.box = box
        piece.passing_through = set()
        made.append(piece)
    return made


def boxes_of(tiles: TileBoxes) -> list[CellBox]:
    return list(map(tuple, tiles.boxes.tolist()))


def is_one_way(piece: pymunk.Shape) -> bool:
    return isinstance(piece, TileShape) and piece.is_one_way


def is_real_contact(arbiter: pymunk.Arbiter, tiles: TileBoxes) -> bool:
    """Returns whether a contact is on the map's outer surface. Its first shape must belong to `tiles`.

    A sliding body lies slightly inside a surface, and so hits the side of the next box. The map has no such side.
    """
    piece, other = arbiter.shapes
    assert isinstance(piece, TileShape) and piece.body
    points = [piece.body.world_to_local(it.point_a) for it in arbiter.contact_point_set.points]
    if not points:
        return False
    cells = [(x / tiles.cell_size[0], y / tiles.cell_size[1]) for x, y in points]
    left, top, right, bottom, _ = piece.box
    is_at_top = max(y for _, y in cells) < top + _TOP_TOLERANCE
    if piece.is_one_way:
        is_from_above = arbiter.normal.y < -UPWARD_COSINE
        if not is_from_above and not is_at_top:
            piece.passing_through.add(other)
        return is_from_above and other not in piece.passing_through
    column = min(max(math.floor((cells[0][0] + cells[-1][0]) / 2), left), right - 1)
    row = min(max(math.floor((cells[0][1] + cells[-1][1]) / 2), top), bottom - 1)
    across, down = arbiter.normal.rotated(-piece.body.angle)
    beside = (
        tiles.collision_at(right if across > 0 else left - 1, row)
        if abs(across) > _MIN_NORMAL_COMPONENT
        else TileCollision.EMPTY
    )
    beyond = (
        tiles.collision_at(column, bottom if down > 0 else top - 1)
        if abs(down) > _MIN_NORMAL_COMPONENT
        else TileCollision.EMPTY
    )
    return TileCollision.SOLID not in (beside, beyond) and not (beside == TileCollision.ONE_WAY and is_at_top)


def on_separate(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Forgets a shape that has left a one-way tile. While a shape is being removed, the two come in either order."""
    for piece, other in (arbiter.shapes, arbiter.shapes[::-1]):
        if isinstance(piece, TileShape):
            piece.passing_through.discard(other)
