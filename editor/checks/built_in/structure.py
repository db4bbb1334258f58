"""Quick fixes for nodes that are in the wrong place, or that clash with another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.editor.checks.check import FormatFix
from diorama.editor.document.property_layers import editable_ancestor
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.base import HudNode
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.loading.builder import inherited_child_count
from diorama.runtime.tree.scene_tree import tree_of
from diorama.runtime.tree.validation import unused_overrides

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


def append_child(transaction: Transaction, parent: Node, raw: Json) -> Node:
    raw = raw | {"name": _free_name(raw["name"], parent)}
    transaction.insert(parent.key.handle, _own_child_count(parent), raw)
    return parent.children[-1]


def _own_child_count(parent: Node) -> int:
    return len(parent.children) - inherited_child_count(parent)


def _free_name(name: str, parent: Node) -> str:
    is_taken = any(child.name == name for child in parent.children)
    return tree_of(parent).unique_child_name(name, parent) if is_taken else name


class NeedsHudLayer(FormatFix):
    """Moves the widget to the scene's first HUD layer, and adds one if there is none."""

    id = "needs-hud-layer"
    fix_label = "Put It on a HUD Layer"

    def can_fix(self, node: HudNode) -> bool:
        top = node.hud_chain[-1]
        return top.parent is not None and not top.is_layer and not top.is_template and editable_ancestor(top) is top

    def fix(self, transaction: Transaction, node: HudNode, physics: PhysicsWorld) -> None:
        from diorama.editor.document.node_path_updates import keep_node_paths  # it loads Qt

        tree, top = tree_of(node), node.hud_chain[-1]
        layers = (it for it in tree.of_type(HudLayer) if not it.key.inner and top not in it.self_and_ancestors())
        layer = next(layers, None) or append_child(transaction, tree.root, {"name": "Hud", "type": "HudLayer"})
        with keep_node_paths(tree, transaction):
            if (name := _free_name(top.name, layer)) != top.name:
                transaction.set(top.key.handle, ("name",), name)
            transaction.move(top.key.handle, layer.key.handle, _own_child_count(layer))


class DuplicateName(FormatFix):
    """Paths lead to the first of the siblings, so renaming a later one breaks none."""

    id = "duplicate-name"
    fix_label = "Rename It"

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        assert node.parent
        transaction.set(node.key.handle, ("name",), _free_name(node.name, node.parent))


class StrayOverride(FormatFix):
    id = "stray-override"
    fix_label = "Remove the Overrides"

    def can_fix(self, node: Node) -> bool:
        return bool(unused_overrides(node, node.sources[0].raw))

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        raw = node.sources[0].raw
        unused = unused_overrides(node, raw)
        kept = {path: props for path, props in raw[INNER_OVERRIDES].items() if path not in unused}
        transaction.set(node.key.handle, (INNER_OVERRIDES,), kept or MISSING)
