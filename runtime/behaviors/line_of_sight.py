"""Line-of-sight tests. Only static bodies block sight, so one character never hides another."""

from __future__ import annotations

import math

from diorama.runtime.behaviors.world_transform import world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import solid_body_of
from diorama.runtime.nodes.physics.collision_layers import Mask
from diorama.runtime.nodes.protocols import GameContext


def has_line_of_sight(
    game: GameContext,
    watcher: Node,
    target: Node,
    blocked_by: Mask,
    eye: Array | None = None,
    spot: Array | None = None,
) -> bool:
    """Returns whether nothing blocks the ray from `eye` to `spot`, which default to the two nodes' positions.

    The two nodes, their ancestors and their children never block it. Of the rest, those in the layers `blocked_by`
    do, or else those that the watcher's body meets.
    """
    eye = world_position(watcher) if eye is None else eye
    spot = world_position(target) if spot is None else spot
    own = frozenset(it for end in (watcher, target) for it in (*end.self_and_ancestors(), *end.children))
    body = solid_body_of(watcher) if blocked_by is None else None
    hit = game.physics.cast_ray(
        eye, spot - eye, math.dist(eye, spot), own, static_only=True, mask=blocked_by, for_body=body
    )
    return hit is None
