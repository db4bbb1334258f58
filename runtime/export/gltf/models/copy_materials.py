"""Copies the materials and textures of a model's glTF file."""

from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.materials import PLAIN_MATERIAL
from diorama.runtime.assets.gltf.textures import Textures
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import add_texture, png_of
from diorama.runtime.scene.json_text import Json

_SAMPLER_KEYS = ("magFilter", "minFilter", "wrapS", "wrapT")
_PNG_OR_JPEG = (b"\x89PNG", b"\xff\xd8")


def is_material_extension(name: str) -> bool:
    """Returns whether an extension holds only numbers and textures, so that it can be copied without knowing it."""
    is_of_material = name.startswith(("KHR_materials_", "EXT_materials_")) and name != "KHR_materials_variants"
    return is_of_material or name == "KHR_texture_transform"


class MaterialCopier:
    def __init__(self, document: GltfDocument, source: GltfFile) -> None:
        self.textures = Textures(source)
        self._document = document
        self._source = source
        self._added: dict[int, int] = {}

    def material(self, index: int | None) -> Json:
        return PLAIN_MATERIAL if index is None else self._copied(self._source.header["materials"][index])

    def _copied(self, record: Json) -> Json:
        """Returns a copy of a material, or of a record inside one, whose textures are the document's."""
        copy: Json = {}
        for key, value in record.items() if isinstance(record, dict) else ():
            if key == "extensions":
                for name in filter(is_material_extension, value if isinstance(value, dict) else ()):
                    self._document.extend(copy, name, self._copied(value[name]))
            elif key == "extras" or not isinstance(value, dict):
                copy[key] = value
            elif not key.endswith("Texture"):
                copy[key] = self._copied(value)
            elif (texture := self._copy_texture(value.get("index"))) is not None:
                copy[key] = self._copied(value) | {"index": texture}
        return copy

    def _copy_texture(self, index: Json) -> int | None:
        if not (texture := self.textures.texture(index)):
            return None
        if index not in self._added:
            encoded, _, sampler = texture
            if not encoded.startswith(_PNG_OR_JPEG):
                encoded = png_of(read_image(AssetContent(encoded, None)).pixels)
            kept = {key: sampler[key] for key in _SAMPLER_KEYS if key in sampler}
            self._added[index] = add_texture(self._document, encoded, kept)
        return self._added[index]
