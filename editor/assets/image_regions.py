"""Chooses a region of an image by the mouse: a dragged rectangle, a cell of a grid, or an island of opaque pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diorama.runtime.assets.image_parts import Region
from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array


@dataclass(frozen=True)
class RegionGrid:
    """Cells of one size, as in a sprite sheet. The default is the grid of the pixels themselves."""

    cell: tuple[int, int] = (1, 1)
    margin: int = 0
    spacing: int = 0

    @property
    def pitch(self) -> Array:
        return np.add(self.cell, self.spacing)

    def cells_between(self, first: Array, second: Array) -> Array:
        """Returns the lowest and highest corner of the block of cells that has these two points in it."""
        cells = np.floor((np.sort([first, second], axis=0) - self.margin) / self.pitch).clip(0)
        return np.asarray(self.margin + cells * self.pitch + [(0, 0), self.cell])

    def nearest_edges(self, corners: Array) -> Array:
        """Moves a lowest corner to the nearest start of a cell, and a highest one to the nearest end of one."""
        firsts = self.margin + np.array([(0, 0), self.cell])
        return np.asarray(firsts + np.round((corners - firsts) / self.pitch).clip(0) * self.pitch)


def corners_of(region: Region) -> Array:
    return np.cumsum(np.reshape(region, (2, 2)), axis=0)


def region_between(corners: Array, image: ImageData) -> Region:
    """Returns the part of a rectangle that lies in the image, which is at least one pixel."""
    low = np.clip(corners[0], 0, np.subtract(image.size, 1))
    x, y, width, height = map(int, (*low, *(np.clip(corners[1], low + 1, image.size) - low)))
    return x, y, width, height


class Islands:
    """The patches of an image's visible pixels that touch, even at a corner."""

    def __init__(self, image: ImageData) -> None:
        self._image = image

    def at(self, point: Array) -> Array | None:
        """Returns the corners of the island at a point, or else of the smallest one whose rectangle is there."""
        if not ((point >= 0) & (point < self._image.size)).all():
            return None
        labels, boxes = self._labels_and_boxes
        if label := labels[int(point[1]), int(point[0])]:
            return np.asarray(boxes[label - 1])
        around = boxes[((boxes[:, 0] <= point) & (point < boxes[:, 1])).all(axis=1)]
        return min(around, key=lambda box: int(np.ptp(box, axis=0).prod()), default=None)

    @cached_property
    def _labels_and_boxes(self) -> tuple[Array, Array]:
        from scipy import ndimage  # slow to import

        labels, _ = ndimage.label(self._image.pixels[..., 3] > 0, np.ones((3, 3)))
        boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
        return labels, np.reshape(boxes, (-1, 2, 2))
