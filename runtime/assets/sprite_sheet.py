"""Sprite sheets: images that are cut into a grid of animation frames or tiles."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from diorama.runtime.assets.model import ImageData


@dataclass(frozen=True, eq=False)
class SpriteSheet:
    """An image cut into cells, which are counted from 0 along each row from the top. Lengths are in pixels."""

    image: ImageData
    cell: tuple[int, int]
    margin: int
    spacing: int
    _frames: dict[int, ImageData] = field(default_factory=dict)

    @classmethod
    def from_image(cls, image: ImageData, cell: tuple[float, ...], margin: int = 0, spacing: int = 0) -> "SpriteSheet":
        """Returns the sheet of an image, which is shared so that its users batch together.

        It has at least one cell. A cell width or height of 0 means the whole image's.
        """
        margin = min(margin, (min(image.size) - 1) // 2)
        width, height = (
            min(round(side) or whole, whole - margin) for side, whole in zip(cell, image.size, strict=True)
        )
        key = (width, height, margin, spacing)
        if (sheet := image.derived_cache.get(key)) is None:
            sheet = image.derived_cache[key] = cls(image, (width, height), margin, spacing)
        return sheet

    @cached_property
    def columns_and_rows(self) -> tuple[int, int]:
        across, down = (
            np.subtract(self.image.size, self.margin - self.spacing) // np.add(self.cell, self.spacing)
        ).tolist()
        return across, down

    def __len__(self) -> int:
        return self.columns_and_rows[0] * self.columns_and_rows[1]

    def region(self, index: int) -> tuple[int, int, int, int]:
        """Returns the left, top, width and height of a cell."""
        row, column = divmod(index, self.columns_and_rows[0])
        width, height = self.cell
        return self.margin + column * (width + self.spacing), self.margin + row * (height + self.spacing), width, height

    def frame(self, index: int) -> ImageData:
        if index not in self._frames:
            left, top, width, height = self.region(index)
            self._frames[index] = ImageData(self.image.pixels[top : top + height, left : left + width].copy())
        return self._frames[index]
