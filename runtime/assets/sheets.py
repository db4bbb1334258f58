"""Pictures that are cut into a grid: the frames of a sprite, or tiles."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from runtime.assets.model import Picture
from runtime.geometry.rotations import Array

_BLEED = 4  # pixels by which each tile of an atlas is drawn out, so that filtering never reaches its neighbour


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells are counted from 0, along each row from the top. The lengths are in pixels."""

    picture: Picture
    cell: tuple[int, int]
    margin: int
    spacing: int
    _frames: dict[int, Picture] = field(default_factory=dict)

    @classmethod
    def of(cls, picture: Picture, cell: tuple[float, ...], margin: int = 0, spacing: int = 0) -> "Sheet":
        """Shared, so that what draws from it batches. It has at least one cell, and a side of 0 is the picture's."""
        margin = min(margin, (min(picture.size) - 1) // 2)
        width, height = (
            min(round(side) or whole, whole - margin) for side, whole in zip(cell, picture.size, strict=True)
        )
        key = (width, height, margin, spacing)
        if (sheet := picture.cards.get(key)) is None:
            sheet = picture.cards[key] = cls(picture, (width, height), margin, spacing)
        return sheet

    @cached_property
    def columns_and_rows(self) -> tuple[int, int]:
        across, down = (
            np.subtract(self.picture.size, self.margin - self.spacing) // np.add(self.cell, self.spacing)
        ).tolist()
        return across, down

    def __len__(self) -> int:
        return self.columns_and_rows[0] * self.columns_and_rows[1]

    def frame(self, index: int) -> Picture:
        if index not in self._frames:
            row, column = divmod(index, self.columns_and_rows[0])
            self._frames[index] = Picture(np.ascontiguousarray(self._cut(np.array([row]), np.array([column]), 0)))
        return self._frames[index]

    @cached_property
    def atlas(self) -> Picture:
        columns, rows = self.columns_and_rows
        return Picture(np.ascontiguousarray(self._cut(np.arange(rows), np.arange(columns), self._bleed)), halvings=2)

    def in_atlas(self, indices: Array, shares: Array) -> Array:
        """The u and v of points within cells, which are (n, k, 2) shares of their sides."""
        places = np.stack(np.divmod(indices, self.columns_and_rows[0])[::-1], axis=-1)[:, None]
        return np.asarray(
            (places * np.add(self.cell, 2 * self._bleed) + self._bleed + shares * self.cell) / self.atlas.size
        )

    @property
    def _bleed(self) -> int:
        return min(_BLEED, min(self.cell) // 4)

    def _cut(self, rows: Array, columns: Array, bleed: int) -> Array:
        x, y = (
            (
                self.margin
                + places[:, None] * (side + self.spacing)
                + np.arange(-bleed, side + bleed).clip(0, side - 1)
            ).ravel()
            for places, side in zip((columns, rows), self.cell, strict=True)
        )
        return np.asarray(self.picture.pixels[y[:, None], x])
