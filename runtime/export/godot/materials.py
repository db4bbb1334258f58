"""Converts a surface's material to a StandardMaterial3D. A shared one gets a file of its own."""

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.values import Resource, color_from_linear, vector
from diorama.runtime.level.data import LevelNode, numbers, world_matrix_of
from diorama.runtime.scene.json_text import Json

_DIFFUSE_LAMBERT = 1
_CULL_DISABLED = 2
_ALPHA, _ALPHA_SCISSOR = 1, 2
_RED, _GREEN, _BLUE = 0, 1, 2
_MULTIPLY = 1
_NEAREST_WITH_MIPMAPS = 2
_TRIPLANAR_SHARPNESS = 64.0  # Diorama does not blend between the three planes


def convert_material(node: LevelNode, surface: Json, context: Context) -> Resource:
    material, instances = context.level["materials"][surface["material"]], surface.get("instances")
    mesh_has_colors = "mesh" in surface and "colors" in context.level["meshes"][surface["mesh"]]
    is_plant = mesh_has_colors and bool(instances)  # whose leaves and blades show from both sides
    options = (surface["receiveShadow"], mesh_has_colors or "colors" in (instances or ()), is_plant)
    stretch = _stretch(node, surface) if material.get("mapping") == "local" else (1.0, 1.0, 1.0)

    def convert() -> Resource:
        properties = _plain_properties(material, *options)
        if "maps" in material:
            properties |= _map_properties(material, context) | _triplanar_properties(material, stretch)
        converted = Resource("StandardMaterial3D", properties)
        return context.files.saved(converted, material["name"]) if "name" in material else converted

    if "maps" in material:
        _warn_of_tiling(node, material, context)
    return context.cached(("material", surface["material"], options, stretch), convert)


def _plain_properties(material: Json, receives_shadow: bool, has_colors: bool, is_two_sided: bool) -> Json:
    properties: Json = {"diffuse_mode": _DIFFUSE_LAMBERT}
    if material["color"][3] < 1 or material.get("alphaMode") == "blend":
        properties["transparency"] = _ALPHA
    elif material.get("alphaMode") == "mask":
        properties |= {"transparency": _ALPHA_SCISSOR, "alpha_scissor_threshold": float(material["alphaCutoff"])}
    if is_two_sided or material.get("doubleSided"):
        properties["cull_mode"] = _CULL_DISABLED
    if has_colors:
        properties |= {"vertex_color_use_as_albedo": True, "vertex_color_is_srgb": True}
    properties["albedo_color"] = color_from_linear(material["color"])
    if material["metalness"]:
        properties["metallic"] = material["metalness"]
    if material["roughness"] != 1:
        properties["roughness"] = material["roughness"]
    if brightest := max(material["emission"]):
        energy = max(brightest, 1.0)
        emission = color_from_linear([it / energy for it in material["emission"]])
        properties |= {"emission_enabled": True, "emission": emission, "emission_energy_multiplier": energy}
    if not receives_shadow:
        properties["disable_receive_shadows"] = True
    return properties


def _map_properties(material: Json, context: Context) -> Json:
    uses: dict[str, tuple[str, Json]] = {  # each map's property, and the others that it needs
        "albedo": ("albedo_texture", {}),
        "emission": ("emission_texture", {"emission_operator": _MULTIPLY}),
        "normal": ("normal_texture", {"normal_enabled": True, "normal_scale": material["normalScale"]}),
        "roughness": ("roughness_texture", {"roughness_texture_channel": _GREEN}),
        "metalness": ("metallic_texture", {"metallic_texture_channel": _BLUE}),
        "occlusion": ("ao_texture", {"ao_enabled": True, "ao_texture_channel": _RED}),
    }
    properties: Json = {"texture_filter": _NEAREST_WITH_MIPMAPS} if material["pixelArt"] else {}
    for name, file in material["maps"].items():
        texture, others = uses[name]
        properties |= others | {texture: context.files.image(file)}
    return properties


def _triplanar_properties(material: Json, stretch: tuple[float, ...]) -> Json:
    """Godot's u runs along x or −z on a wall, and its v along −y, as Diorama's do."""
    transform = np.array(material["uvTransform"])
    (across, down), (u, v) = np.linalg.norm(transform[:, :2], axis=1), transform[:, 2]
    return {
        "uv1_scale": vector(np.multiply((across, down, across), stretch).tolist()),
        "uv1_offset": vector((u, -v, -u)),
        "uv1_triplanar": True,
        "uv1_triplanar_sharpness": _TRIPLANAR_SHARPNESS,
        "uv1_world_triplanar": material["mapping"] == "world",
    }


def _stretch(node: LevelNode, surface: Json) -> tuple[float, ...]:
    """Returns the metres in one unit of the mesh along each axis, since Godot maps a mesh before it scales it."""
    own = 1.0 if "primitive" in surface else surface["scale"]
    return tuple(numbers(np.round(np.linalg.norm(world_matrix_of(node)[:3, :3], axis=0) * own, 4)))


def _warn_of_tiling(node: LevelNode, material: Json, context: Context) -> None:
    (across, turn, u), (_, down, v) = material["uvTransform"]
    name = material["name"]
    if turn or across < 0:
        context.warn(node, f"Godot's triplanar mapping can't turn, so the material {name} loses its 'rotation'.")
    elif across != down:
        context.warn(node, f"On floors, Godot takes the width in the 'tileSize' of the material {name} for both sides.")
    if u or v:
        context.warn(node, f"On floors, Godot moves the material {name} by another 'offset' than Diorama does.")
