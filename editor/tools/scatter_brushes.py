"""The brushes that scatter instances over surfaces."""

from typing import Any

from editor.tools.brush import Brush

SCATTER_BRUSHES: tuple[type[Brush[Any]], ...] = ()
