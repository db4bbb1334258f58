"""The colour of each collision layer, in wireframes and in the editor's panels."""

import zlib
from collections.abc import Sequence
from itertools import cycle

from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER

Color = tuple[float, float, float]

_DEFAULT_COLOR = (0.36, 0.95, 0.50)
# None is red, which marks overlaps, or grey, which marks disabled bodies. The first set is the easier to tell apart.
_PALETTES = (
    ((0.25, 0.58, 1.0), (0.95, 0.35, 0.95), (0.2, 0.95, 0.95), (1.0, 0.93, 0.25), (1.0, 1.0, 1.0), (1.0, 0.62, 0.55)),
    ((0.62, 0.48, 1.0), (1.0, 0.58, 0.12), (0.1, 0.66, 0.58), (0.72, 0.55, 0.34), (0.6, 0.7, 0.15), (0.75, 0.3, 0.52)),
)


def layer_colors(names: Sequence[str]) -> dict[str, Color]:
    """Gives each layer the colour that its name picks, so that it stays put, or the next one if that is taken."""
    colors = {DEFAULT_LAYER: _DEFAULT_COLOR}
    palettes = cycle(_PALETTES)
    palette: tuple[Color, ...] = ()
    free: list[int] = []
    for name in names:
        if name not in colors:
            if not free:
                palette = next(palettes)
                free = list(range(len(palette)))
            wanted = zlib.crc32(name.encode(errors="replace")) % len(palette)
            index = next((it for it in free if it >= wanted), free[0])
            free.remove(index)
            colors[name] = palette[index]
    return colors
