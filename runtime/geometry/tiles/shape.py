"""The collision shape of a tile map, and its wireframe. Both are worked out only for the chunks that are asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.geometry.tiles.cell_shapes import CellShapes, merged_pieces
from diorama.runtime.geometry.tiles.chunk import CollisionChunk, segments_of
from diorama.runtime.geometry.tiles.outline import join_collinear
from diorama.runtime.geometry.tiles.pieces import RECT_CORNERS, Box, ConvexPieces, boxes_meeting
from diorama.runtime.geometry.tiles.surface import TileSurface
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import Wireframe, loop

FEW_CHUNKS = 16  # so few can be worked out whole without a pause
MAX_CHUNKS_OUTLINED = 64  # in one view. With more, a cell is only a few pixels wide, and outlines would hide the tiles.

_CLIP_CORNERS = np.array([[-1.0, -1, 0, 1], [1, -1, 0, 1], [1, 1, 0, 1], [-1, 1, 0, 1]])


class TileGrid(Shape):
    """The origin is the top left of cell 0, 0. It compares by identity."""

    name = "tiles"

    def __init__(self, chunks: Sequence[CollisionChunk], shapes: CellShapes) -> None:
        """There must be at least one chunk, and all have the same size."""
        self.chunks = chunks
        self.shapes = shapes
        self.cell_size = shapes.cell_size
        self.surface = TileSurface(chunks, shapes.cell_size)
        self.box: Box = [
            *self.surface.boxes[:, :2].min(axis=0).tolist(),
            *self.surface.boxes[:, 2:].max(axis=0).tolist(),
        ]

    def chunks_within(self, box: Box) -> list[CollisionChunk]:
        return [self.chunks[index] for index in boxes_meeting(self.surface.boxes, box).tolist()]

    def all_pieces(self) -> ConvexPieces:
        """Returns the pieces of the whole map, whose boxes are not cut at the borders of chunks."""
        corners = np.array([chunk.corner for chunk in self.chunks])
        first, side = corners.min(axis=0), len(self.chunks[0].numbers)
        numbers = np.zeros((corners.max(axis=0) - first + side)[::-1], np.int32)
        for chunk, (x, y) in zip(self.chunks, (corners - first).tolist(), strict=True):
            numbers[y : y + side, x : x + side] = chunk.numbers
        return merged_pieces(numbers, tuple(first.tolist()), self.shapes)

    @cached_property
    def extreme_points(self) -> Array:
        """The corners of the pieces of a small map, and those of the bounding box of a large one."""
        if len(self.chunks) > FEW_CHUNKS:
            return np.array(self.box)[RECT_CORNERS]
        return np.concatenate([chunk.pieces.corners for chunk in self.chunks])

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return self._wireframe, (1.0, 1.0, 1.0)

    @cached_property
    def _wireframe(self) -> TileWireframe:
        return TileWireframe(self)

    @cached_property
    def bounding_radius(self) -> float:
        return float(np.linalg.norm(self.extreme_points, axis=1).max())

    @cached_property
    def cell_count(self) -> int:
        return sum(chunk.cell_count for chunk in self.chunks)

    @cached_property
    def volume(self) -> float:
        return sum(chunk.area for chunk in self.chunks)

    @property
    def is_concave(self) -> bool:
        return False

    @property
    def thickness(self) -> float:
        return min(self.cell_size)


class TileWireframe(Wireframe):
    """The merged outline. `segments` and `fill` cover the whole map, so their cost grows with it."""

    def __init__(self, grid: TileGrid) -> None:
        self.grid = grid

    @cached_property
    def segments(self) -> Array:
        return segments_of(
            join_collinear(np.concatenate([self.grid.surface.outline_of(it) for it in self.grid.chunks]))
        )

    @cached_property
    def fill(self) -> meshes.Mesh:
        return meshes.merge_meshes([chunk.fill for chunk in self.grid.chunks])

    @property
    def extreme_points(self) -> Array:
        return np.pad(self.grid.extreme_points, ((0, 0), (0, 1)))

    def parts_in_view(self, view: View, matrices: Array) -> list[Wireframe]:
        """Returns a part for each chunk in view. From far away, it returns only the map's bounding box."""
        chunks = self._chunks_in_view(view, matrices)
        if len(chunks) > MAX_CHUNKS_OUTLINED:
            return [self._bounding_box]
        return [chunk.wireframe(self.grid.surface.outline_of(chunk)) for chunk in chunks]

    def fills_in_view(self, view: View, matrices: Array) -> Iterator[meshes.Mesh]:
        return (chunk.fill for chunk in self._chunks_in_view(view, matrices))

    @cached_property
    def _bounding_box(self) -> Wireframe:
        return Wireframe(loop(np.pad(np.array(self.grid.box)[RECT_CORNERS], ((0, 0), (0, 1)))))

    def _chunks_in_view(self, view: View, matrices: Array) -> list[CollisionChunk]:
        if not len(matrices):
            return []
        corners = (_CLIP_CORNERS @ np.linalg.inv(view.matrix @ matrices).transpose(0, 2, 1))[..., :2].reshape(-1, 2)
        return self.grid.chunks_within([*corners.min(axis=0), *corners.max(axis=0)])
