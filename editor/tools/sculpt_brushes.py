"""The brushes that sculpt a terrain."""

from typing import Any

from editor.tools.brush import Brush

SCULPT_BRUSHES: tuple[type[Brush[Any]], ...] = ()
