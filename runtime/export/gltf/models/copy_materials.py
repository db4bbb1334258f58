"""Copies the materials and textures of a model's glTF file."""

from functools import cache

from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import add_texture, png_of
from diorama.runtime.export.gltf.models.source_file import DAMAGE, SourceFile
from diorama.runtime.scene.json_text import Json

_PLAIN_MATERIAL = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.85}}  # as Diorama draws none
_SAMPLER_KEYS = ("magFilter", "minFilter", "wrapS", "wrapT")
_PNG_OR_JPEG = (b"\x89PNG", b"\xff\xd8")


def is_material_extension(name: str) -> bool:
    """Returns whether an extension holds only numbers and textures, so that it can be copied without knowing it."""
    is_of_material = name.startswith(("KHR_materials_", "EXT_materials_")) and name != "KHR_materials_variants"
    return is_of_material or name == "KHR_texture_transform"


class MaterialCopier:
    def __init__(self, document: GltfDocument, source: SourceFile) -> None:
        self.unreadable_textures: list[int] = []
        self._document = document
        self._source = source
        self._texture = cache(self._copy_texture)

    def material(self, index: int | None) -> Json:
        return _PLAIN_MATERIAL if index is None else self._copied(self._source.header["materials"][index])

    def _copied(self, record: Json) -> Json:
        """Returns a copy of a material, or of a record inside one, whose textures are the document's."""
        copy: Json = {}
        for key, value in record.items():
            if key == "extensions":
                for name in filter(is_material_extension, value):
                    self._document.extend(copy, name, self._copied(value[name]))
            elif key == "extras" or not isinstance(value, dict):
                copy[key] = value
            elif not key.endswith("Texture"):
                copy[key] = self._copied(value)
            elif (texture := self._texture(value["index"])) is not None:
                copy[key] = self._copied(value) | {"index": texture}
        return copy

    def _copy_texture(self, index: int) -> int | None:
        header = self._source.header
        texture = header["textures"][index]
        try:
            image = self._source.image(
                (texture if "source" in texture else texture["extensions"]["EXT_texture_webp"])["source"]
            )
            pixels = read_image(AssetContent(image, None)).pixels
        except DAMAGE:
            self.unreadable_textures.append(index)
            return None
        sampler = header["samplers"][texture["sampler"]] if "sampler" in texture else {}
        portable = image if image.startswith(_PNG_OR_JPEG) else png_of(pixels)
        return add_texture(self._document, portable, {key: sampler[key] for key in _SAMPLER_KEYS if key in sampler})
