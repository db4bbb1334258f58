"""Checks for routes that would not go along with a prefab, or that run away from the node that follows them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.checks.check import Check
from diorama.editor.document.property_layers import inherited_value, write_value
from diorama.editor.transform.waypoints import route_holders, route_of, set_route_relative, stored_waypoints
from diorama.runtime.behaviors.motion.routes import RouteBehavior
from diorama.runtime.behaviors.motion.waypoints import PathFollow
from diorama.runtime.geometry.rotations import IDENTITY, Array, in_3d
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_address import as_json

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


class AbsoluteRouteInPrefab(Check):
    """Only a route of the prefab's root matters. Any other is measured from a node that the instance takes along."""

    id = "absolute-route"
    is_local = True
    order = 60
    fix_label = "Make Route Relative"

    def warning(self, node: Node, physics: PhysicsWorld) -> str:
        if (node.parent and not node.is_instance) or not (routes := _absolute_routes(node)):
            return ""
        name = routes[0].script_node.script
        if not node.parent:
            return f"Its {name} is not relative, so as a prefab it would head for the same place wherever it is put."
        return (
            f"Its prefab's {name} is not relative, so every instance heads for the same place. "
            "To fix them all at once, open the prefab."
        )

    def can_fix(self, node: Node) -> bool:
        """An instance can override its own behaviour, but not that of a node inside it."""
        return not any(route.script_node.key.inner for route in _absolute_routes(node))

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        for route in _absolute_routes(node):
            set_route_relative(transaction, route, True, _pose_it_was_made_for(route, node))


def _absolute_routes(root: Node) -> list[RouteBehavior]:
    """Returns the absolute routes that move a prefab's root. One that the level has written is meant for that level."""
    from_prefab = [it for it in route_holders(root) if not root.parent or _has_route_of_prefab(it)]
    return [it for it in filter(None, map(route_of, from_prefab)) if not it.relative and stored_waypoints(it)]


def _has_route_of_prefab(node: Node) -> bool:
    route = route_of(node)
    if not route or not node.is_instance:
        return bool(node.key.inner)
    return all(
        as_json(route.get(it)) == inherited_value(node, ("script", "props", it)) for it in stored_waypoints(route)
    )


def _pose_it_was_made_for(route: RouteBehavior, root: Node) -> Array:
    """Guesses where the node stood when its route was drawn, which a prefab's file does not record.

    That is the prefab's own position or an instance's, whichever is nearest to the first waypoint. If all of them are
    far from a route of several points, it is the first waypoint itself.
    """
    points = route.in_parent_space(np.vstack(list(stored_waypoints(route).values())))
    poses = [route.body_pose()]
    if root.is_instance:
        in_prefab = root.fields["position"].read(root.sources[1].props.get("position", []), (), Diagnostics())
        poses.append(np.array([*in_3d(in_prefab or (0, 0)), *IDENTITY]))
        prefab = root.sources[1].scope.file.path
        twins = (it for it in root.tree.nodes.values() if it.is_instance and it.sources[1].scope.file.path == prefab)
        poses += [root.tree.poses.local(it.pose_slot) for it in twins]
    nearest = min(poses, key=lambda pose: math.dist(pose[:3], points[0]))
    is_far = len(points) > 1 and math.dist(nearest[:3], points[0]) > np.linalg.norm(np.ptp(points, axis=0))
    return np.array([*points[0], *IDENTITY]) if is_far else nearest


class PathMovesWithFollower(Check):
    id = "path-moves-along"
    is_local = True
    order = 61
    fix_label = "Make Route Relative"

    def warning(self, node: Node, physics: PhysicsWorld) -> str:
        follower = node.behavior
        if not isinstance(follower, PathFollow) or follower.relative:
            return ""
        if follower.carries_path and len(follower.waypoints()):
            return "Its path moves along with it, so it never reaches a waypoint. Turn on 'relative'."
        return ""

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        write_value(transaction, node, ("script", "props", "relative"), True)
