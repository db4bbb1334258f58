"""The check for a collider in a parallax layer, which is drawn elsewhere."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.editor.checks.check import Check
from diorama.editor.document.property_layers import write_value
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.visual.parallax import layers_of
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


class ColliderInParallax(Check):
    id = "collider-in-parallax"
    node_type = Body
    is_local = True
    order = 35
    fix_label = "Turn Off Collision"

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        if body.dimension != 2 or not body.enabled or body not in physics.colliders.by_node:
            return ""
        if layer := next((it for it in layers_of(body) if it.displaces_children), None):
            return (
                f"The parallax layer '{layer.name}' moves only what is drawn, so this collider stays where its "
                "wireframe is. Take it out of the layer, or turn off its collision."
            )
        return ""

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        write_value(transaction, body, ("props", "solid" if "solid" in body.fields else "enabled"), False)
