"""Sheets of terrain tiles that are drawn for a layout, and tile sets that use them."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from diorama.editor.tile_sets.terrains.edits import with_marks
from diorama.editor.tile_sets.terrains.layouts import LAYOUTS, pattern_of_mask
from diorama.runtime.nodes.tiles.tile_set_file import tile_set_from_json
from tests.support.editor_driver import drag

SIDE = 16
LAYOUT = {it.name: it for it in LAYOUTS}
BLOB = LAYOUT["47 tiles, Godot"]


def tile_picture(mask, mode="cornersAndEdges"):
    """Returns speckled earth, with grass or a dark rim where it ends."""
    y, x = np.indices((SIDE, SIDE))
    top, right, bottom, left = y, SIDE - 1 - x, SIDE - 1 - y, x
    sides = (top, right, bottom, left)
    depth = np.full((SIDE, SIDE), float(SIDE))
    for index, side in enumerate(sides):
        from_corner = np.hypot(side, sides[(index + 1) % 4])
        if mode == "corners" and not mask >> (2 * index + 1) & 1:
            depth = np.minimum(depth, np.maximum(side, sides[(index + 1) % 4]) - SIDE // 2)
        elif mode != "corners" and not mask >> (2 * index) & 1:
            depth = np.minimum(depth, side)
        elif mode == "cornersAndEdges" and not mask >> (2 * index + 1) & 1:
            depth = np.minimum(depth, from_corner)
    speckles = np.random.default_rng(mask).random((SIDE, SIDE, 1)) < 0.1
    pixels = np.where(speckles, (118, 82, 54, 255), (140, 100, 66, 255))
    pixels[depth < 2] = (70, 46, 34, 255)
    if mode != "corners" and not mask & 1:
        pixels[top < 3 + (x % 4 == 1)] = (96, 176, 72, 255)
    pixels[depth < 0] = 0
    return pixels.astype(np.uint8)


def sheet_pixels(layout):
    columns, rows = layout.size
    pixels = np.zeros((rows * SIDE, columns * SIDE, 4), np.uint8)
    for column, row, mask in layout.cells():
        pixels[row * SIDE : (row + 1) * SIDE, column * SIDE : (column + 1) * SIDE] = tile_picture(mask, layout.mode)
    return pixels


def write_tile_set(folder, pixels, **keys):
    Image.fromarray(pixels).save(folder / "ground.png")
    data = {"format": 1, "type": "tileSet", "tileSize": [SIDE, SIDE], "texture": "ground.png", **keys}
    path = folder / "ground.tileset.json"
    path.write_text(json.dumps(data, indent=2) + "\n")
    return path


def terrain_json(layout, first=0, outside=0):
    """Returns a tile set's `terrainSets`, with the layout's tiles numbered from `first` as terrain 1."""
    terrains = [{"name": "Ground"}, {"name": "Sand"}]
    marks = {
        first + row * layout.size[0] + column: (pattern_of_mask(mask, layout.mode, 1, outside), 1)
        for column, row, mask in layout.cells()
    }
    data = {"terrainSets": [{"name": "Land", "mode": layout.mode, "terrains": terrains}]}
    return with_marks(data, 0, marks)["terrainSets"]


def plain_tile_set(terrain_sets, **tiles):
    """Returns a tile set of 128 coloured tiles. Keywords such as t70 give a tile further keys."""
    entries = {str(it): {"color": "#808080", **tiles.get(f"t{it}", {})} for it in range(128)}
    data = {"type": "tileSet", "tileSize": [SIDE, SIDE], "tiles": entries, "terrainSets": terrain_sets}
    return tile_set_from_json(data, Path())


def drag_over_tiles(sheet, first, last=None, **options):
    """Drags from one tile to another on the tile set editor's sheet, or clicks one."""
    ends = first, first if last is None else last
    drag(sheet, *(sheet.tile_rect(it).center().toTuple() for it in ends), **options)
