"""Makes a game's icon from an image."""

import io
from pathlib import Path

from PIL import Image

from diorama import resources
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.problems import SceneError

_SIDE = 256


def icon_png(path: Path | None) -> bytes:
    """Returns an image as a square PNG, or Diorama's own icon for None. Raises SceneError."""
    if path is None:
        return (resources.ROOT / "diorama.png").read_bytes()
    try:
        image = Image.fromarray(read_image(AssetContent(read_file(path), path)).pixels)
    except AssetError as error:
        raise SceneError.in_file(path, "bad-icon", f"This can't be the icon. {error}") from None
    is_pixel_art = max(image.size) <= _SIDE // 4
    method = Image.Resampling.NEAREST if is_pixel_art else Image.Resampling.LANCZOS
    square = Image.new("RGBA", (max(image.size),) * 2)
    square.paste(image, ((square.width - image.width) // 2, (square.height - image.height) // 2))
    png = io.BytesIO()
    square.resize((_SIDE, _SIDE), method).save(png, "PNG")
    return png.getvalue()
