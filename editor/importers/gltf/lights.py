"""Converts the lights and cameras of a glTF level."""

import math

import numpy as np

from diorama.editor.importers.gltf.extensions import extension_of, generator_of, listed_entry
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.runtime.assets.gltf.file import LIGHTS, GltfFile
from diorama.runtime.export.godot.values import srgb
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_text import Json

_LUMENS_PER_WATT = 683
_BRIGHTEST_PLAIN_SUN = 20  # lux. Past these, a file is taken to be in physical units.
_BRIGHTEST_PLAIN_LAMP = 2000  # candelas
_SUN_DISTANCE = 12.0


class Lights:
    def __init__(self, file: GltfFile, plan: ImportPlan) -> None:
        self._file = file
        self._factor, reason = _intensity_factor(file)
        self.count = 0
        if reason:
            plan.warn(DECIDED, reason)

    def entry_of(self, node: int) -> Json:
        return listed_entry(self._file, LIGHTS, "lights", extension_of(self._file.nodes[node], LIGHTS).get("light"))

    def node(self, name: str, light: Json) -> Json:
        self.count += 1
        color = np.round(srgb(np.clip(light.get("color", (1, 1, 1)), 0, 1)) * 255).astype(np.uint8)
        intensity = min(max(light.get("intensity", 1) * self._factor, 0), MAX_NUMBER)
        props = {"color": "#" + color.tobytes().hex(), "intensity": float(intensity)}
        if light["type"] == "directional":
            return raw_node(name, "DirectionalLight3D", **props, castShadow=True)
        props["range"] = omit_default(0, max(light.get("range", 0), 0))
        if light["type"] == "point":
            return raw_node(name, "OmniLight3D", **props)
        cone = light.get("spot", {})
        outer = min(max(cone.get("outerConeAngle", math.pi / 4), math.radians(1)), math.radians(89))
        softness = min(max(1 - cone.get("innerConeAngle", 0) / outer, 0), 1)
        return raw_node(name, "SpotLight3D", **props, angleDeg=math.degrees(outer), softness=softness)


def sun_position(world_matrix: Array) -> Array:
    """Returns where a sun must stand in the world. glTF's shines along its own −z, and Diorama's at the origin."""
    return normalized(world_matrix[:3, 2]) * max(float(np.linalg.norm(world_matrix[:3, 3])), _SUN_DISTANCE)


def camera_node(name: str, camera: Json, plan: ImportPlan) -> Json:
    plan.leave_out("The orthographic projection of cameras, which are now perspective", name, "orthographic" in camera)
    lens = camera.get("perspective") or camera.get("orthographic", {})
    near = max(lens.get("znear", 0.1), 0.001)
    fov = min(max(math.degrees(lens.get("yfov", math.pi / 3)), 1), 179)
    return raw_node(name, "Camera3D", fov=fov, near=near, far=max(lens.get("zfar", 1000), near, 0.01))


def _intensity_factor(file: GltfFile) -> tuple[float, str]:
    """glTF's lights are in lux and candelas and have no exposure, so each program means something else by them."""
    lights = extension_of(file.header, LIGHTS).get("lights", ())
    if not lights or generator_of(file) == "Diorama":
        return 1, ""
    if generator_of(file).startswith("Godot"):
        return math.pi, "Godot writes a light's energy as its intensity, so intensities are multiplied by π."
    sun = max((it.get("intensity", 1) for it in lights if it["type"] == "directional"), default=0)
    lamp = max((it.get("intensity", 1) for it in lights if it["type"] != "directional"), default=0)
    if sun <= _BRIGHTEST_PLAIN_SUN and (sun > 0 or lamp <= _BRIGHTEST_PLAIN_LAMP):
        return 1, ""
    divisor = _LUMENS_PER_WATT if sun / _LUMENS_PER_WATT <= _BRIGHTEST_PLAIN_SUN else round(sun / math.pi)
    return 1 / divisor, f"The lights would be blinding, so their intensities are divided by {divisor:,}."
