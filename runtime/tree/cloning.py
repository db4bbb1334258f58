"""Cloning nodes in a tree, without reading their JSON again."""

from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.scene.scene_file import MAX_NODES
from diorama.runtime.tree.loading.project import too_many_nodes
from diorama.runtime.tree.scene_tree import SceneTree, tree_of


def copy_node(node: Node, tree: SceneTree, parent: Node | None, key: NodeKey) -> Node:
    """Returns an unattached copy of a node, with its current values and no children."""
    copy = type(node)(tree, parent, key)
    copy.name = node.name
    copy.groups = node.groups
    copy.sources = node.sources
    copy.override_sources = node.override_sources
    copy.set_type_name(node.type_name)
    copy.values = dict(node.values)
    copy.script = node.script
    copy.script_values = node.script_values
    copy.behavior = type(node.behavior)(copy) if node.behavior else None
    for name in copy.values:
        copy.sync_prop(name)
    return copy


def clone_subtree(template: Node, parent: Node) -> dict[Node, Node]:
    """Adds a visible, uniquely named copy of a subtree. Returns a map from each original node to its copy."""
    tree = tree_of(parent)
    originals = list(template.walk())
    copies: dict[Node, Node] = {}
    if len(tree.nodes) + len(originals) > MAX_NODES:
        raise too_many_nodes(tree.scope.file)
    for node in originals:
        new_parent = parent if node is template else copies[node.parent or node]
        copies[node] = copy_node(node, tree, new_parent, tree.builder.spawned_key())
        if node is not template:
            new_parent.children.append(copies[node])
    top = copies[template]
    top.name = tree.unique_child_name(template.name, parent)
    top.values.pop("visible", None)
    tree.attach(top, parent, len(parent.children))
    return copies
