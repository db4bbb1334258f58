"""Copies of living nodes, made without reading their JSON again."""

from runtime.nodes.node import Node, NodeKey
from runtime.tree.project import MAX_NODES, too_many_nodes
from runtime.tree.scene_tree import SceneTree


def twin_of(node: Node, tree: SceneTree, parent: Node | None, key: NodeKey) -> Node:
    """With the values that it has now, and no children. It is not yet attached."""
    twin = type(node)(tree, parent, key)
    twin.name, twin.groups, twin.sources, twin.patches = node.name, node.groups, node.sources, node.patches
    twin.set_type_name(node.type_name)
    twin.values, twin.script, twin.script_values = dict(node.values), node.script, node.script_values
    twin.behavior = type(node.behavior)(twin) if node.behavior else None
    for name in twin.values:
        twin.apply(name)
    return twin


def clone(template: Node, parent: Node) -> dict[Node, Node]:
    """Adds a visible copy under a name of its own. Gives each of the template's nodes with its twin."""
    tree, originals, twins = parent.tree, list(template.walk()), dict[Node, Node]()
    if len(tree.nodes) + len(originals) > MAX_NODES:
        raise too_many_nodes(tree.scope.file)
    for node in originals:
        above = parent if node is template else twins[node.parent or node]
        twins[node] = twin_of(node, tree, above, tree.builder.spawned_key())
        if node is not template:
            above.children.append(twins[node])
    top = twins[template]
    top.name = tree.builder.clone_name(template.name, parent)
    top.values.pop("visible", None)
    tree.attach(top, parent, len(parent.children))
    return twins
