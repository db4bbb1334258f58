"""The quads that draw a tile map in glTF, and their texture."""

from collections.abc import Callable

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.packing import pack_pictures
from diorama.runtime.export.tile_pictures import placement_of, tile_pixels
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.cell_placement import FLIP_X, FLIP_Y, SWAP_AXES, in_draw_order
from diorama.runtime.scene.json_text import Json

_MAX_EXTRUSION = 4  # pixels


class TileTexture:
    """A tile set's tiles in one image. Each one's edge is extruded, so that no seams show."""

    def __init__(self, tile_set: Json, read_image: Callable[[str], ImageData]) -> None:
        self._tile_set = tile_set
        tiles = {number: tile for number, tile in enumerate(tile_set["tiles"]) if tile}
        border = min(_MAX_EXTRUSION, min(tile_set["tileSize"]) // 4)
        pictures = [tile_pixels(tile, read_image(tile["file"])) for tile in tiles.values()]
        pixels, corners = pack_pictures([np.pad(it, [(border, border)] * 2 + [(0, 0)], "edge") for it in pictures])
        self.image = ImageData(pixels)
        self._regions = np.zeros((len(tile_set["tiles"]), 4))
        self._regions[list(tiles)] = np.hstack([corners + border, [tile["region"][2:] for tile in tiles.values()]])
        still = self._regions.copy()
        for number, tile in tiles.items():
            if tile["animation"]:
                self._regions[number] = still[tile["animation"][0]["tile"]]

    def quads(self, tiles: Json, unit_corners: Array) -> tuple[Array, Array]:
        """Returns the corners of each painted cell's quad in pixels, and their UVs."""
        cells = np.array(tiles["cells"])
        rows, columns = np.nonzero(cells >= 0)
        order = in_draw_order(columns, rows, tiles["drawOrder"])
        rows, columns = rows[order], columns[order]
        numbers, flips = cells[rows, columns], np.array(tiles["flips"])[rows, columns]

        placement = placement_of(self._tile_set, tiles["tileSize"])
        kinds, indices = np.unique(numbers * 8 + flips, return_inverse=True)
        sizes = [self._tile_set["tiles"][kind // 8]["region"][2:] for kind in kinds]
        bounds = np.array([placement.bounds(size, kind % 8) for size, kind in zip(sizes, kinds, strict=True)])
        in_cell = np.where(unit_corners, bounds[indices, None, 2:], bounds[indices, None, :2])
        corners = (np.column_stack([columns, rows])[:, None] + tiles["origin"]) * tiles["tileSize"] + in_cell

        uvs = np.where(flips[:, None, None] & (FLIP_X, FLIP_Y), 1 - unit_corners, unit_corners)
        uvs = np.where(flips[:, None, None] & SWAP_AXES, uvs[..., ::-1], uvs)
        regions = self._regions[numbers, None]
        return corners, ((regions[..., :2] + uvs * regions[..., 2:]) / self.image.size).reshape(-1, 2)


def tile_set_losses(tile_set: Json) -> list[str]:
    """Returns a sentence for each kind of thing in a tile set that glTF has no place for."""
    tiles = list(filter(None, tile_set["tiles"]))
    losses = {
        "An animated tile shows its first frame.": any(tile["animation"] for tile in tiles),
        "A tile set's tags, custom properties and terrains are left out.": (
            tile_set["terrainSets"]
            or tile_set["customProperties"]
            or any(tile["tags"] or tile["customProperties"] for tile in tiles)
        ),
    }
    return [message for message, applies in losses.items() if applies]
