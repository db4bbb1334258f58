"""Adds materials and textures to a glTF document."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import numbers
from diorama.runtime.scene.json_text import Json

_NEAREST, _LINEAR, _LINEAR_MIPMAP_LINEAR, _CLAMP_TO_EDGE = 9728, 9729, 9987, 33071
_CLAMPED = {"wrapS": _CLAMP_TO_EDGE, "wrapT": _CLAMP_TO_EDGE}

REPEATING_SAMPLER = {"magFilter": _LINEAR, "minFilter": _LINEAR_MIPMAP_LINEAR}
SMOOTH_SAMPLER = REPEATING_SAMPLER | _CLAMPED
REPEATING_PIXEL_ART_SAMPLER = {"magFilter": _NEAREST, "minFilter": _NEAREST}
PIXEL_ART_SAMPLER = REPEATING_PIXEL_ART_SAMPLER | _CLAMPED


def lit_material(document: GltfDocument, material: Json) -> Json:
    """Returns a level's material in glTF's terms."""
    color = [min(part, 1.0) for part in material["color"]]
    entry: Json = {
        "pbrMetallicRoughness": {
            "baseColorFactor": color,
            "metallicFactor": min(material["metalness"], 1.0),
            "roughnessFactor": min(material["roughness"], 1.0),
        }
    }
    if "name" in material:
        entry |= {"name": material["name"], "doubleSided": material["doubleSided"]}
    if color[3] < 1 or material.get("alphaMode") == "blend":
        entry["alphaMode"] = "BLEND"
    elif material.get("alphaMode") == "mask":
        entry |= {"alphaMode": "MASK", "alphaCutoff": material["alphaCutoff"]}
    if brightest := max(material["emission"]):
        entry["emissiveFactor"] = numbers(np.divide(material["emission"], max(brightest, 1)))
    if brightest > 1:
        document.extend(entry, "KHR_materials_emissive_strength", {"emissiveStrength": brightest})
    return entry


def add_unlit_material(document: GltfDocument, srgb: Sequence[float], texture: int | None = None) -> int:
    """Adds the material of something in a 2D level."""
    color = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in srgb[:3]]
    surface: Json = {"baseColorFactor": [round(part, 6) for part in (*color, srgb[3])], "metallicFactor": 0}
    entry = {"pbrMetallicRoughness": surface, "doubleSided": True}
    if texture is not None:
        surface["baseColorTexture"] = {"index": texture}
    if texture is not None or srgb[3] < 1:
        entry["alphaMode"] = "BLEND"
    document.extend(entry, "KHR_materials_unlit", {})
    return document.add_once("materials", entry)


def add_texture(document: GltfDocument, image: bytes, sampler: Json) -> int:
    """Adds a texture from the content of a PNG or JPEG file."""
    mime_type = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
    source = document.add_once("images", {"bufferView": document.add_buffer_view(image), "mimeType": mime_type})
    return document.add_once("textures", {"source": source, "sampler": document.add_once("samplers", sampler)})


def png_of(pixels: Array) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG")
    return content.getvalue()
