"""World positions and directions of nodes. Vectors are in world space and have three components, in 2D too."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D, Node3D, Spatial
from diorama.runtime.nodes.physics.bodies import RigidBody

_FORWARD = {3: np.array([0.0, 0.0, 1.0]), 2: np.array([1.0, 0.0, 0.0])}


def nearest_spatial(node: Node) -> Spatial | None:
    """Returns the node itself if it has a position, or else its nearest ancestor that has one."""
    if isinstance(node, Spatial):
        return node
    return nearest_spatial(node.parent) if node.parent else None


def units_per_metre(node: Node) -> float:
    return (Node3D if node.tree.dimension == 3 else Node2D).scene_units_per_metre


def up_vector(node: Node) -> Array:
    return np.array((Node3D if node.tree.dimension == 3 else Node2D).up)


def world_position(node: Node) -> Array:
    """Returns the position that physics uses, to which ancestors' rotation applies but not their scale."""
    return node.tree.poses.rigid_of(node.pose_slot)[:3]


def world_rotation(node: Node) -> Array:
    return node.tree.poses.rigid_of(node.pose_slot)[3:]


def world_direction(node: Node, local: Iterable[float] | None = None) -> Array:
    """Rotates a local vector into world space. The default is the node's forward axis: +z in 3D and +x in 2D."""
    direction = _FORWARD[node.tree.dimension] if local is None else np.array(rotations.in_3d(list(local)), float)
    return rotations.rotate(world_rotation(node), direction)


def local_from_world(node: Node, point: Array) -> tuple[float, ...]:
    """Returns the `position` value that puts the node at a world point."""
    above = node.tree.poses.rigid_of(node.parent.pose_slot) if node.parent else np.array([0, 0, 0, *rotations.IDENTITY])
    return tuple(rotations.rotate(rotations.inverse(above[3:]), point - above[:3])[: node.tree.dimension].tolist())


def set_world_transform(node: Node, point: Array | None = None, rotation: Array | None = None) -> None:
    """Sets a node's world position, world rotation or both. A node that is not spatial is left unchanged."""
    if not isinstance(node, Spatial):
        return
    if rotation is not None:
        local = rotation
        if node.parent:
            local = rotations.multiply(rotations.inverse(world_rotation(node.parent)), rotation)
        node.set("rotation", node.rotation_prop_from_matrix(rotations.to_matrix(local), node.get("rotation")))
    if point is not None:
        node.set("position", local_from_world(node, point))


def translate(node: Spatial, step: Sequence[float]) -> None:
    """Moves a node by a step in world space."""
    poses = node.tree.poses
    if poses.has_plain_ancestors(node.pose_slot):
        x, y, z = poses.local_position(node.pose_slot)
        node.set("position", (x + step[0], y + step[1], z + step[2])[: node.dimension])
    else:
        set_world_transform(node, world_position(node) + step)


def heading_of(node: Node) -> float:
    """Returns the node's heading in radians: from +z toward +x in 3D, and clockwise from +x in 2D."""
    x, y, z, w = world_rotation(node).tolist()
    if node.tree.dimension == 3:
        return math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
    return 2 * math.atan2(z, w)


def heading_toward(node: Node, direction: Array) -> float | None:
    """Returns the heading of a direction, or None if it has no length or is vertical in 3D."""
    across, along = direction[::2].tolist() if node.tree.dimension == 3 else direction[1::-1].tolist()
    return math.atan2(across, along) if abs(across) + abs(along) > 1e-9 else None


def turn_toward(node: Spatial, direction: Array, max_radians: float = math.inf) -> float:
    """Turns a node toward a direction, and returns the angle that is left to turn.

    In 3D it turns only about the vertical axis. A sprite is flipped instead of turned.
    """
    if "flipX" in node.fields:
        if abs(direction[0]) > 1e-9 and node.get("flipX") != (direction[0] < 0):
            node.set("flipX", bool(direction[0] < 0))
        return 0.0
    wanted = heading_toward(node, direction)
    gap = 0.0 if wanted is None else math.remainder(wanted - heading_of(node), math.tau)
    turn = min(max(gap, -max_radians), max_radians)
    if abs(turn) > 1e-6:
        x, y, z, w = node.tree.poses.local(node.pose_slot)[3:].tolist()
        sin, cos = math.sin(turn / 2), math.cos(turn / 2)
        if node.dimension == 3:
            turned = (cos * x + sin * z, cos * y + sin * w, cos * z - sin * x, cos * w - sin * y)
        else:
            turned = (0.0, 0.0, cos * z + sin * w, cos * w - sin * z)
        if isinstance(node, RigidBody):  # the solver only notices changes made through props
            node.set("rotation", node.rotation_prop_from_matrix(rotations.to_matrix(np.array(turned))))
        else:
            node.tree.poses.place_rotation(node.pose_slot, turned)
    return abs(gap - turn)


def look_along(node: Node, direction: Array) -> None:
    """Points a node along a direction at once. Unlike `turn_toward`, it also sets the pitch in 3D."""
    heading = heading_toward(node, direction) or 0.0
    if node.tree.dimension == 2:
        set_world_transform(node, rotation=rotations.about_axis((0, 0, 1), heading))
    else:
        set_world_transform(
            node, rotation=rotations.from_yaw_pitch(heading, math.atan2(direction[1], math.hypot(*direction[::2])))
        )


def nearest_node(nodes: Iterable[Node], point: Array, reach: float = math.inf) -> Node | None:
    """Returns the node nearest to a point within `reach`. The first one wins a tie."""
    distances = ((math.dist(world_position(node), point), node) for node in nodes)
    in_reach = ((distance, node) for distance, node in distances if distance <= reach)
    _, closest = min(in_reach, key=lambda pair: pair[0], default=(0, None))
    return closest


def circle_guide(node: Node, centre: Array, radius: float) -> Array:
    return wireframes.ring(centre, radius, node.tree.dimension)
