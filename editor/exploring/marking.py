"""The edits that tell Explore what the player should reach, and where it should never get."""

from collections.abc import Sequence

from diorama.editor.document.property_layers import stored_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.explore.groups import OUT_OF_BOUNDS_GROUP, TARGET_GROUP
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import Preset
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.scene.json_address import MISSING

_GROUPS = ("groups",)
_REGION_PROPS = {
    3: {"position": [0, 1, 0], "collider": {"shape": "box", "size": [4, 2, 4]}},
    2: {"position": [0, -100], "collider": {"shape": "rect", "size": [400, 200]}},
}


def markable(nodes: Sequence[Node]) -> list[Node]:
    """Returns those that have a position, and whose groups this scene can change."""
    return [it for it in nodes if isinstance(it, Spatial) and it.parent and not it.key.inner]


def are_marked(nodes: Sequence[Node]) -> bool:
    nodes = markable(nodes)
    return bool(nodes) and all(TARGET_GROUP in it.groups for it in nodes)


def toggle_targets(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Marks the nodes as targets, or unmarks them if they all are. Raises EditError."""
    unmarks = are_marked(nodes)
    with edited_scene.document.begin("Unmark Explore Target" if unmarks else "Mark as Explore Target") as transaction:
        for node in [it for it in markable(nodes) if (TARGET_GROUP in it.groups) == unmarks]:
            stored = stored_value(edited_scene.tree, node, _GROUPS)
            own = stored if isinstance(stored, list) else []
            if unmarks and TARGET_GROUP not in own:
                raise EditError(f"{node.name} is marked in its prefab. Open the prefab to unmark it.")
            groups = [it for it in own if it != TARGET_GROUP] if unmarks else [*own, TARGET_GROUP]
            write_value(transaction, node, _GROUPS, groups or MISSING)


def add_out_of_bounds_region(edited_scene: EditedScene, view: View) -> None:
    dimension = edited_scene.tree.dimension
    node = {
        "name": "OutOfBounds",
        "type": f"Area{dimension}D",
        "uid": "",
        "groups": [OUT_OF_BOUNDS_GROUP],
        "props": _REGION_PROPS[dimension],
    }
    add_preset(edited_scene, Preset("Out-of-Bounds Region", "", node), view.focal_point, view)
