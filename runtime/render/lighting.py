"""A 3D scene's lights and environment, as the numbers that the shaders take."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from runtime.behaviors.world.day_night import DayNight
from runtime.geometry import rotations
from runtime.geometry.rotations import Array, normalized
from runtime.nodes.lights import DirectionalLight3D, Light3D, OmniLight3D
from runtime.render.frame import Frame
from runtime.scene.colors import linear_light, parse_color
from runtime.tree.scene_tree import SceneTree

L = TypeVar("L", bound=Light3D)

MAX_SUNS = 4
MAX_LAMPS = 8

SKY = {"zenith": (0.27, 0.47, 0.78), "horizon": (0.74, 0.81, 0.88), "ground": (0.47, 0.60, 0.78)}
EDITOR_SKY = SKY | {"ground": (0.24, 0.27, 0.33)}  # dark, so that the grid shows

# Intensities are three.js's, where a white surface that squarely faces a light of π is white.
_PER_INTENSITY = 1 / math.pi
_SKY_LIGHT = np.array([[0.30, 0.35, 0.44], [0.14, 0.14, 0.15]])  # from above, and from below
_PRESET_LIGHT = np.array([[0.52, 0.46, 0.44], [0.20, 0.16, 0.14]])
_PREVIEW_SUN = (normalized(np.array([0.5, 0.8, 0.35])), np.full(3, 0.6))
_MOONLIGHT = np.array([0.5, 0.7, 1.25])
_SUNSET = np.array([0.9, -0.1, -0.5])

Sun = tuple[Array, Array]  # the way toward it, and its colour


class Shadow(NamedTuple):
    to_clip: Array
    texel: float  # in metres


@dataclass
class Lighting:
    uniforms: dict[str, Array | float | tuple[float, ...]]
    defines: dict[str, int]
    shadow: Shadow | None
    sky: dict[str, Any]  # the uniforms of its own shader


def has_sky(tree: SceneTree) -> bool:
    return bool(tree.settings["environment"]["sky"])


def lighting_of(frame: Frame, pixels: tuple[int, int]) -> Lighting:
    tree, view, editing = frame.draw_list.tree, frame.view, frame.draw_list.editing
    environment = tree.settings["environment"]
    sun_nodes = sorted(_shining(tree, DirectionalLight3D), key=lambda sun: -sun.intensity)[:MAX_SUNS]
    suns = [(_toward(frame.matrices[sun.slot, :3, 3]), _color(sun)) for sun in sun_nodes]
    if suns and (direction := _sun_of_sky(tree)) is not None:
        suns[0] = (direction, suns[0][1])
    lamps = _nearest_lamps(frame)
    around = _light_all_around(tree)
    if editing and not (suns or lamps or around.any()):  # a prefab, most likely, which would be black
        suns, around = [_PREVIEW_SUN], _SKY_LIGHT
    sky, sun_in_sky = (
        {name: np.array(it) for name, it in (EDITOR_SKY if frame.grid else SKY).items()},
        suns[0][0] if suns else np.zeros(3),
    )
    if tree.day and tree.day.is_in_force:
        sun_in_sky, (suns, around, sky) = tree.day.toward_sun, _at_the_hour(tree.day, suns, around, sky)
    post = environment["post"]
    grading = {"grade": (post["saturation"], post["contrast"], post["vignette"]), "target_size": pixels}
    casts = sun_nodes and sun_nodes[0].cast_shadow and environment["shadows"]
    has_casters = casts and any(key.casts_shadow for key in frame.draw_list.meshes.batches)
    shadow = _shadow(frame, suns[0][0], sun_nodes[0].shadow_area) if has_casters else None
    near, far = environment["fog"]["near"], environment["fog"]["far"]
    uniforms: dict[str, Array | float | tuple[float, ...]] = {
        **grading,
        "eye": view.eye,
        "light_above": around[0],
        "light_below": around[1],
        "exposure": environment["exposure"],
        "fog_color": sky["horizon"] if has_sky(tree) else parse_color(environment["background"])[:3],
        "fog_ramp": (near, 1 / (far - near) if far > near and frame.fog and not view.is_parallel else 0.0),
    }
    for names, lights in ((("sun_direction", "sun_color"), suns), (("lamp_place", "lamp_color"), lamps)):
        uniforms |= {name: np.array(column) for name, column in zip(names, zip(*lights, strict=True), strict=False)}
    if shadow:
        uniforms |= {"to_shadow": shadow.to_clip, "shadow_texel": shadow.texel}
    defines = {
        "SUNS": len(suns),
        "LAMPS": len(lamps),
        "SHADOWS": 1 + frame.detail.soft_shadows if shadow else 0,
        "GRADED": grading["grade"] != (1, 1, 0),
        "FILMIC": environment["toneMapping"] == "filmic",
    }
    return Lighting(uniforms, defines, shadow, {"toward_sun": sun_in_sky, **sky, **grading})


def _at_the_hour(
    day: DayNight, suns: list[Sun], around: Array, sky: dict[str, Array]
) -> tuple[list[Sun], Array, dict[str, Array]]:
    """By night the main light is the moon, across the sky from the sun. It changes over while it is out."""
    daylight, toward = day.daylight, day.toward_sun
    tint = daylight + (1 - daylight) * (1 - day.night_darkness) * _MOONLIGHT
    glow = 4 * daylight * (1 - daylight)
    main = [
        (toward * np.sign(toward[1] or 1), it * min(abs(toward[1]) * 8, 1) * (1 + glow * _SUNSET)) for _, it in suns[:1]
    ]
    colors = {
        name: color * tint**0.8 * (1 + glow * _SUNSET * (0.9 if name == "horizon" else 0.2))
        for name, color in sky.items()
    }
    return [(way, color * tint) for way, color in main + suns[1:]], around * tint, colors


def _shining(tree: SceneTree, light_type: type[L]) -> list[L]:
    lights = tree.of_type(light_type)
    return [it for it in lights if it.intensity and not any(node.hides_subtree for node in it.lineage())]


def _color(light: Light3D) -> Array:
    return np.array(linear_light(light.color)) * light.intensity * _PER_INTENSITY


def _toward(position: Array) -> Array:
    return normalized(position) if position.any() else np.array([0.0, 1.0, 0.0])


def _sun_of_sky(tree: SceneTree) -> Array | None:
    sky = tree.settings["environment"]["sky"]
    if sky and any(sky["sunPosition"]):
        return normalized(np.array(sky["sunPosition"]))
    if not sky or not sky["elevationDeg"]:
        return None
    turn = rotations.from_yaw_pitch(math.radians(sky["azimuthDeg"]), math.radians(sky["elevationDeg"]))
    return rotations.to_matrix(turn)[:, 2]


def _light_all_around(tree: SceneTree) -> Array:
    environment = tree.settings["environment"]
    ambient = np.array(linear_light(environment["ambient"]["color"])) * environment["ambient"]["intensity"]
    image = _SKY_LIGHT if has_sky(tree) else _PRESET_LIGHT * bool(environment["preset"])
    return ambient * _PER_INTENSITY + image * environment["iblIntensity"]


def _nearest_lamps(frame: Frame) -> list[tuple[Array, Array]]:
    focus = frame.view.focal_point
    lamps = [
        (np.array([*frame.matrices[lamp.slot, :3, 3], lamp.range**-2 if lamp.range > 1e-6 else 0]), _color(lamp))
        for lamp in _shining(frame.draw_list.tree, OmniLight3D)
    ]
    return sorted(lamps, key=lambda lamp: math.dist(lamp[0][:3], focus))[:MAX_LAMPS]


def _shadow(frame: Frame, to_sun: Array, area: float) -> Shadow:
    """The map covers what the camera looks at, and moves in whole texels so that edges hold still."""
    view = frame.view
    reach = area * 1.5 ** max(math.ceil(math.log(max(view.scope, 1) * 0.8 / area, 1.5)), 0)
    right = normalized(rotations.cross(np.eye(3)[1 if abs(to_sun[1]) < 0.99 else 2], to_sun))
    axes = np.array([right, rotations.cross(to_sun, right), -to_sun])
    texel = 2 * reach / frame.detail.shadow_side
    centre = np.round(axes @ view.focal_point / texel) * texel
    to_clip = np.eye(4)
    to_clip[:3] = np.column_stack([axes, -centre]) / [[reach], [reach], [4 * reach]]
    return Shadow(to_clip, texel)
