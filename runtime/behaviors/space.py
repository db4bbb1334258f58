"""Where nodes are and which way they face, alike in 2D and 3D. Points and directions have three parts, in the world."""

import math
from collections.abc import Iterable

import numpy as np

from runtime.geometry import outlines, rotations
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.nodes.spatial import Node2D, Node3D, Spatial

_FORWARD = {3: np.array([0.0, 0.0, 1.0]), 2: np.array([1.0, 0.0, 0.0])}
_RING_POINTS = 48


def spatial_of(node: Node) -> Spatial | None:
    """The node itself, or the nearest above it that has a position."""
    return next((it for it in node.lineage() if isinstance(it, Spatial)), None)


def metre_of(node: Node) -> float:
    return (Node3D if node.tree.dimension == 3 else Node2D).metre


def up_of(node: Node) -> Array:
    return np.array((Node3D if node.tree.dimension == 3 else Node2D).up)


def world_position(node: Node) -> Array:
    """As physics has it: ancestors turn it, and do not scale it."""
    return node.tree.poses.rigid[node.slot, :3].copy()


def world_direction(node: Node, local: Iterable[float] | None = None) -> Array:
    """By default the way that it faces: +z in 3D, and +x in 2D."""
    direction = _FORWARD[node.tree.dimension] if local is None else np.array(rotations.in_3d(list(local)), float)
    return rotations.rotate(node.tree.poses.rigid[node.slot, 3:], direction)


def local_from_world(node: Node, point: Array) -> tuple[float, ...]:
    """The `position` that puts it at a point."""
    above = node.tree.poses.rigid[node.parent.slot] if node.parent else np.array([0, 0, 0, *rotations.IDENTITY])
    return tuple(rotations.rotate(rotations.inverse(above[3:]), point - above[:3])[: node.tree.dimension].tolist())


def face(node: Spatial, direction: Array, most_radians: float = math.inf) -> float:
    """Turns it toward a direction: in 3D about the vertical alone. Gives the angle that is left."""
    now, (across, along) = world_direction(node), (0, 2) if node.dimension == 3 else (1, 0)
    if not (direction[across] or direction[along]):
        return 0.0
    gap = math.atan2(direction[across], direction[along]) - math.atan2(now[across], now[along])
    gap = math.remainder(gap, math.tau)
    if abs(turn := min(max(gap, -most_radians), most_radians)) > 1e-9:
        axis = (0, 1, 0) if node.dimension == 3 else (0, 0, 1)
        turned = rotations.multiply(rotations.about_axis(axis, turn), node.tree.poses.local(node.slot)[3:])
        node.set("rotation", node.rotation_value(rotations.to_matrix(turned), node.get("rotation")))
    return abs(gap - turn)


def nearest(nodes: Iterable[Node], point: Array, reach: float = math.inf) -> Node | None:
    """Of two as near, the first."""
    distances = ((math.dist(world_position(node), point), node) for node in nodes)
    return min((it for it in distances if it[0] <= reach), key=lambda it: it[0], default=(0, None))[1]


def ring(node: Node, centre: Array, radius: float) -> Array:
    """The segments of a circle: level in 3D, and in 2D on the screen."""
    angles = np.linspace(0, math.tau, _RING_POINTS, endpoint=False)
    axes = np.eye(3)[[0, 2] if node.tree.dimension == 3 else [0, 1]]
    return outlines.loop(centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes * radius)
