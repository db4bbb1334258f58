"""Levels for the tests of the 2D platformer moves. The floor's top is at y = 0, and the player is 36 × 60 px."""

import numpy as np

from diorama.editor.operations.presets import preset_named
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.scenes import box, node, scene, write

_TILES = "#H-T"  # solid, ladder, one-way, and one-way with a ladder


def player(x=0, feet=0, **props):
    raw = preset_named("Player", 2).node
    raw["props"]["position"] = [x, feet - 30.4]
    next(it for it in raw["children"] if it["name"] == "Controller")["props"] |= props
    return raw


def enemy(x, feet=0, speed=0, name="Enemy", **props):
    raw = preset_named("Enemy", 2).node | {"name": name}
    raw["props"]["position"] = [x, feet - 16.4]
    raw["script"]["props"] |= {"speed": speed, **props}
    return raw


def block(name, left, top, width, height, kind="StaticBody2D", groups=None, script=None, **collider):
    middle = [left + width / 2, top + height / 2]
    return node(name, kind, groups=groups, script=script, position=middle, collider=box(width, height, **collider))


def ladder(x=0, top=-200, bottom=0):
    return block("Ladder", x - 20, top, 40, bottom - top, "Area2D", ["ladder"])


def level(*children):
    return scene(block("Floor", -1000, 0, 2000, 50), *children, dimension=2)


def tile_map(folder, *rows):
    """Returns a map of 40 px cells, whose last row stands on the floor and whose first column is centred on x = 0."""
    tiles = [{}, {"collision": "none", "tags": ["ladder"]}, {"collision": "oneWay"}]
    tiles.append({"collision": "oneWay", "tags": ["ladder"]})
    described = {str(number): tile | {"color": "#888888"} for number, tile in enumerate(tiles)}
    data = {"format": 1, "type": "tileSet", "tileSize": [40, 40], "tiles": described}
    file = write(folder / "blocks.tileset.json", data)
    cells = EncodedGrid.from_cells(np.array([[_TILES.find(it) + 1 for it in row] for row in rows]))
    return node("Map", "TileMap2D", tileSet=str(file), cells=str(cells), position=[-20, -40 * len(rows)])
