"""The prototype grids that come with Diorama. They are made in code, so every scene, export and game has them."""

from functools import cache

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

BUILT_IN_SCHEME = "builtin:"
GRID_IMAGE = f"{BUILT_IN_SCHEME}grid"

_COLORS = {
    "light": "#f2f3f5",
    "grey": "#a9aeb8",
    "dark": "#6d7380",
    "orange": "#ffa94d",
    "red": "#ff7b72",
    "green": "#86dd8b",
    "blue": "#74b6ff",
    "purple": "#bd9bff",
}
_METRES = 2
_PIXELS_PER_METRE = 256

# The JSON of each, by the URL that names it.
GRID_MATERIALS: dict[str, Json] = {
    f"{GRID_IMAGE}-{name}": {"color": color, "texture": GRID_IMAGE, "roughness": 0.9, "tileSize": [_METRES, _METRES]}
    for name, color in _COLORS.items()
}


def grid_title(url: str) -> str:
    return f"{url.rpartition('-')[2].title()} Prototype Grid"


@cache
def grid_image() -> ImageData:
    """Returns a grey chequerboard of metre squares, with a bright line at each metre and a faint one each quarter."""
    places = np.arange(_METRES * _PIXELS_PER_METRE) + 0.5
    squares = places // _PIXELS_PER_METRE
    levels = np.where((squares[:, None] + squares) % 2, 188.0, 200.0)
    levels[_near_lines(places, _PIXELS_PER_METRE // 4, half_width=1)] += 20
    levels[_near_lines(places, _PIXELS_PER_METRE, half_width=3)] = 255
    return ImageData(np.dstack([levels, levels, levels, np.full_like(levels, 255)]).astype(np.uint8), source="grid")


def _near_lines(places: Array, spacing: int, half_width: int) -> Array:
    is_near = (places + half_width) % spacing < 2 * half_width
    return is_near[:, None] | is_near
