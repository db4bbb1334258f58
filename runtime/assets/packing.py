"""Packs several pictures into one."""

import numpy as np

from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.geometry.rotations import Array


def pack_pictures(pictures: list[Array], side_step: int = 1) -> tuple[Array, Array]:
    """Lays arrays of pixels out in rows, the tallest first. Returns the whole, and each one's top left in it.

    The sides of the whole are multiples of `side_step`.
    """
    sizes = np.array([(it.shape[1], it.shape[0]) for it in pictures])
    width = max(sizes[:, 0].max(), min(int(np.sqrt(sizes.prod(axis=1).sum()) * 1.2), MAX_IMAGE_SIZE))
    corners = np.zeros_like(sizes)
    x = y = bottom = 0
    for index in np.argsort(-sizes[:, 1], kind="stable"):
        if x + sizes[index, 0] > width:
            x, y = 0, bottom
        corners[index] = (x, y)
        x += sizes[index, 0]
        bottom = max(bottom, y + sizes[index, 1])
    size = (corners + sizes).max(axis=0)
    size += -size % side_step
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    for picture, (left, top) in zip(pictures, corners, strict=True):
        pixels[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return pixels, corners
