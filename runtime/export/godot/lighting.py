"""Converts lights, and the environment or background that surrounds a level."""

import math

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.project_files import ProjectFiles
from diorama.runtime.export.godot.values import WHITE, Literal, Resource, color, color_from_linear, vector
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level, LevelNode, world_matrix_of
from diorama.runtime.scene.json_text import Json

ENERGY_PER_INTENSITY = 1 / math.pi
_LIGHT_TYPES = {"point": "OmniLight3D", "spot": "SpotLight3D", "directional": "DirectionalLight3D"}
_GAMMA = 2.2
_USUAL_INCIDENCE = 0.7  # the cosine of the angle at which the sun meets a surface
_INVERSE_SQUARE = 2.0
_FAINTEST_LIGHT = 0.002  # where a lamp with no range is cut off
_SHARE_FROM_ABOVE = 0.75  # Godot's ambient light has one colour, and most of what shows faces up or sideways
_MAX_SKY_SHARE = 0.9  # leaves room in the mix for the ambient colour
_SHADOW_DISTANCE_PER_AREA = 4
_BACKGROUND_COLOR, _BACKGROUND_SKY = 1, 2
_AMBIENT_COLOR, _AMBIENT_SKY = 2, 3
_REFLECT_SKY = 2
_TONEMAP_ACES = 3
_FOG_DEPTH = 1
_LIGHT_ONLY = 1
_FULL_RECT = {"anchors_preset": 15, "anchor_right": 1.0, "anchor_bottom": 1.0}
_MOUSE_IGNORE = 2


def convert_light(node: LevelNode, context: Context) -> GodotNode:
    light = node["light"]
    converted = GodotNode(_LIGHT_TYPES[light["type"]])
    energy = light["intensity"] * ENERGY_PER_INTENSITY
    converted.set("light_color", color_from_linear(light["color"]), WHITE)
    converted.set("light_energy", energy, 1.0)
    converted.set("shadow_enabled", light["castShadow"], False)
    if "direction" in light:
        converted.own_matrix = turned_in_world(node, rotations.looking_along(np.array(light["direction"])))
    if light["type"] != "directional":
        prefix = "spot" if light["type"] == "spot" else "omni"
        converted.set(f"{prefix}_range", light["range"] or round(math.sqrt(energy / _FAINTEST_LIGHT) + 1, 1), 5.0)
        converted.set(f"{prefix}_attenuation", _INVERSE_SQUARE)
        if light["type"] == "spot":
            converted.set("spot_angle", node["props"]["angleDeg"], 45.0)
            converted.set("spot_angle_attenuation", _cone_attenuation(light["innerAngle"], light["outerAngle"]), 1.0)
        return converted
    converted.set("directional_shadow_max_distance", node["props"]["shadowArea"] * _SHADOW_DISTANCE_PER_AREA, 100.0)
    converted.set("sky_mode", _LIGHT_ONLY)  # at this energy, Godot would draw a grey disc for the sun
    if light["castShadow"]:
        converted.set("script", context.files.script("sun"))
        converted.set("compatibility_share", _compatibility_share(light, context.level["lighting"]))
    return converted


def _cone_attenuation(inner: float, outer: float) -> float:
    """Returns the attenuation at which Godot's cone is half as bright at the same angle as Diorama's.

    Godot's light is `1 - rim ** (1 / attenuation)`, where `rim` goes from 0 on the axis to 1 at the edge.
    """
    half_bright = math.cos(outer) + math.sqrt(0.5) * (math.cos(inner) - math.cos(outer))
    return round(max(-math.log2((1 - half_bright) / (1 - math.cos(outer))), 0.01), 3)


def _compatibility_share(light: Json, lighting: Json) -> float:
    """Returns the share of a light's energy that, added to the ambient light in sRGB, looks as their sum should."""
    ambient = float(np.mean([lighting["ambientAbove"], lighting["ambientBelow"]]))
    direct = max(np.mean(light["color"]) * light["intensity"] * ENERGY_PER_INTENSITY, 0.01) * _USUAL_INCIDENCE
    return round(float(((ambient + direct) ** (1 / _GAMMA) - ambient ** (1 / _GAMMA)) ** _GAMMA / direct), 3)


def turned_in_world(node: LevelNode, rotation: Array) -> Array:
    """Returns the matrix, in a node's own space, that leaves it in place with this rotation in the world."""
    world = world_matrix_of(node)
    return np.asarray(np.linalg.pinv(world) @ rotations.transform(world[:3, 3], rotation))


def surroundings(level: Level, files: ProjectFiles) -> GodotNode:
    if level["dimension"] == 3:
        return GodotNode("WorldEnvironment", environment=_environment(level, files))
    fill = GodotNode("ColorRect", **_FULL_RECT, mouse_filter=_MOUSE_IGNORE, color=color(level["background"][:3]))
    return GodotNode("CanvasLayer", "Background", layer=-100).add(fill)


def _environment(level: Level, files: ProjectFiles) -> Resource:
    settings, lighting = level["environment"], level["lighting"]
    above, below = np.array(lighting["ambientAbove"]), np.array(lighting["ambientBelow"])
    properties: dict[str, object]
    if panorama := lighting.get("panorama"):
        backdrop = color_from_linear(np.minimum(panorama["horizon"], 1).tolist())
        properties = _panorama(panorama, settings["exposure"], files)
    elif sky := lighting["sky"]:
        zenith, backdrop, ground = (_unlit_color(sky[part], settings) for part in ("zenith", "horizon", "ground"))
        properties = {
            "background_mode": _BACKGROUND_SKY,
            "sky": _sky(zenith, backdrop, ground, sky_curve=0.12, ground_curve=0.045),
            "ambient_light_source": _AMBIENT_COLOR,
            "ambient_light_color": color_from_linear((below + (above - below) * _SHARE_FROM_ABOVE).tolist()),
        }
    else:  # the sky is not seen, and only gives the ambient light, which metal needs something to reflect
        backdrop = _unlit_color(level["background"], settings)
        zenith, horizon, ground = (color_from_linear(it.tolist()) for it in (above, (above + below) / 2, below))
        properties = {
            "background_mode": _BACKGROUND_COLOR,
            "background_color": backdrop,
            "sky": _sky(zenith, horizon, ground),
            "ambient_light_source": _AMBIENT_SKY,
            "reflected_light_source": _REFLECT_SKY,
        }
    if settings["toneMapping"] == "filmic":
        properties |= {"tonemap_mode": _TONEMAP_ACES, "tonemap_white": 6.0}
    if settings["exposure"] != 1:
        properties["tonemap_exposure"] = settings["exposure"]
    return Resource("Environment", properties | _effects(settings, backdrop))


def _panorama(panorama: Json, exposure: float, files: ProjectFiles) -> dict[str, object]:
    """Godot mixes the sky's light with the ambient colour, where Diorama adds them, so that colour is made brighter."""
    brightness = 1.0 if panorama["isHdr"] else 1 / max(exposure, 0.01)
    image = files.hdr_image(panorama["file"]) if panorama["isHdr"] else files.image(panorama["file"])
    ambient = np.array(panorama["ambient"])
    share = min(panorama["intensity"] / brightness, _MAX_SKY_SHARE if ambient.any() else 1.0)
    peak = float(ambient.max())
    return {
        "background_mode": _BACKGROUND_SKY,
        "sky": Resource(
            "Sky", sky_material=Resource("PanoramaSkyMaterial", panorama=image, energy_multiplier=brightness)
        ),
        "sky_rotation": vector((0, panorama["rotation"], 0)),
        "ambient_light_source": _AMBIENT_SKY,
        "ambient_light_color": color_from_linear((ambient / (peak or 1)).tolist()),
        "ambient_light_sky_contribution": share,
        "ambient_light_energy": round(peak / (1 - share), 4) if peak else 1.0,
    }


def _sky(zenith: Literal, horizon: Literal, ground: Literal, **more: float) -> Resource:
    colors = {
        "sky_top_color": zenith,
        "sky_horizon_color": horizon,
        "ground_bottom_color": ground,
        "ground_horizon_color": horizon,
    }
    return Resource("Sky", sky_material=Resource("ProceduralSkyMaterial", colors, **more))


def _effects(settings: Json, fog_color: Literal) -> dict[str, object]:
    properties: dict[str, object] = {}
    fog, bloom, post = settings["fog"], settings["bloom"], settings["post"]
    if bloom:
        properties |= {
            "glow_enabled": True,
            "glow_intensity": bloom["strength"],
            "glow_hdr_threshold": bloom["threshold"],
        }
    if fog["near"] or fog["far"]:
        properties |= {
            "fog_enabled": fog["far"] > fog["near"],
            "fog_mode": _FOG_DEPTH,
            "fog_light_color": fog_color,
            "fog_density": 1.0,
            "fog_sky_affect": 0.0
            if settings["sky"] or settings["panorama"]
            else 1.0,  # with fog, Godot draws a plain background wrongly
            "fog_depth_begin": fog["near"],
            "fog_depth_end": fog["far"],
        }
    if (post["saturation"], post["contrast"]) != (1, 1):
        properties |= {
            "adjustment_enabled": True,
            "adjustment_contrast": post["contrast"],
            "adjustment_saturation": post["saturation"],
        }
    return properties


def _unlit_color(shown: list[float], settings: Json) -> Literal:
    """Returns the colour that Godot shows as this one. Unlike Diorama, it exposes and tone-maps the background too."""
    encoded = np.array(shown[:3])
    light = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    if settings["toneMapping"] == "filmic":  # the inverse of Narkowicz's fit of the ACES curve
        a, b, c = 2.51 - 2.43 * light, 0.03 - 0.59 * light, -0.14 * light
        light = (np.sqrt(b * b - 4 * a * c) - b) / (2 * a)
    return color_from_linear((light / max(settings["exposure"], 0.01)).tolist())
