"""The entries of a resolved level's `materials`."""

from pathlib import Path

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.png import png_data_uri
from diorama.runtime.assets.shading import Shading
from diorama.runtime.level.data import numbers
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.scene.json_text import Json

_MAP_NAMES = ("albedo", "emission", "normal", "roughness", "metalness", "occlusion")  # as `Shading.maps` is ordered


def material_index(visual: Visual, tables: LevelTables) -> int:
    shading = visual.shading if visual.shading and visual.shading.name else None  # only a shared one has a name

    def material() -> Json:
        return {
            "color": numbers([*visual.color, visual.opacity]),
            "emission": numbers(visual.emission),
            "roughness": visual.roughness,
            "metalness": visual.metalness,
            **(_shared_keys(shading, tables) if shading else {}),
        }

    colors = (visual.color, visual.opacity, visual.emission, visual.roughness, visual.metalness)
    return tables.materials.index_of((*colors, shading, shading and shading.name), material)


def _shared_keys(shading: Shading, tables: LevelTables) -> Json:
    keys = {
        "name": shading.name,
        "alphaMode": shading.alpha_mode,
        "alphaCutoff": shading.alpha_cutoff,
        "doubleSided": shading.is_double_sided,
    }
    if not (maps := {name: it for name, it in zip(_MAP_NAMES, shading.maps, strict=True) if it}):
        return keys
    first = next(iter(maps.values()))  # a material's maps all tile alike
    return keys | {
        "maps": {name: _image_name(it.image, tables) for name, it in maps.items()},
        "mapping": shading.uv_mapping,
        "uvTransform": numbers(first.transform),
        "pixelArt": first.sampler.is_nearest,
        "normalScale": shading.normal_scale,
    }


def _image_name(image: ImageData, tables: LevelTables) -> str:
    if isinstance(image.source, Path):
        return tables.add_file(image.source)
    if image not in tables.data_uris:
        tables.data_uris[image] = png_data_uri(image, image.source)
    return tables.data_uris[image]
