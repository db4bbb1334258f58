"""Converts a 3D scene's lights and environment to shader uniforms and defines."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.assets.panorama import Panorama
from diorama.runtime.behaviors.world.day_night import DayNight
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.lamps import Lamp, choose_lamps, lamp_defines, lamp_uniforms
from diorama.runtime.render.textures import LAMP_SHADOW_UNIT, PANORAMA_UNIT, REFLECTION_UNIT
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.tree.drawing.environment import (
    SKY,
    SKY_LIGHT,
    ambient_light,
    direction_to_light,
    directional_lights,
    even_light,
    has_sky,
    light_color,
)
from diorama.runtime.tree.scene_tree import SceneTree

MAX_DIRECTIONAL_LIGHTS = 4

EDITOR_SKY = SKY | {"ground": (0.24, 0.27, 0.33)}  # dark, so that the grid shows

_PREVIEW_SUN = (normalized(np.array([0.5, 0.8, 0.35])), np.full(3, 0.6))
_GAMMA = 2.2
_MOONLIGHT = np.array([0.5, 0.7, 1.25])
_SUNSET = np.array([0.9, -0.1, -0.5])

Sun = tuple[Array, Array]  # the direction toward the light, and its colour


class ShadowProjection(NamedTuple):
    to_clip: Array
    texel_size: float  # in metres


@dataclass
class Lighting:
    uniforms: dict[str, Array | float | tuple[float, ...]]
    defines: dict[str, int]
    shadow: ShadowProjection | None
    sky: dict[str, Any]  # the sky shader's uniforms
    lamps: list[Lamp]
    panorama: Panorama | None


def compute_lighting(frame: Frame, pixels: tuple[int, int]) -> Lighting:
    tree = frame.draw_list.tree
    view = frame.view
    environment = tree.settings["environment"]
    sun_nodes = directional_lights(tree)[:MAX_DIRECTIONAL_LIGHTS]
    suns = [
        (direction_to_light(tree, frame.matrices[sun.pose_slot, :3, 3], sun is sun_nodes[0]), light_color(sun))
        for sun in sun_nodes
    ]
    lamps = choose_lamps(frame)
    ambient = ambient_light(tree)
    # A scene with no light is probably a prefab, which would be drawn black.
    if frame.draw_list.editing and not (suns or lamps or ambient.any()):
        suns, ambient = [_PREVIEW_SUN], SKY_LIGHT
    sky = {name: np.array(it) for name, it in (EDITOR_SKY if frame.grid else SKY).items()}
    sun_in_sky = suns[0][0] if suns else np.zeros(3)
    tint = np.ones(3)
    if cycles := [it for it in tree.behaviors_of_type(DayNight) if it.enabled]:
        sun_in_sky = cycles[-1].sun_direction
        tint = _tint_of(cycles[-1])
        suns, ambient, sky = _apply_time_of_day(cycles[-1], suns, ambient, sky)
    post = environment["post"]
    grading = {"grade": (post["saturation"], post["contrast"], post["vignette"]), "target_size": pixels}
    casts = sun_nodes and sun_nodes[0].cast_shadow and environment["shadows"]
    has_casters = casts and any(key.casts_shadow for key in frame.draw_list.meshes.batches)
    shadow = _shadow_projection(frame, suns[0][0], sun_nodes[0].shadow_area) if has_casters else None
    near, far = environment["fog"]["near"], environment["fog"]["far"]
    uniforms: dict[str, Array | float | tuple[float, ...]] = {
        **grading,
        "eye": view.eye,
        "light_above": ambient[0],
        "light_below": ambient[1],
        "exposure": environment["exposure"],
        "pixel_ratio": max(pixels[0] / frame.view.size[0], 1),
        "fog_color": sky["horizon"] if has_sky(tree) else parse_color(environment["background"])[:3],
        "fog_ramp": (near, 1 / (far - near) if far > near and frame.fog and not view.is_orthographic else 0.0),
    }
    if suns:
        uniforms["sun_direction"] = np.array([toward for toward, _ in suns])
        uniforms["sun_color"] = np.array([color for _, color in suns])
    if lamps:
        uniforms |= lamp_uniforms(lamps, frame.render_settings.lamp_shadow_size)
        uniforms["map_lamp_shadows"] = LAMP_SHADOW_UNIT
    sky_uniforms = {"toward_sun": sun_in_sky, **sky}
    if panorama := tree.panorama.value:
        on_surfaces, sky_uniforms = _panorama_uniforms(tree, panorama, tint)
        uniforms |= on_surfaces
    shadow_level = 0
    if shadow:
        shadow_level = 2 if frame.render_settings.soft_shadows else 1
        uniforms |= {"to_shadow": shadow.to_clip, "shadow_texel": shadow.texel_size}
    defines = {
        "SUNS": len(suns),
        **lamp_defines(lamps),
        "SHADOWS": shadow_level,
        "SOFT_SHADOWS": frame.render_settings.soft_shadows and any(len(it.shadow_views) for it in lamps),
        "PANORAMA": panorama is not None,
        "GRADED": grading["grade"] != (1, 1, 0),
        "FILMIC": environment["toneMapping"] == "filmic",
    }
    return Lighting(uniforms, defines, shadow, sky_uniforms | grading, lamps, panorama)


def _tint_of(day: DayNight) -> Array:
    return day.daylight + (1 - day.daylight) * (1 - day.night_darkness) * _MOONLIGHT


def _apply_time_of_day(
    day: DayNight, suns: list[Sun], ambient: Array, sky: dict[str, Array]
) -> tuple[list[Sun], Array, dict[str, Array]]:
    """Returns the directional lights, ambient light and sky colours for the time of day.

    At night the main light is the moon, opposite the sun. The two swap at the horizon, where the light is zero.
    """
    daylight, toward = day.daylight, day.sun_direction
    tint = _tint_of(day)
    twilight = 4 * daylight * (1 - daylight)
    main = [
        (toward * np.sign(toward[1] or 1), it * min(abs(toward[1]) * 8, 1) * (1 + twilight * _SUNSET))
        for _, it in suns[:1]
    ]
    colors = {
        name: color * tint**0.8 * (1 + twilight * _SUNSET * (0.9 if name == "horizon" else 0.2))
        for name, color in sky.items()
    }
    return [(direction, color * tint) for direction, color in main + suns[1:]], ambient * tint, colors


def _panorama_uniforms(tree: SceneTree, panorama: Panorama, tint: Array) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the uniforms that light surfaces by a panorama, and those that draw it. `tint` is the time of day's."""
    environment = tree.settings["environment"]
    angle, strength = math.radians(environment["panoramaRotationDeg"]), environment["iblIntensity"] * tint
    turn = {"panorama_turn": (math.cos(angle), math.sin(angle))}
    # An HDR image holds light, so it is exposed as surfaces are. Any other holds the colours to show.
    shown_tint = tint * environment["exposure"] if panorama.is_hdr else tint ** (1 / _GAMMA)
    horizon = panorama.horizon * tint * (environment["exposure"] if panorama.is_hdr else 1)
    on_surfaces = {
        "light_above": even_light(tree) * tint,
        "irradiance": panorama.irradiance * strength,
        "reflection_tint": strength,
        "map_reflections": REFLECTION_UNIT,
        "fog_color": np.minimum(horizon, 1) ** (1 / _GAMMA),
    }
    return on_surfaces | turn, {"tint": shown_tint, "map_panorama": PANORAMA_UNIT, **turn}


def _shadow_projection(frame: Frame, to_sun: Array, area: float) -> ShadowProjection:
    """Returns the shadow map's projection.

    The map covers what the camera looks at, and moves in whole texels so that shadow edges do not shimmer.
    """
    view = frame.view
    half_size = area * 1.5 ** max(math.ceil(math.log(max(view.visible_extent, 1) * 0.8 / area, 1.5)), 0)
    right = normalized(rotations.cross(np.eye(3)[1 if abs(to_sun[1]) < 0.99 else 2], to_sun))
    axes = np.array([right, rotations.cross(to_sun, right), -to_sun])
    texel = 2 * half_size / frame.render_settings.shadow_map_size
    centre = np.round(axes @ view.focal_point / texel) * texel
    to_clip = np.eye(4)
    to_clip[:3] = np.column_stack([axes, -centre]) / [[half_size], [half_size], [4 * half_size]]
    return ShadowProjection(to_clip, texel)
