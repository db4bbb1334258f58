"""Finds the maps that belong with an image, by the names that texture libraries give them."""

import re
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES

DIRECTX_NORMAL = "directxNormal"
PACKED = "packed"  # occlusion, roughness and metalness, in red, green and blue

# The words that end a map's name, for each key of a material.
_WORDS = {
    "texture": "color|colour|base[_ -]?colou?r|albedo|diffuse|diff|col",
    DIRECTX_NORMAL: "nor(?:mal)?[_ -]?(?:dx|directx)",
    "normalTexture": "nor(?:mal)?[_ -]?(?:gl|opengl)|normal|nor|nrm",
    "roughnessTexture": "roughness",
    "metalnessTexture": "metalness|metallic",
    "occlusionTexture": "ambient[_ -]?occlusion|occlusion|ao",
    "emissiveTexture": "emission|emissive",
    "opacityTexture": "opacity",
    PACKED: "orm",
}
# These count only before a resolution, as Poly Haven writes them, since wall_metal.png may be a picture of metal.
_SHORT_WORDS = {"roughnessTexture": "rough", "metalnessTexture": "metal", "opacityTexture": "alpha", PACKED: "arm"}
_PATTERNS = [
    *((role, rf"(.+?)[_ .-](?:{words})([_ -]\d+k)?") for role, words in _WORDS.items()),
    *((role, rf"(.+?)[_ .-]{word}([_ -]\d+k)") for role, word in _SHORT_WORDS.items()),
]


class TextureSet(NamedTuple):
    name: str  # what the files' names have in common
    maps: dict[str, Path]  # by a material's key, or DIRECTX_NORMAL or PACKED


def texture_set_of(image: Path) -> TextureSet:
    """Returns an image with the other maps of its set. The image is preferred to a sibling of the same kind."""
    name, role = _name_and_role(image)
    maps: dict[str, Path] = {}
    for file in [image, *_images_in(image.parent)]:
        other_name, other_role = _name_and_role(file)
        if other_name.lower() == name.lower():
            maps.setdefault(other_role, file)
    if plain := maps.pop("", None):
        maps["texture"] = maps.get("texture", plain) if role else plain
    return TextureSet(name, maps)


def _name_and_role(image: Path) -> tuple[str, str]:
    """The role is "" for a name that has no such ending."""
    for role, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, image.stem, re.IGNORECASE):
            return found[1] + (found[2] or ""), role
    return image.stem, ""


def _images_in(folder: Path) -> list[Path]:
    try:
        return [file for file in sorted(folder.iterdir()) if file.name.lower().endswith(IMAGE_SUFFIXES)]
    except OSError:
        return []
