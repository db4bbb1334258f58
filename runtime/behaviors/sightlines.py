"""Whether a wall stands between two things. Only static bodies are walls, so no creature hides another."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from runtime.behaviors.space import world_position
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node

if TYPE_CHECKING:
    from runtime.game import Game


def can_see(game: Game, watcher: Node, target: Node, eye: Array | None = None, spot: Array | None = None) -> bool:
    """From `eye` to `spot`, which default to where the two are. The bodies that either is part of never block it."""
    eye = world_position(watcher) if eye is None else eye
    spot = world_position(target) if spot is None else spot
    own = frozenset(it for end in (watcher, target) for it in (*end.lineage(), *end.children))
    return game.physics.cast_ray(eye, spot - eye, math.dist(eye, spot), own, static_only=True) is None
