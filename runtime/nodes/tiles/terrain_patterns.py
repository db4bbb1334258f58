"""Patterns, which give the terrain at each of a tile's eight peering bits, clockwise from the top. 0 is no terrain."""

from collections import Counter
from collections.abc import Sequence

from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES

Pattern = tuple[int, ...]

EMPTY: Pattern = (0,) * 8
EDGES = (0, 2, 4, 6)
CORNERS = (1, 3, 5, 7)
DIRECTIONS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # from the tile's centre
BITS_OF_MODE = {"cornersAndEdges": tuple(range(8)), "corners": CORNERS, "edges": EDGES}
MODE_LABELS = {"cornersAndEdges": "Corners and edges", "corners": "Corners", "edges": "Edges"}


def in_mode(pattern: Sequence[int], mode: str) -> Pattern:
    """Returns a pattern without the bits that a terrain set's mode does not match."""
    return tuple(terrain if bit in BITS_OF_MODE[mode] else 0 for bit, terrain in enumerate(pattern))


def flipped(pattern: Pattern, cell_value: int) -> Pattern:
    """Returns a tile's pattern as it lies in a cell with this value's flips."""
    turned = []
    for x, y in DIRECTIONS:
        x, y = -x if cell_value & FLIP_X else x, -y if cell_value & FLIP_Y else y
        turned.append(pattern[DIRECTIONS.index((y, x) if cell_value & SWAP_AXES else (x, y))])
    return tuple(turned)


def implied_center(pattern: Pattern, mode: str) -> int:
    """Returns the terrain that a tile is a piece of, as far as its pattern tells. An empty pattern gives 0.

    In a blob, a corner has the terrain only between two edges that have it. So an edge that differs from a corner
    beside it belongs to the blob, and the corner to what is around it.
    """
    if mode == "cornersAndEdges":
        rims = [
            pattern[bit] for bit in EDGES if pattern[bit] and {pattern[bit - 1], pattern[bit + 1]} != {pattern[bit]}
        ]
        if rims:
            return Counter(rims).most_common(1)[0][0]
    return max(pattern)


def has_lone_corner(pattern: Pattern) -> bool:
    """Returns whether a corner has a terrain beside an edge that has none, which never happens in a blob."""
    return any(pattern[bit] and not (pattern[bit - 1] and pattern[(bit + 1) % 8]) for bit in CORNERS)
