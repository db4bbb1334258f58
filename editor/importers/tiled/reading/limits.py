"""The limits on a map and the files that it uses, all together. They are checked before the work that they bound."""

from diorama.editor.importers.source import Limit
from diorama.runtime.tree.loading.project import MAX_ELEMENTS

MAX_NESTING = 32  # of groups, and of classes and lists in properties
_COMPRESS = " If most are tiles, choose a compressed tile layer format in Tiled's map properties."

BYTES = Limit(32_000_000, "bytes of files", _COMPRESS)
FILES = Limit(2_000, "tile set and template files")
VALUES = Limit(400_000, "elements and attributes", _COMPRESS)
CELLS = Limit(8 * 2048**2, "cells in its tile layers, counting empty ones")
SPANNED_CELLS = Limit(CELLS.most, "cells within the bounds of its tile layers")
PAINTED_CELLS = Limit(MAX_ELEMENTS, "painted cells")
STORED_CELLS = Limit(MAX_ELEMENTS, "cells in the blocks of 64 × 64 that hold its tiles")
CHUNKS = Limit(20_000, "chunks")  # of the usual 16 × 16 cells, these hold more than a scene may
LAYERS = Limit(2_000, "layers")
TILE_SETS = Limit(1_000, "tile sets")
TILES = Limit(30_000, "tiles with data of their own in its tile sets")
OBJECTS = Limit(30_000, "objects")
POINTS = Limit(250_000, "points in its polygons and polylines")
PROPERTIES = Limit(250_000, "custom properties, counting inherited ones")
LETTERS = Limit(16_000_000, "letters in its names, texts and properties, counting inherited ones")
