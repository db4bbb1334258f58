"""The JSON of new materials: from an image, from a node's own material, or as a copy."""

from pathlib import Path

from diorama.editor.document.asset_document import unused_path, write_new_asset
from diorama.editor.document.scene_access import EditError
from diorama.editor.materials.texture_sets import DIRECTX_NORMAL, PACKED, texture_set_of
from diorama.runtime.assets.material_file import material_from_json, shared_image
from diorama.runtime.assets.material_format import MAP_KEYS, MATERIAL_HEADER, MATERIAL_SUFFIX
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.prototype_grids import GRID_MATERIALS
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.files import read_json
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.urls import is_local_url, resolve_url, url_rebaser

_MAX_PIXEL_ART_SIDE = 128
_PHOTO_METRES = 2


class ImageMaterial:
    """The material for an image: one beside it that has it already, or else a new one, which `write` makes."""

    def __init__(self, image: Path) -> None:
        """Raises EditError."""
        image = image.parent.resolve() / image.name
        name, maps = texture_set_of(image)
        main = maps.get("texture", image)
        try:
            self._image = shared_image(main.resolve())  # held, so that the material does not decode it again
        except AssetError as error:
            raise EditError(f"{main.name} can't be used. {error}") from None
        existing = _material_with(main, name)
        self.path = existing or unused_path(image.parent, name, MATERIAL_SUFFIX)
        self.new_json: Json = None if existing else _json_of_maps(maps, self._image)

    def write(self) -> None:
        """Raises EditError."""
        if self.new_json:
            write_new_material(self.path, self.new_json)


def write_new_material(path: Path, data: Json) -> None:
    """Raises EditError. It never replaces a file."""
    write_new_asset(path, data, material_from_json)


def json_of_look(node: SharedMaterialNode, folder: Path) -> Json:
    """Returns a material, for a file in `folder`, that looks as the node does now. Raises EditError."""
    if node.material_file in GRID_MATERIALS:
        return MATERIAL_HEADER | GRID_MATERIALS[node.material_file]
    node.finish_loading()
    if node.shared_material and (path := node.material_path):
        try:
            return with_maps_from(read_json(path)[0], path.parent, folder)
        except SceneError as error:
            raise EditError(f"{path.name} can't be copied. {error.cause}") from None
    if not (own := node.fields.get("material")):
        return dict(MATERIAL_HEADER)
    return MATERIAL_HEADER | as_json({key: it for key, it in node.get("material").items() if it != own.default[key]})


def with_maps_from(data: Json, old_folder: Path, new_folder: Path) -> Json:
    """Returns a material's JSON as a file in another folder must hold it."""
    rebase = url_rebaser(old_folder, new_folder)
    return data | {key: rebase(data[key]) for key in MAP_KEYS if is_local_url(data.get(key))}


def _material_with(image: Path, name: str) -> Path | None:
    """Returns a material beside an image that uses it. The one that is named after it comes first."""
    named = image.with_name(name + MATERIAL_SUFFIX)
    for path in (named, *sorted(image.parent.glob(f"*{MATERIAL_SUFFIX}"))):
        try:
            data = read_json(path)[0]
        except SceneError:
            continue
        urls = [data.get(key) for key in MAP_KEYS] if isinstance(data, dict) else []
        if image.resolve() in [resolve_url(url, path.parent) for url in urls if isinstance(url, str)]:
            return path
    return None


def _json_of_maps(maps: dict[str, Path], main: ImageData) -> Json:
    urls = {role: file.name if is_local_url(file.name) else f"./{file.name}" for role, file in maps.items()}
    if packed := urls.get(PACKED):
        urls = dict.fromkeys(("occlusionTexture", "roughnessTexture", "metalnessTexture"), packed) | urls
    data: Json = MATERIAL_HEADER | {key: urls[key] for key in MAP_KEYS if key in urls}
    if DIRECTX_NORMAL in urls and "normalTexture" not in urls:
        data |= {"normalTexture": urls[DIRECTX_NORMAL], "normalFormat": "directx"}
    if "metalnessTexture" in data:
        data["metalness"] = 1
    if "emissiveTexture" in data:
        data["emissive"] = "#ffffff"
    if "opacityTexture" in data or ("texture" in data and main.pixels[..., 3].min() < 128):
        data |= {"alphaMode": "cutout", "doubleSided": True}
    width, height = main.size
    if is_pixel_art := max(width, height) <= _MAX_PIXEL_ART_SIDE:
        data["pixelArt"] = True
    metres = 1 if is_pixel_art else _PHOTO_METRES
    return data | {"tileSize": as_json([metres, max(round(metres * height / width, 3), 0.001)])}
