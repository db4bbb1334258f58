"""Describes a node as the walkable surface needs it: how large it is, what it can climb and what stops it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Agent
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.controllers.ground_probe import MAX_SLOPE_DEGREES
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter
from diorama.runtime.nodes.protocols import Physics

_SHAPELESS_RADIUS = {3: 0.3, 2: 12.0}  # by dimension
_SHAPELESS_HEIGHT_IN_RADII = 3
_STEP_METRES = 0.35
_SLOPE_DEGREES = 45.0


class Walker(NamedTuple):
    """Nodes whose descriptions are equal share one surface."""

    agent: Agent
    is_top_down: bool
    collision_filter: CollisionFilter | None  # None for a node that is not a body, which every layer stops

    def is_stopped_by(self, solid: Body) -> bool:
        return self.collision_filter is None or self.collision_filter.meets(solid.collision_filter)


def walker_of(node: Spatial, physics: Physics, keeps_to_ground: bool, radius: float = 0.0) -> Walker:
    """A `radius` of 0 is taken from the node's collider."""
    if (bounds := _shape_bounds(node, physics)) is not None:
        size = np.ptp(bounds, axis=0)
        is_upright = node.dimension == 3 or keeps_to_ground
        radius, height = radius or max(size[::2] if is_upright else size) / 2, size[1]
    else:
        radius = radius or _SHAPELESS_RADIUS[node.tree.dimension]
        height = _SHAPELESS_HEIGHT_IN_RADII * radius
    least = 0.01 * node.scene_units_per_metre
    radius, height = (max(round(float(it), 4), least) for it in (radius, height))
    agent = Agent(radius, height, *_slope_and_step(node))
    return Walker(
        agent, node.dimension == 2 and not keeps_to_ground, node.collision_filter if isinstance(node, Body) else None
    )


def feet_offset(node: Node, physics: Physics, is_top_down: bool) -> Array:
    """Returns the offset from a node to the bottom of its collider, if it has one. Seen from above, to its centre."""
    offset = np.zeros(3)
    if (bounds := _shape_bounds(node, physics)) is not None:
        low, high = bounds[:, 1].tolist()
        offset[1] = (low + high) / 2 if is_top_down else low if node.tree.dimension == 3 else high
    return offset


def _shape_bounds(node: Node, physics: Physics) -> Array | None:
    if not isinstance(node, Body):
        return None
    physics.sync()
    placed = physics.shape_of(node) if physics.has_body(node) else node.shape()  # a game's templates are in no world
    return placed.bounds if placed else None


def _slope_and_step(node: Spatial) -> tuple[float, float]:
    if isinstance(node, CharacterBody):
        return min(max(node.slope_limit_deg, 0), 89), max(node.step_height, 0)
    if controller := next((it for it in node.children if isinstance(it, CharacterController3D)), None):
        return MAX_SLOPE_DEGREES, max(controller.step_height, 0)
    return _SLOPE_DEGREES, _STEP_METRES * node.scene_units_per_metre
