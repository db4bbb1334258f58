"""Where the tile set editor shows each tile."""

import math
from collections.abc import Iterable, Iterator

from diorama.runtime.nodes.tiles.cells import Cell
from diorama.runtime.nodes.tiles.tile_set import TileSet

_GAP_SHARE = 0.25  # of a tile, between the sheet and the tiles under it


class SheetGrid:
    """The sheet's tiles lie where its image has them. Those past the sheet follow under it. Lengths are pixels."""

    def __init__(self, tile_set: TileSet) -> None:
        self._sheet = sheet = tile_set.sheet
        self._sheet_count = tile_set.sheet_count
        self.further = list(tile_set.numbers[self._sheet_count :])
        self._further_indices = {number: index for index, number in enumerate(self.further)}
        self.cell = sheet.cell if sheet else tile_set.tile_size
        self._margin, self._spacing = (sheet.margin, sheet.spacing) if sheet else (0, math.ceil(min(self.cell) / 16))
        self.columns, self._sheet_rows = (
            sheet.columns_and_rows if sheet else (math.isqrt(2 * len(self.further)) or 1, 0)
        )
        self.rows = self._sheet_rows + math.ceil(len(self.further) / self.columns)
        self._further_top = sheet.image.size[1] + math.ceil(self.cell[1] * _GAP_SHARE) if sheet else 0

    @property
    def size(self) -> tuple[int, int]:
        left, top = self._corner_of((self.columns - 1, max(self.rows - 1, 0)))
        width, height = self._sheet.image.size if self._sheet else (0, 0)
        return max(width, left + self.cell[0]), max(height, top + self.cell[1])

    def place_of(self, number: int) -> Cell:
        index = number if number < self._sheet_count else self._sheet_count + self._further_indices[number]
        return index % self.columns, index // self.columns

    def number_at(self, place: Cell) -> int | None:
        index = place[1] * self.columns + place[0]
        if not (0 <= place[0] < self.columns and 0 <= index < self._sheet_count + len(self.further)):
            return None
        return index if index < self._sheet_count else self.further[index - self._sheet_count]

    def rect_of(self, number: int) -> tuple[int, int, int, int]:
        return *self._corner_of(self.place_of(number)), *self.cell

    def place_near(self, x: float, y: float) -> Cell:
        """Returns the column and row that are nearest to a point."""
        step_x, step_y = (side + self._spacing for side in self.cell)
        if self.further and y >= self._further_top:
            row = min(self._sheet_rows + int((y - self._further_top) // step_y), self.rows - 1)
        else:
            row = min(int((y - self._margin) // step_y), self._sheet_rows - 1)
        return min(max(int((x - self._margin) // step_x), 0), self.columns - 1), max(row, 0)

    def numbers_between(self, one: Cell, other: Cell) -> Iterator[int]:
        """Yields the tiles of the block with these two opposite corners, row by row."""
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                if (number := self.number_at((column, row))) is not None:
                    yield number

    def block_around(self, numbers: Iterable[int]) -> tuple[Cell, Cell]:
        """Returns the top left place of the least block that holds some tiles, and its columns and rows."""
        columns, rows = zip(*map(self.place_of, numbers), strict=True)
        return (min(columns), min(rows)), (max(columns) - min(columns) + 1, max(rows) - min(rows) + 1)

    def _corner_of(self, place: Cell) -> tuple[int, int]:
        column, row = place
        top, row = (self._margin, row) if row < self._sheet_rows else (self._further_top, row - self._sheet_rows)
        return self._margin + column * (self.cell[0] + self._spacing), top + row * (self.cell[1] + self._spacing)
