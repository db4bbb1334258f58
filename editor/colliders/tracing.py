"""Traces a silhouette into polygons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diorama.editor.colliders.silhouette import Silhouette
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.shape_fields import MAX_PARTS
from diorama.runtime.scene.json_text import Json

_MAX_HOLES = 64  # of one island; its smaller ones are filled
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class TraceOptions(NamedTuple):
    tolerance: float = 2.0  # how far the outline may stray, in the body's pixels
    threshold: float = 0.5  # the least opacity that is solid
    keeps_holes: bool = True
    keeps_islands: bool = True


def trace(silhouette: Silhouette, options: TraceOptions) -> list[Array]:
    """Returns simple polygons in the body's space. A shape with a hole is cut through it, into polygons that abut.

    Specks and pinholes that are smaller than the tolerance are left out, and so are all but the largest `MAX_PARTS`.
    """
    from scipy import ndimage  # slow to import

    solid = _without_pinches(np.pad(silhouette.alpha >= max(options.threshold * 255, 1), 1))
    if not options.keeps_holes:
        solid = ndimage.binary_fill_holes(solid)
    speck = (2 * options.tolerance / silhouette.pixel_size) ** 2
    islands = _regions(solid, MAX_PARTS if options.keeps_islands else 1)
    outlines = []
    for corner, island in islands[:1] + [it for it in islands[1:] if it[1].sum() >= speck]:
        for origin, piece, cuts in _pieces_without_holes(corner, _with_small_holes_filled(island, speck), []):
            pixels = _boundary(piece) + origin
            points = (pixels - 1) @ silhouette.to_body[:2, :2].T + silhouette.to_body[:2, 3]
            outlines.append(_simplified(points.round(2), np.isin(pixels[:, 0], cuts), options.tolerance))
    valid = filter(polygons.is_simple, outlines)  # a sprite may be scaled down past what a file's decimals can hold
    return sorted(valid, key=lambda it: -abs(polygons.signed_area(it)))[:MAX_PARTS]


def polygons_collider(outlines: list[Array]) -> Json:
    parts = [{"shape": "polygon", "vertices": round_for_file(it.ravel(), 2)} for it in outlines]
    return parts[0] if len(parts) == 1 else {"shape": "compound", "parts": parts}


def _without_pinches(solid: Array) -> Array:
    """Joins pixels that touch only at a corner, where an outline would touch itself."""
    while True:
        top_left, top_right, bottom_left, bottom_right = solid[:-1, :-1], solid[:-1, 1:], solid[1:, :-1], solid[1:, 1:]
        pinches = (top_left == bottom_right) & (top_right == bottom_left) & (top_left != top_right)
        if not pinches.any():
            return solid
        top_left |= pinches
        top_right |= pinches


def _regions(mask: Array, most: int) -> list[tuple[Array, Array]]:
    """Returns the top left corner and the mask of the largest connected regions, from the largest."""
    from scipy import ndimage

    labels, _ = ndimage.label(mask)
    boxes = ndimage.find_objects(labels)
    largest = np.argsort(-np.bincount(labels.ravel())[1:], kind="stable")[:most]
    return [(np.array([boxes[it][1].start, boxes[it][0].start]), labels[boxes[it]] == it + 1) for it in largest]


def _holes(island: Array) -> Array:
    from scipy import ndimage

    labels, _ = ndimage.label(~np.pad(island, 1))
    return np.asarray(labels[1:-1, 1:-1] > 1)  # the first label is the outside


def _with_small_holes_filled(island: Array, speck: float) -> Array:
    holes = _holes(island)
    filled = island | holes
    for (left, top), hole in _regions(holes, _MAX_HOLES):
        if hole.sum() >= speck:
            filled[top : top + hole.shape[0], left : left + hole.shape[1]] &= ~hole
    return filled


def _pieces_without_holes(corner: Array, island: Array, cuts: list[int]) -> Iterator[tuple[Array, Array, list[int]]]:
    """Yields each piece's corner and mask, and the x of the upright cuts that made it."""
    columns = np.nonzero(_holes(island))[1]
    if not len(columns):
        yield corner, island, cuts
        return
    cut = int(np.sort(columns)[len(columns) // 2])
    for start, half in ((0, island[:, :cut]), (cut, island[:, cut:])):
        for offset, piece in _regions(half, MAX_PARTS):
            yield from _pieces_without_holes(corner + offset + (start, 0), piece, [*cuts, corner[0] + cut])


def _boundary(piece: Array) -> Array:
    """Returns the corners of the pixel edges round a connected mask with no holes, clockwise on the screen."""
    padded = np.pad(piece, 1)
    top_left, top_right, bottom_left, bottom_right = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    leaving = [bottom_right & ~top_right, bottom_left & ~bottom_right, top_left & ~bottom_left, top_right & ~top_left]
    directions = np.select(leaving, list(np.arange(4, dtype=np.int8)), np.int8(-1))
    start = x, y = int(piece[0].argmax()), 0
    corners = []
    heading = -1
    while heading < 0 or (x, y) != start:
        if (direction := directions.item(y, x)) != heading:
            corners.append((x, y))
            heading = direction
        x, y = x + _STEPS[heading][0], y + _STEPS[heading][1]
    return np.array(corners)


def _simplified(points: Array, is_pinned: Array, tolerance: float) -> Array:
    """Simplifies a polygon by the Douglas-Peucker algorithm, and then puts corners back where edges would cross."""
    kept = is_pinned.copy()
    kept[[0, np.linalg.norm(points - points[0], axis=1).argmax()]] = True
    ring = np.vstack([points, points[:1]])

    def farthest(start: int, end: int) -> tuple[float, int]:
        offsets, span = ring[start + 1 : end] - ring[start], ring[end] - ring[start]
        along = (offsets @ span / max(span @ span, 1e-12)).clip(0, 1)
        distances = np.linalg.norm(offsets - along[:, None] * span, axis=1)
        return float(distances.max()), start + 1 + int(distances.argmax())

    def edges() -> list[tuple[int, int]]:
        starts = np.flatnonzero(kept).tolist()
        return list(zip(starts, [*starts[1:], len(points)], strict=True))

    pending = edges()
    while pending:
        start, end = pending.pop()
        if end - start > 1 and (found := farthest(start, end))[0] > tolerance:
            kept[found[1]] = True
            pending += [(start, found[1]), (found[1], end)]
        if not pending and not polygons.is_simple(points[kept]):
            spans = edges()
            crossing = {edge for batch in polygons.crossing_edges(points[kept]) for edge in batch.tolist()}
            for start, end in [spans[edge] for edge in crossing] or spans:
                if end - start > 1:
                    middle = farthest(start, end)[1]
                    kept[middle] = True
                    pending += [(start, middle), (middle, end)]
    return points[kept]
