"""The sky, ambient light and sunlight that a 3D scene's settings ask for. The renderer and exports share them."""

import math
from typing import TypeVar

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.visual.lights import DirectionalLight3D, Light3D
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.tree.scene_tree import SceneTree

L = TypeVar("L", bound=Light3D)

SKY = {"zenith": (0.27, 0.47, 0.78), "horizon": (0.74, 0.81, 0.88), "ground": (0.47, 0.60, 0.78)}
SKY_LIGHT = np.array([[0.30, 0.35, 0.44], [0.14, 0.14, 0.15]])  # from above, and from below
# Intensities are three.js's, where a white surface that squarely faces a light of π is white.
PER_INTENSITY = 1 / math.pi

_PRESET_LIGHT = np.array([[0.52, 0.46, 0.44], [0.20, 0.16, 0.14]])


def has_sky(tree: SceneTree) -> bool:
    return bool(tree.settings["environment"]["sky"] or tree.panorama.value)


def light_color(light: Light3D) -> Array:
    return np.array(linear_rgb(light.color)) * light.intensity * PER_INTENSITY


def active_lights(tree: SceneTree, light_type: type[L]) -> list[L]:
    lights = tree.of_type(light_type)
    return [it for it in lights if it.intensity and not any(node.hides_subtree for node in it.self_and_ancestors())]


def directional_lights(tree: SceneTree) -> list[DirectionalLight3D]:
    """Returns the directional lights that shine. The first is the main light, which is the strongest."""
    return sorted(active_lights(tree, DirectionalLight3D), key=lambda sun: -sun.intensity)


def direction_to_light(tree: SceneTree, position: Array, is_main: bool) -> Array:
    """Returns the direction toward a directional light at this position. The sky's sun aims the main light."""
    sky = tree.settings["environment"]["sky"] if is_main else None
    if sky and any(sky["sunPosition"]):
        return normalized(np.array(sky["sunPosition"]))
    if sky and sky["elevationDeg"]:
        rotation = rotations.from_yaw_pitch(math.radians(sky["azimuthDeg"]), math.radians(sky["elevationDeg"]))
        return rotations.to_matrix(rotation)[:, 2]
    return normalized(position) if position.any() else np.array([0.0, 1.0, 0.0])


def ambient_light(tree: SceneTree) -> Array:
    """Returns the linear colours of the light from above and from below."""
    environment = tree.settings["environment"]
    if panorama := tree.panorama.value:
        image = panorama.light_on(np.array([[0.0, 1, 0], [0, -1, 0]]))
    elif has_sky(tree):
        image = SKY_LIGHT
    elif environment["preset"]:
        image = _PRESET_LIGHT
    else:
        image = np.zeros((2, 3))
    return even_light(tree) + image * environment["iblIntensity"]


def even_light(tree: SceneTree) -> Array:
    """Returns the linear colour of the `ambient` setting, which reaches every surface alike."""
    ambient = tree.settings["environment"]["ambient"]
    return np.array(linear_rgb(ambient["color"])) * ambient["intensity"] * PER_INTENSITY
