"""The brushes that paint a tile map."""

from typing import Any

from editor.tools.brush import Brush

TILE_BRUSHES: tuple[type[Brush[Any]], ...] = ()
