"""Gives tile maps a tile set file."""

from collections.abc import Sequence
from pathlib import Path

from diorama.editor.assets.instantiate import AssetKeys
from diorama.editor.document.property_layers import write_value
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tile_sets.new_files import json_of_plain_tiles, suggested_path, write_new_tile_set
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.json_address import MISSING, as_json

_REPLACED_PROPS = ("texture", "margin", "spacing", "openTiles", "oneWayTiles")


def use_tile_set(edited_scene: EditedScene, maps: Sequence[TileMap2D], file: Path, keeps_cell_size: bool) -> None:
    """Sets the maps' tile set, and removes the props that it replaces."""
    with edited_scene.document.begin(f"Use {file.name}") as transaction:
        key = AssetKeys(edited_scene, transaction).key_of(file, TileMap2D.tile_set)
        for tile_map in maps:
            cell_size = tuple(tile_map.cell_size)
            write_value(transaction, tile_map, ("props", "tileSet"), key)
            for name in (*_REPLACED_PROPS, "tileSize"):
                write_value(transaction, tile_map, ("props", name), MISSING)
            tile_map.finish_loading()
            if keeps_cell_size and tuple(tile_map.cell_size) != cell_size:
                write_value(transaction, tile_map, ("props", "tileSize"), as_json(cell_size))


def convert_to_tile_set(edited_scene: EditedScene, tile_map: TileMap2D) -> Path:
    """Moves a map's sheet and collision props into a new tile set file, and returns its path. Raises EditError.

    The other selected maps that have the same props share the file.
    """
    tile_map.finish_loading()
    image, scene = tile_map.tiles.sheet_file, edited_scene.document
    path = suggested_path(image if isinstance(image, Path) else scene.file.folder / "tiles", scene.path)
    write_new_tile_set(path, json_of_plain_tiles(tile_map, path.parent))
    selected = [it for it in edited_scene.selection.nodes if isinstance(it, TileMap2D) and it is not tile_map]
    use_tile_set(edited_scene, [tile_map, *(it for it in selected if it.tiles is tile_map.tiles)], path, True)
    return path
