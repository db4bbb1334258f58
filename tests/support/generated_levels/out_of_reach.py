"""Targets that no player can reach."""

import numpy as np

from tests.support.generated_levels.layout import COIN_RADIUS, SLAB, TILE
from tests.support.generated_levels.player import UNREACHABLE

_FOOTHOLDS = {"solid", "slope", "one way", "ladder", "platform", "falling", "door", "walker"}


def walled_in(level):
    """A coin in a closed room that the player would fit in. It is under the floor, unless the view is top-down."""
    length, edge = level.pace + 2 * SLAB, 1.2
    floor = 0 if level.player.is_top_down else -level.over(level.player.height + TILE) - SLAB
    up = (floor, 1 if level.player.is_top_down else -SLAB)
    level.solid((0, length), (floor - SLAB, floor), (-edge, edge))
    level.solid((0, SLAB), up, (-edge, edge))
    level.solid((length - SLAB, length), up, (-edge, edge))
    if not level.is_side_view:
        level.solid((0, length), up, (-edge, SLAB - edge))
        level.solid((0, length), up, (edge - SLAB, edge))
    level.target("coin", length / 2, floor + level.player.height / 2, is_reachable=False)
    level.floor(length)


def too_high(level):
    """Build it once the ground is complete, with the cursor on a floor."""
    footholds, up = _footholds(level), level.player.height
    while _may_touch(level, footholds, level.origin + level.offset(0, up), COIN_RADIUS):
        up += 0.05
    level.target("coin", 0, up, is_reachable=False)


def too_far(level):
    """A coin on an island. Build it once the ground is complete, with the cursor at the level's end."""
    footholds, half, up = _footholds(level), level.pace / 2, level.player.height / 2
    while _may_touch(level, footholds, level.origin + level.offset(half), half):
        level.advance(TILE)
    level.solid((0, 2 * half), (-SLAB, 0), (-half, half))
    level.target("coin", half, up, is_reachable=False)


def _footholds(level):
    """Returns the box of everything that could be stood on, whether or not the player can get there."""
    parts = [it for it in level.parts if it.kind in _FOOTHOLDS]
    return np.array([it.bounds + np.array([[-1, 0, -1], [1, 1, 1]]) * it.boost for it in parts])


def _may_touch(level, footholds, centre, half):
    """Whether a jump with the margin added could touch a cube, if nothing were in its way."""
    player = level.player
    apart = np.maximum(np.maximum(footholds[:, 0] - centre, centre - footholds[:, 1]) - half, 0)
    distances = np.hypot(apart[:, 0], apart[:, 2])
    rises = centre[1] - half - player.height - footholds[:, 1, 1]
    return any(
        up < UNREACHABLE * player.rise_limit and distance < UNREACHABLE * player.gap_limit(up)
        for distance, up in zip(distances, rises, strict=True)
    )
