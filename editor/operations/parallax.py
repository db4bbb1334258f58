"""Puts nodes in a parallax layer that repeats."""

from collections.abc import Sequence

import numpy as np

from diorama.editor.document.node_path_updates import keep_node_paths
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node, move_under, require_movable, undo_label
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.content_bounds import content_bounds
from diorama.runtime.nodes.visual.parallax import Parallax2D, layers_of
from diorama.runtime.scene.json_text import Json


def fitted_repeat_size(layer: Node, axes: Sequence[bool]) -> Json:
    """Returns the repeat size at which copies of what the layer draws touch, on these axes. Raises EditError."""
    for node in layer.walk():
        node.finish_loading()
    if (bounds := content_bounds(layer)) is None:
        raise EditError(f"'{layer.name}' has nothing to repeat. Put a sprite, a polygon or a tile map under it.")
    return round_for_file(np.ptp(bounds, axis=0) * axes, 2)


def nodes_outside_layers(nodes: Sequence[Node]) -> list[Node]:
    """Returns the scene's own 2D nodes that could go into a new parallax layer."""
    own = (it for it in top_level_nodes(nodes) if it.dimension == 2 and it.parent and not it.key.inner)
    return [it for it in own if not layers_of(it)]


def make_parallax_layer(edited_scene: EditedScene, nodes: Sequence[Node], view: View) -> None:
    """Puts the nodes in a new layer that repeats sideways. They stay where this view shows them."""
    chosen = set(require_movable(nodes_outside_layers(nodes), "put in a parallax layer"))
    members = [node for node in edited_scene.tree.root.walk() if node in chosen]
    parent = members[0].parent
    assert parent
    raw = {"name": "Parallax", "type": "Parallax2D", "props": Parallax2D.initial_editor_props}
    with (
        edited_scene.document.begin(undo_label("Make Parallax Layer:", members)) as transaction,
        keep_node_paths(edited_scene.tree, transaction),
    ):
        index = edited_scene.document.parent_and_index(members[0].key.handle)[1]
        layer = insert_node(edited_scene, transaction, raw, parent, index)
        move_under(transaction, members, layer)
        set_up_layer(transaction, layer, view)
        edited_scene.selection.set([layer])


def set_up_layer(transaction: Transaction, layer: Node, view: View) -> None:
    """Makes a new layer repeat sideways, and offsets it so that this view shows its children at their positions."""
    assert isinstance(layer, Parallax2D)
    write_value(transaction, layer, ("props", "repeatSize"), fitted_repeat_size(layer, (True, False)))
    if (shift := layer.shift_for(view.eye).round()).any():
        write_value(transaction, layer, ("props", "scrollOffset"), round_for_file(-shift, 2))
