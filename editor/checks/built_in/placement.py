"""Checks for bodies that are scaled, or that start inside another body."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.checks.built_in.joints import joints_on
from diorama.editor.checks.check import Check, CheckWarning
from diorama.editor.checks.penetrations import find_penetrations
from diorama.editor.document.property_layers import write_value
from diorama.editor.transform.world_pose import keep_world_poses, set_transform_prop, to_rigid_local
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

_MAX_PUSHES = 12
_NEIGHBOURS_PER_QUERY = 100
_SCALE_TOLERANCE = 1e-4


def _scaled_ancestors(body: Body) -> list[Spatial]:
    return [node for node in body.self_and_ancestors() if isinstance(node, Spatial) and set(node.scale) != {1}]


class ScaledBody(Check):
    id = "scaled-body"
    node_type = Body
    is_local = True
    order = 10
    fix_label = "Scale Meshes Instead"

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        scaled = _scaled_ancestors(body)
        if not scaled or not body.collider or np.abs(body.world_matrix - body.rigid_matrix).max() <= _SCALE_TOLERANCE:
            return ""
        whose = "its own scale" if scaled[0] is body else f"the scale of {scaled[0].path}"
        return f"Physics ignores {whose}, so the mesh and the collider differ. Resize the mesh instead."

    def can_fix(self, body: Body) -> bool:
        return all(
            not node.visual() and not any(it.key.inner for it in node.children) for node in self._scaled_chain(body)
        )

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        """Moves the scale down to the children one level at a time, so that the scene looks the same."""
        for node in reversed(self._scaled_chain(body)):
            if isinstance(node, Spatial) and set(node.scale) != {1}:
                with keep_world_poses(transaction, node.children):
                    write_value(transaction, node, ("props", "scale"), [1] * len(node.scale))

    def _scaled_chain(self, body: Body) -> list[Node]:
        ancestors, scaled = list(body.self_and_ancestors()), _scaled_ancestors(body)
        return ancestors[: ancestors.index(scaled[-1]) + 1] if scaled else []


class StartsInside(Check):
    id = "starts-inside"
    node_type = Body
    is_local = True
    order = 20
    fix_label = "Move It Out"

    def warnings(self, body: Body, physics: PhysicsWorld) -> Iterator[CheckWarning | None]:
        if not body.is_movable_body:
            return
        neighbours = physics.neighbours_of(body)
        for start in range(0, len(neighbours), _NEIGHBOURS_PER_QUERY):
            for found in find_penetrations(physics, [body], neighbours[start : start + _NEIGHBOURS_PER_QUERY]):
                message = f"It starts {found.depth_text} inside {found.other.path}, and Play will push it out."
                yield CheckWarning(message, found.other)
            yield None

    def can_fix(self, body: Body) -> bool:
        """Excludes jointed bodies, since moving one of them would pull the joint apart."""
        return not joints_on(body)

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        """Pushes the body out of each penetration along its normal, and upward if it is still stuck."""
        for attempt in range(4 * _MAX_PUSHES):
            deepest = max(find_penetrations(physics, [body]), key=lambda it: it.depth, default=None)
            if deepest is None:
                break
            direction = deepest.normal if attempt < _MAX_PUSHES else np.array(body.up)
            position = body.rigid_pose[:3] + direction * deepest.depth
            set_transform_prop(
                transaction, body, "position", to_rigid_local(body.parent, position, body.tree.dimension)
            )
