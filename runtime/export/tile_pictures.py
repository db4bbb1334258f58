"""What exporters share in reading a resolved tile map."""

from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.cell_placement import CellPlacement
from diorama.runtime.scene.json_text import Json


def placement_of(tile_set: Json, cell_size: Vec) -> CellPlacement:
    return CellPlacement(cell_size, tile_set["offset"], tile_set["fitToCell"])


def tile_pixels(tile: Json, image: ImageData) -> Array:
    """`image` is that of the tile's file."""
    left, top, width, height = tile["region"]
    return image.pixels[top : top + height, left : left + width]
