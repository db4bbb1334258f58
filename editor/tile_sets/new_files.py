"""Writes new tile set files."""

from pathlib import Path

from diorama.editor.document.asset_document import unused_path, write_new_asset
from diorama.editor.document.scene_access import EditError
from diorama.editor.tile_sets.edits import with_setting, with_tile_values
from diorama.editor.tile_sets.grid_guess import Grid
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_FORMAT, TILE_SET_SUFFIX, tile_set_from_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import url_of


def is_tile_set(file: Path) -> bool:
    return file.name.lower().endswith(TILE_SET_SUFFIX)


def suggested_path(image: Path, scene: Path | None) -> Path:
    """Returns an unused path beside the image, or beside the scene if the image is outside the scene's folder."""
    folder = image.parent if not scene or image.is_relative_to(scene.parent.resolve()) else scene.parent
    return unused_path(folder, image.stem, TILE_SET_SUFFIX)


def sheet_json(image: Path | str, grid: Grid, folder: Path) -> Json:
    """Returns a tile set for a file in `folder`. The image is a file or a data URI."""
    texture = url_of(image.resolve(), folder) if isinstance(image, Path) else image
    data = {"format": TILE_SET_FORMAT, "type": "tileSet", "tileSize": list(grid.tile_size), "texture": texture}
    return with_setting(with_setting(data, "margin", grid.margin), "spacing", grid.spacing)


def json_of_plain_tiles(tile_map: TileMap2D, folder: Path) -> Json:
    """Returns a tile set that draws and collides as the map's own props do. Raises EditError."""
    tile_map.finish_loading()
    tiles = tile_map.tiles
    if not (tiles.sheet and tiles.sheet_file):
        raise EditError(f"The texture of {tile_map.name} can't be read, so there is nothing to make a tile set from.")
    sheet = tiles.sheet
    data = sheet_json(tiles.sheet_file, Grid(sheet.cell, sheet.margin, sheet.spacing), folder)
    is_stretched = sheet.cell != tuple(tile_map.cell_size) or sheet.cell[0] != sheet.cell[1]  # the latter, when turned
    data = with_setting(data, "fitToCell", is_stretched)
    return with_tile_values(data, tiles.described, "collision", lambda number: tiles[number].collision)


def write_new_tile_set(path: Path, data: Json) -> None:
    """Raises EditError. It never replaces a file."""
    write_new_asset(path, data, tile_set_from_json)
