"""Adds an area that covers the tiles of a tile map that have a tag."""

import re
from collections.abc import Iterator, Sequence

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.tile_areas import TILES_SHAPE
from diorama.runtime.nodes.tiles.tile_map import TileMap2D


def tile_maps_in(nodes: Sequence[Node]) -> Iterator[TileMap2D]:
    return (node for node in nodes if isinstance(node, TileMap2D))


def add_tag_area(edited_scene: EditedScene, tile_map: TileMap2D, tag: str, script: str = "") -> Node:
    """Adds the area as one undo step, and selects it. `script` names a behaviour to give it."""
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", tag)) or "Tiles"
    raw = {"name": name, "type": "Area2D", "props": {"collider": {"shape": TILES_SHAPE, "tag": tag}}}
    if script:
        raw["script"] = edited_scene.project.behaviors(2)[script].default_script_json(2)
    with edited_scene.document.begin(f"Add {name}") as transaction:
        area = insert_node(edited_scene, transaction, raw, tile_map)
        edited_scene.selection.set([area])
    return area
