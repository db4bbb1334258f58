"""Reads the textures of a glTF file. One that can't be read is left out, and is named in a warning."""

import math
from functools import partial
from typing import NamedTuple

from diorama.runtime.assets.gltf import schema
from diorama.runtime.assets.gltf.file import WEBP, GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.assets.images import read_texture
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.shading import NO_UV_TRANSFORM, Sampler, TextureMap, UvTransform, Wrap
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

_NEAREST, _LINEAR = 9728, 9729
_WRAPS: dict[int | None, Wrap] = {33071: "clamp", 33648: "mirror"}


class Texture(NamedTuple):
    encoded: bytes  # the image's file
    image: ImageData
    sampler: Json


class Textures:
    def __init__(self, file: GltfFile) -> None:
        self.errors: dict[str, str] = {}  # why each texture that was asked for can't be read, by its name
        self._file = file
        self._images: dict[int, tuple[bytes, ImageData] | None] = {}
        self._decoded: dict[bytes, ImageData] = {}

    def texture(self, index: Json) -> Texture | None:
        try:
            texture = self._entry("textures", index, schema.TEXTURE)
            sampler = self._entry("samplers", texture["sampler"], schema.SAMPLER) if "sampler" in texture else {}
            source = texture.get("extensions", {}).get(WEBP, {}).get("source", texture.get("source"))
            if source is None:
                raise AssetError("It has no PNG, JPEG or WebP image.")
            image = self._entry("images", source, schema.IMAGE)
        except AssetError as error:
            self.errors[f"textures[{excerpt(index)}]"] = str(error)
            return None
        if source not in self._images:
            self._images[source] = self._read_image(source, image)
        return Texture(*found, sampler) if (found := self._images[source]) else None

    def map_of(self, reference: Json) -> TextureMap | None:
        """Returns the map that a material refers to. Its `uv_set` is the file's, and may be above 1."""
        if not reference or not (texture := self.texture(reference["index"])):
            return None
        sampler = Sampler(
            _WRAPS.get(texture.sampler.get("wrapS"), "repeat"),
            _WRAPS.get(texture.sampler.get("wrapT"), "repeat"),
            is_nearest=texture.sampler.get("magFilter") == _NEAREST,
            has_mipmaps=texture.sampler.get("minFilter") not in (_NEAREST, _LINEAR),
        )
        transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
        uv_set = transform.get("texCoord", reference.get("texCoord", 0))
        return TextureMap(texture.image, sampler, uv_set, _uv_transform(transform))

    def _entry(self, kind: str, index: Json, entry_schema: object) -> Json:
        header = self._file.header
        index = schema.checked(index, kind, header, "its index")
        return schema.checked(header[kind][index], entry_schema, header, f"{kind}[{index}]")

    def _read_image(self, index: int, image: Json) -> tuple[bytes, ImageData] | None:
        uri, buffers = image.get("uri", ""), self._file.buffers
        spend = partial(self._file.budget.spend, Limit.PIXELS)
        try:
            if not uri and "bufferView" not in image:
                raise damaged(f"images[{index}] has no uri and no bufferView")
            data = buffers.read_uri(uri) if uri else buffers.view(image["bufferView"])
            self._file.budget.spend(Limit.NUMBERS, len(data) // 4)  # any number of images can share the same bytes
            encoded = bytes(data)
            if encoded not in self._decoded:
                self._decoded[encoded] = read_texture(encoded, spend)
        except AssetError as error:
            is_file = uri and not uri.startswith("data:")
            self.errors[uri if is_file else image.get("name") or f"images[{index}]"] = str(error)
            return None
        return encoded, self._decoded[encoded]


def _uv_transform(transform: Json) -> UvTransform:
    if not transform:
        return NO_UV_TRANSFORM
    (left, top), (width, height) = transform.get("offset", (0, 0)), transform.get("scale", (1, 1))
    cosine, sine = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
    return (cosine * width, sine * height, float(left)), (-sine * width, cosine * height, float(top))
