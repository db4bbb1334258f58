"""Reads the peering bits of tiles from their pictures."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.terrain_patterns import CORNERS, DIRECTIONS, EDGES

_SIDE = 16  # every picture is sampled at this size
_DEPTH = 3  # how far in from a side a rim is looked for
_PALETTE_SIZE = 256
_LEAST_CONTRAST = 0.04  # a smaller difference of colour is the terrain's own texture


def detect_masks(pictures: Sequence[Array], mode: str) -> list[int]:
    """Returns a layout's mask for each RGBA picture. They must be the tiles of one terrain.

    Where the terrain goes on past a side, that side looks like the middle of a tile. Where it ends there is a rim,
    or nothing.
    """
    tiles = np.stack([_sampled(it) for it in pictures])
    has_terrain = _corner_bits(tiles) if mode == "corners" else _blob_bits(tiles, mode)
    return (has_terrain @ (1 << np.arange(8))).tolist()


def _sampled(picture: Array) -> Array:
    """Returns premultiplied colours from 0 to 1. The outermost pixels are always among them, since rims are thin."""
    rows, columns = (np.linspace(0, side - 1, _SIDE).round().astype(int) for side in picture.shape[:2])
    colors = picture[rows[:, None], columns] / 255
    colors[..., :3] *= colors[..., 3:]
    return colors


def _patch(bit: int) -> tuple[slice, slice, slice]:
    """Returns the index of the pixels at a peering bit, in all the tiles."""
    spans = {-1: slice(0, _DEPTH), 0: slice(_SIDE // 2 - 2, _SIDE // 2 + 2), 1: slice(-_DEPTH, None)}
    x, y = DIRECTIONS[bit]
    return slice(None), spans[y], spans[x]


def _blob_bits(tiles: Array, mode: str) -> Array:
    middles = tiles[:, 6:10, 6:10].reshape(-1, 4)
    colors, counts = np.unique(middles.round(2), axis=0, return_counts=True)
    palette = colors[np.argsort(-counts, kind="stable")[:_PALETTE_SIZE]]

    def strangeness(bit: int) -> Array:
        """Returns how far each pixel at a bit is from any colour of the terrain."""
        return np.linalg.norm(tiles[_patch(bit)][..., None, :] - palette, axis=-1).min(axis=-1)

    bits = np.zeros((len(tiles), 8), bool)
    for bit in EDGES:
        along_side = 2 if DIRECTIONS[bit][1] else 1
        bits[:, bit] = _is_low(strangeness(bit).mean(axis=along_side).max(axis=1))
    for bit in CORNERS if mode == "cornersAndEdges" else ():
        if (between_edges := bits[:, bit - 1] & bits[:, (bit + 1) % 8]).any():
            bits[between_edges, bit] = _is_low(strangeness(bit).max(axis=(1, 2))[between_edges])
    return bits


def _corner_bits(tiles: Array) -> Array:
    """Splits the corners' colours in two. The terrain is the more opaque kind, or else the lighter."""
    colors = np.stack([tiles[_patch(bit)].mean(axis=(1, 2)) for bit in CORNERS], axis=1)
    spread = colors.reshape(-1, 4) - colors.mean(axis=(0, 1))
    axis = np.linalg.svd(spread, full_matrices=False)[2][0]
    towards_terrain = axis * np.sign(axis @ (1, 1, 1, 10) or 1)
    distances = -spread @ towards_terrain
    bits = np.zeros((len(tiles), 8), bool)
    bits[:, CORNERS] = _is_low(distances - distances.min()).reshape(-1, 4)
    return bits


def _is_low(scores: Array) -> Array:
    """Returns which scores are in the lower of two groups, as Otsu's method splits them. With no contrast, all are."""
    if np.ptp(scores) < _LEAST_CONTRAST:
        return scores < _LEAST_CONTRAST * 4
    ordered = np.sort(scores)
    below = np.arange(1, len(ordered))
    above = len(ordered) - below
    sums = ordered.cumsum()[:-1]
    separation = below * above * ((ordered.sum() - sums) / above - sums / below) ** 2
    return scores <= ordered[separation.argmax()]
