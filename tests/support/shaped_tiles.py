"""A tile set of slopes, halves and tagged tiles, and maps that are drawn as text."""

import base64
import json

import numpy as np

from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y
from tests.support.tiles import tiles

SIDE = 32
_TILES = {
    "#": {},
    "/": {"shapes": [[[0, 32], [32, 0], [32, 32]]]},
    "a": {"shapes": [[[0, 32], [32, 16], [32, 32]]]},  # the two halves of a gentle slope
    "b": {"shapes": [[[0, 16], [32, 0], [32, 32], [0, 32]]]},
    "_": {"shapes": [[[0, 16], [32, 16], [32, 32], [0, 32]]]},
    "U": {"shapes": [[[0, 0], [8, 0], [8, 24], [24, 24], [24, 0], [32, 0], [32, 32], [0, 32]]]},
    "2": {"shapes": [[[0, 0], [32, 0], [0, 32]], [[32, 0], [32, 32], [0, 32]]]},  # a whole cell, in two triangles
    "T": {"shapes": [[[-20, -30], [50, -12], [40, 32], [0, 32]]]},  # it reaches into the cells around it
    "-": {"collision": "oneWay"},
    "r": {"collision": "oneWay", "shapes": [[[0, 32], [32, 0], [32, 6], [0, 38]]]},
    "^": {"collision": "none", "tags": ["spikes"], "shapes": [[[0, 32], [16, 8], [32, 32]]]},
    "X": {"tags": ["spikes"]},
    "~": {"collision": "none", "tags": ["water"]},
}
VALUES = {" ": 0, **{letter: number for number, letter in enumerate(_TILES, 1)}}
VALUES |= {mirrored: VALUES[it] | FLIP_X for mirrored, it in zip("\\AB", "/ab", strict=True)}
VALUES["7"] = VALUES["/"] | FLIP_Y

TILE_SET = {
    "format": 1,
    "type": "tileSet",
    "tileSize": [SIDE, SIDE],
    "tiles": {str(number): {"color": "#886644", **tile} for number, tile in enumerate(_TILES.values())},
}
TILE_SET_URL = "data:application/json;base64," + base64.b64encode(json.dumps(TILE_SET).encode()).decode()


def cells_of(*rows):
    width = max(map(len, rows))
    return np.array([[VALUES[letter] for letter in row.ljust(width)] for row in rows])


def shaped_map(cells, *children, **props):
    return tiles(cells, tileSet=TILE_SET_URL, **props) | ({"children": list(children)} if children else {})
