"""Quick fixes for behaviours that lack something to work with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.editor.checks.built_in.colliders import fit_collider
from diorama.editor.checks.built_in.structure import append_child
from diorama.editor.checks.check import FormatFix
from diorama.editor.document.property_layers import cleared_value, write_value
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.rules.pickups import Wallet
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.extra_behavior import ExtraBehavior
from diorama.runtime.nodes.core.node import Node, behavior_owner
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.nodes.physics.bodies import Area2D, Area3D, Body, body_of
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.tree.scene_tree import tree_of

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


def _add_extra_behavior(transaction: Transaction, node: Node, kind: type[Behavior]) -> None:
    script = kind.default_script_json(node.tree.dimension)
    append_child(transaction, node, {"name": kind.__name__, "type": ExtraBehavior.__name__, "script": script})


class NeedsArea(FormatFix):
    """Turns a group or a sprite into an area that fits it. A sprite's image moves to a new child."""

    id = "needs-area"
    fix_label = "Make It an Area"

    def can_fix(self, node: Node) -> bool:
        owner = behavior_owner(node)
        is_convertible = type(owner) in (Node2D, Node3D) or isinstance(owner, Sprite2D)
        return is_convertible and owner.parent is not None and not owner.belongs_to_prefab_instance

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        owner, tree = behavior_owner(node), tree_of(node)
        area_type = Area3D if tree.dimension == 3 else Area2D
        if isinstance(owner, Sprite2D):
            props = owner.sources[0].props
            of_sprite = {name: value for name, value in props.items() if name not in area_type.fields}
            for name in of_sprite:
                transaction.set(owner.key.handle, ("props", name), MISSING)
            append_child(transaction, owner, {"name": "Sprite", "type": owner.type_name, "props": of_sprite})
        transaction.set(owner.key.handle, ("type",), area_type.__name__)
        area = tree.nodes[owner.key]
        assert isinstance(area, Body)
        for it in area.walk():
            it.finish_loading()
        fit_collider(transaction, area)


class NoHealth(FormatFix):
    id = "no-health"
    fix_label = "Add Health"

    def can_fix(self, node: Node) -> bool:
        return (wanted := _linked_node(node, "health")) is not None and not Health.find_on_node(wanted)

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        _add_extra_behavior(transaction, _linked_node(node, "health") or node, Health)


class NoWallet(FormatFix):
    id = "no-wallet"
    fix_label = "Add a Wallet"

    def can_fix(self, node: Node) -> bool:
        return (wanted := _linked_node(node, "wallet")) is not None and not Wallet.find_on_node(wanted)

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        _add_extra_behavior(transaction, _linked_node(node, "wallet") or node, Wallet)


def _linked_node(node: Node, prop: str) -> Node | None:
    """Returns the node that a behaviour's prop names, or with no path its own, if this scene can give it a child."""
    if not (behavior := node.behavior):
        return None
    linked = behavior.find(path) if (path := node.script_values.get(prop)) else behavior.node
    return linked if linked and not linked.key.inner else None


class CameraFight(FormatFix):
    id = "camera-fight"
    fix_label = "Set It to None"
    fixes_prefab_parts = True

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        for controller in node.tree.of_type(CharacterController3D):
            if controller.enabled:
                write_value(transaction, controller, ("props", "camera"), "none")


class FloatsTwice(FormatFix):
    id = "floats-twice"
    fix_label = "Turn Off the Prop"
    fixes_prefab_parts = True

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        if body := body_of(node):
            write_value(transaction, body, ("props", "buoyancy"), cleared_value(body, "buoyancy"))
