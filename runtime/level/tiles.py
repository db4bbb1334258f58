"""The `tiles` of a resolved tile map, and the level's `tileSets`."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.png import png_data_uri
from diorama.runtime.level.custom_properties import resolve_entries
from diorama.runtime.level.data import numbers
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.tiles.cells import FLIP_X, TILE_BITS
from diorama.runtime.nodes.tiles.terrain_patterns import implied_center, in_mode
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set import TerrainSet, Tile, TilePicture, TileSet
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILES, TILE_SET_SUFFIX
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json


def resolve_tiles(tile_map: TileMap2D, tables: LevelTables) -> Json:
    tiles, layout = tile_map.tiles, tile_map.layout
    values = layout.values
    cells = (values & TILE_BITS) - 1
    index = tables.tile_sets.index_of(tiles, partial(_tile_set, tile_map, tables))
    if tiles.repeats_sheet:
        cells = np.where(cells < 0, -1, cells % tiles.sheet_count)
    else:
        cells = np.minimum(cells, MAX_TILES - 1)
        used = {min((value & TILE_BITS) - 1, MAX_TILES - 1) for value in layout.distinct_values} - {-1}
        _add_stand_ins(tables.tile_sets.entries[index]["tiles"], tiles, used, _folder_of(tile_map), tables)
    return {
        "tileSet": index,
        "tileSize": list(tile_map.cell_size),
        "origin": list(layout.corner),
        "cells": cells.tolist(),
        "flips": (values // FLIP_X & 7).tolist(),
        "drawOrder": tile_map.draw_order,
        "color": list(parse_color(tile_map.tint)),
        "pixelArt": tile_map.pixel_art,
    }


def _tile_set(tile_map: TileMap2D, tables: LevelTables) -> Json:
    tiles = tile_map.tiles
    path = tile_map.tile_set_path if tile_map.tile_set_file.value else None
    name = path.name.removesuffix(TILE_SET_SUFFIX) if path else tile_map.name
    folder = _folder_of(tile_map)

    @cache
    def file_of(image: ImageData, source: Path | str | None) -> str:
        return tables.add_file(source) if source else png_data_uri(image, name)

    entries: list[Json] = [None] * (tiles.numbers[-1] + 1 if tiles.numbers else 0)
    for number in tiles.numbers:
        picture = tiles.picture_of(number)
        assert picture
        entries[number] = _tile(tiles[number], file_of(picture.image, picture.file), picture, folder, tables)
    frames = {frame.tile for tile in tiles.described.values() for frame in tile.animation}
    _add_stand_ins(entries, tiles, frames, folder, tables)
    sheet = tiles.sheet and {
        "file": file_of(tiles.sheet.image, tiles.sheet_file),
        "tileSize": list(tiles.sheet.cell),
        "margin": tiles.sheet.margin,
        "spacing": tiles.sheet.spacing,
        "columns": tiles.sheet.columns_and_rows[0],
    }
    return {
        "name": name,
        "file": tables.add_original(path) if path else None,
        "sheet": sheet,
        "tileSize": list(tiles.sheet.cell if tiles.sheet else tiles.tile_size),
        "offset": numbers(tiles.offset),
        "fitToCell": tiles.fit_to_cell,
        "tiles": entries,
        "terrainSets": list(map(_terrain_set, tiles.terrain_sets)),
        **resolve_entries(tiles.typed_properties, folder, tables),
    }


def _folder_of(tile_map: TileMap2D) -> Path:
    """Returns the folder from which the paths in a map's tile set start."""
    return path.parent if (path := tile_map.tile_set_path) else tile_map.tree.scope.file.folder


def _add_stand_ins(entries: list[Json], tiles: TileSet, used: set[int], folder: Path, tables: LevelTables) -> None:
    """Gives each used tile that has no picture the one that Diorama draws in its place."""
    for number in sorted(used):
        entries += [None] * (number + 1 - len(entries))
        if entries[number] is None:
            image = tiles.image_of(number)
            picture = TilePicture(image, (0, 0, *image.size))
            entries[number] = _tile(tiles[number], png_data_uri(image, "missing"), picture, folder, tables)


def _tile(tile: Tile, file: str, picture: TilePicture, folder: Path, tables: LevelTables) -> Json:
    return {
        "file": file,
        "region": list(picture.region),
        "collision": tile.collision,
        "shapes": [numbers(shape) for shape in tile.own_shapes],
        "tags": list(tile.tags),
        **resolve_entries(tile.typed_properties, folder, tables),
        "animation": [frame._asdict() for frame in tile.animation],
        "probability": tile.probability,
    }


def _terrain_set(terrain_set: TerrainSet) -> Json:
    mode = terrain_set.mode
    centers = {
        str(number): terrain_set.centers.get(number) or implied_center(in_mode(parts, mode), mode)
        for number, parts in sorted(terrain_set.tiles.items())
    }
    return {
        "name": terrain_set.name,
        "mode": mode,
        "terrains": [{"name": it.name, "color": list(parse_color(it.color))} for it in terrain_set.terrains],
        "tiles": {str(number): list(parts) for number, parts in sorted(terrain_set.tiles.items())},
        "centers": {} if mode == "corners" else centers,  # a tile between four corners has no terrain of its own
    }
