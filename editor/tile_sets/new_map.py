"""The props of a new tile map that uses a tile set file."""

from pathlib import Path

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.tile_sets.terrains.autotiler import Autotiler, Paint
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError
from diorama.runtime.nodes.tiles.cells import TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.nodes.tiles.tile_set_file import read_tile_set
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_PATCH_SIZE = (6, 2)


def starter_props(file: Path) -> Json:
    """Returns a few painted cells, so that the map can be seen. Raises EditError."""
    try:
        tile_set = read_tile_set(fetch_asset(file))
    except AssetError as error:
        raise EditError(f"{file.name} can't be placed. {error}") from None
    return {name: value for name, value in tile_props(_starter_cells(tile_set)).items() if value is not MISSING}


def _starter_cells(tile_set: TileSet) -> TileCells:
    """Returns a patch of the first terrain, or else the first tile that shows."""
    autotiler = Autotiler(tile_set)
    if terrains := autotiler.paintable_terrains:
        changes = autotiler.changes(TileCells(), np.argwhere(np.ones(_PATCH_SIZE)), Paint(*terrains[0]))
        return TileCells().painted(changes.positions, changes.values) or TileCells()
    first = next((it for it in tile_set.numbers if tile_set.image_of(it).pixels[..., 3].any()), -1)
    return TileCells.from_array(np.array([[first + 1]]))
