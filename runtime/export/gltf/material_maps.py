"""Adds the textures of a level's shared materials to a glTF document."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import REPEATING_PIXEL_ART_SAMPLER, REPEATING_SAMPLER, add_texture, png_of
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import read_level_file
from diorama.runtime.scene.json_text import Json

_PNG_AND_JPEG = (b"\x89PNG", b"\xff\xd8")
_PIXEL_ART_SAMPLER = REPEATING_PIXEL_ART_SAMPLER | {"minFilter": REPEATING_SAMPLER["minFilter"]}  # or far ones flicker


class MapWriter:
    def __init__(self, document: GltfDocument, folder: Path) -> None:
        self._document = document
        self._folder = folder
        self._image = cache(self._image_content)
        self._packed_image = cache(self._roughness_with_metalness)

    def add_maps(self, entry: Json, material: Json) -> None:
        """Gives a glTF material the maps of a level's material."""
        maps, surface = material["maps"], entry["pbrMetallicRoughness"]
        sampler = _PIXEL_ART_SAMPLER if material["pixelArt"] else REPEATING_SAMPLER

        def texture(content: bytes) -> Json:
            return {"index": add_texture(self._document, content, sampler)}

        for name, holder, key in (
            ("albedo", surface, "baseColorTexture"),
            ("emission", entry, "emissiveTexture"),
            ("normal", entry, "normalTexture"),
            ("occlusion", entry, "occlusionTexture"),
        ):
            if name in maps:
                holder[key] = texture(self._image(maps[name]))
        if "normal" in maps:
            entry["normalTexture"]["scale"] = material["normalScale"]
        roughness, metalness = maps.get("roughness"), maps.get("metalness")
        if roughness and (roughness == metalness or not material["metalness"]):
            surface["metallicRoughnessTexture"] = texture(self._image(roughness))
        elif roughness or metalness:
            surface["metallicRoughnessTexture"] = texture(self._packed_image(roughness, metalness))

    def _image_content(self, file: str) -> bytes:
        content = read_level_file(file, self._folder)
        return content if content.startswith(_PNG_AND_JPEG) else png_of(self._pixels(file))

    def _roughness_with_metalness(self, roughness: str | None, metalness: str | None) -> bytes:
        """Returns one image that holds both maps, in green and in blue, as glTF needs."""
        channels = {index: self._pixels(file)[..., index] for index, file in ((1, roughness), (2, metalness)) if file}
        height, width = np.max([it.shape for it in channels.values()], axis=0).tolist()
        packed = np.full((height, width, 3), 255, np.uint8)
        for index, channel in channels.items():
            packed[..., index] = Image.fromarray(channel).resize((width, height))
        return png_of(packed)

    def _pixels(self, file: str) -> Array:
        return read_image(AssetContent(read_level_file(file, self._folder), None)).pixels
