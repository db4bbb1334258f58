"""A tile set that has every kind of tile, a map of it, and the picture that they should give."""

import json

import numpy as np
from PIL import Image

from diorama.runtime.nodes.tiles.cells import FLIP_X, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.scene.json_address import MISSING
from tests.support.scenes import node

CELL = 8
PICTURE_SIZE = (100, 100)
TREE, PART, PLAIN, ANIMATED = 6, 7, 9, 2


def tile_map(values, corner=(0, 0), name="Tiles", **props):
    cells = tile_props(TileCells.from_array(np.array(values), corner))
    return node(name, "TileMap2D", **{key: it for key, it in cells.items() if it is not MISSING}, **props)


def write_tile_set(path, **keys):
    path.write_text(json.dumps({"format": 1, "type": "tileSet", "tileSize": [CELL, CELL]} | keys))
    return path.name


class VariedTiles:
    """Its sheet has 3 × 2 tiles and gaps. With `regular`, the map uses only tiles of a cell's size."""

    def __init__(self, folder, regular=False, offset=(0, 0), draw_order="right-down"):
        random = np.random.default_rng(0)
        sheet, tree = random.integers(20, 250, (20, 30, 3), np.uint8), random.integers(20, 250, (20, 12, 3), np.uint8)
        sheet[1:4, 1:4] = (255, 0, 255)
        Image.fromarray(sheet).save(folder / "sheet.png")
        Image.fromarray(tree).save(folder / "tree.png")
        self._pictures = {n: sheet[1 + n // 3 * 10 :, 1 + n % 3 * 10 :][:CELL, :CELL] for n in range(6)}
        self._pictures |= {TREE: tree, PART: tree[2:6, 4:10], PLAIN: np.full((CELL, CELL, 3), (0, 128, 255), np.uint8)}
        tiles = {
            0: {"shapes": [[[0, 8], [8, 0], [8, 8]]], "probability": 0.25},
            1: {"collision": "none", "tags": ["ladder", 'a "b"'], "customProperties": _CUSTOM},
            ANIMATED: {"animation": [{"tile": 3, "seconds": 0.5}, {"tile": 5, "seconds": 0.25}]},
            TREE: {"texture": "tree.png", "shapes": [[[2, 10], [8, 10], [8, 20], [2, 20]]]},
            PART: {"texture": "tree.png", "region": [4, 2, 6, 4]},
            PLAIN: {"color": "#0080ff"},
        }
        terrains = {"name": "Ground", "mode": "corners", "terrains": [{"name": "Grass"}, {"name": "Sand"}]}
        self.file = write_tile_set(
            folder / "varied.tileset.json",
            texture="sheet.png",
            margin=1,
            spacing=2,
            transparentColor="#ff00ff",
            offset=offset,
            tiles=tiles,
            terrainSets=[terrains | {"tiles": {"4": [0, 1, 0, 2, 0, 2, 0, 0]}}],
        )
        numbers = [0, 1, ANIMATED, 4, PLAIN] if regular else [0, TREE, ANIMATED, PART, PLAIN]
        self._values = np.zeros((7, 8), int)
        self._values[[0, 2, 3, 5, 6]] = np.add(numbers, 1)[:, None] + np.arange(8) * FLIP_X
        self._offset, self._draw_order = offset, draw_order
        self.node = tile_map(self._values, (-4, -4), tileSet=self.file, drawOrder=draw_order)

    def picture(self, animation_frame=3):
        """Returns the RGB pixels around the origin, on black."""
        canvas = np.zeros((*PICTURE_SIZE, 3), np.uint8)
        across, down = (1 if word in self._draw_order else -1 for word in ("right", "down"))
        for row in range(7)[::down]:
            for column in np.flatnonzero(self._values[row])[::across]:
                flips, number = divmod(self._values[row, column] - 1, FLIP_X)
                pixels = self._pictures[animation_frame if number == ANIMATED else number]
                pixels = pixels.swapaxes(0, 1) if flips & 4 else pixels
                pixels = pixels[:: -1 if flips & 2 else 1, :: -1 if flips & 1 else 1]
                left, bottom = np.array([column - 4, row - 3]) * CELL + 50 + self._offset
                is_shown = (pixels != (255, 0, 255)).any(axis=2)
                canvas[bottom - len(pixels) : bottom, left : left + pixels.shape[1]][is_shown] = pixels[is_shown]
        return canvas


_CUSTOM = {
    "damage": {"type": "number", "value": 3},
    "tags": {"type": "text", "value": "mine"},
    "glow": {"type": "color", "value": "#ff0000"},
    "push": {"type": "vector", "value": [1, 2]},
    "drops": {"type": "text", "list": True, "value": ["gem"]},
}
VARIANTS = [{"regular": True}, {}, {"offset": (3, -2)}, {"draw_order": "left-down"}]
