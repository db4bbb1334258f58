"""Imports a map from the Tiled editor into a 2D scene."""

from functools import partial
from pathlib import Path

from diorama.editor.assets.instantiate import ensure_asset_key
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node
from diorama.runtime.nodes.visual.sprites import Sprite2D

SUFFIXES = (".tmx", ".tmj", ".json")


def import_map(edited_scene: EditedScene, file: Path) -> list[str]:
    """Imports a map under one new node, as one undo step.

    Returns a line for each kind of feature that was skipped. Raises EditError.
    """
    from diorama.editor.importers.tiled.layers import (
        MapConverter,  # so that starting the editor does not wait for the library
        read_map,
    )

    if edited_scene.tree.dimension != 2:
        raise EditError("A Tiled map goes into a 2D scene.")
    tiled = read_map(file)
    with edited_scene.document.begin(f"Import {file.name}") as transaction:
        converter = MapConverter(tiled, partial(ensure_asset_key, edited_scene, transaction, link=Sprite2D.texture))
        root = insert_node(edited_scene, transaction, converter.convert(), default_parent(edited_scene))
    edited_scene.selection.set([root])
    return converter.skipped.lines()
