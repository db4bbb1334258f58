"""2D polygons, as (n, 2) arrays of their corners in order."""

import numpy as np

from diorama.runtime.geometry.rotations import Array


def _cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def signed_area(points: Array) -> float:
    return float(_cross(points, np.roll(points, -1, axis=0)).sum() / 2)


def centroid(points: Array) -> Array:
    following = np.roll(points, -1, axis=0)
    return _cross(points, following) @ (points + following) / (6 * signed_area(points))


def is_simple(points: Array) -> bool:
    """Returns whether the polygon has an area, and no edge crosses or touches another but at a shared corner."""
    starts, ends = points, np.roll(points, -1, axis=0)
    sides = [_cross((ends - starts)[:, None], corners[None] - starts[:, None]) for corners in (starts, ends)]
    straddles = sides[0] * sides[1] <= 0
    boxes_meet = (np.minimum(starts, ends)[:, None] <= np.maximum(starts, ends)[None]).all(axis=2)
    apart = np.abs(np.subtract.outer(range(len(points)), range(len(points))))
    crossing = straddles & straddles.T & boxes_meet & boxes_meet.T & (apart > 1) & (apart < len(points) - 1)
    return abs(signed_area(points)) > 1e-6 and not crossing.any()


def convex_pieces(points: Array) -> list[list[int]]:
    """Splits a simple polygon into convex pieces, and returns the corner indices of each.

    Few pieces mean few seams for a body to catch on.
    """
    pieces = triangulate(points)
    for start, end in [(piece[2], piece[0]) for piece in pieces[:-1]]:
        forward = _piece_with_edge(pieces, start, end)
        backward = _piece_with_edge(pieces, end, start)
        if not forward or not backward:
            continue
        merged = forward[1][:-1] + backward[1][:-1]
        if _corner_cross_products(points[merged]).min() >= 0:
            pieces = [piece for piece in pieces if piece is not forward[0] and piece is not backward[0]] + [merged]
    return pieces


def triangulate(points: Array) -> list[list[int]]:
    """Triangulates a simple polygon by ear clipping. In each triangle but the last, the closing edge is the cut."""
    left = list(range(len(points)))
    if signed_area(points) <= 0:
        left.reverse()
    clipped = []
    while len(left) >= 3:
        turns = _corner_cross_products(points[left])
        corners = [[left[index - 1], left[index], left[(index + 1) % len(left)]] for index in np.flatnonzero(turns > 0)]
        ear = next(
            (it for it in corners if not _contains_any(points[it], points[[n for n in left if n not in it]])), None
        )
        if ear is None:  # what is left lies on one line
            break
        clipped.append(ear)
        left.remove(ear[1])
    return clipped


def _corner_cross_products(points: Array) -> Array:
    return _cross(points - np.roll(points, 1, axis=0), np.roll(points, -1, axis=0) - points)


def _contains_any(triangle: Array, points: Array) -> bool:
    sides = _cross(np.roll(triangle, -1, axis=0) - triangle, points[:, None] - triangle)
    return bool((sides >= 0).all(axis=1).any())


def _piece_with_edge(pieces: list[list[int]], start: int, end: int) -> tuple[list[int], list[int]] | None:
    """Returns the piece that has this edge, and its corners from the edge's end round to its start."""
    for piece in pieces:
        if end in piece:
            index = piece.index(end)
            if piece[index - 1] == start:
                return piece, piece[index:] + piece[:index]
    return None
