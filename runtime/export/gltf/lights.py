"""Writes lights with KHR_lights_punctual."""

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode, world_matrix_of
from diorama.runtime.scene.json_text import Json

_EXTENSION = "KHR_lights_punctual"


def light_part(document: GltfDocument, node: LevelNode) -> Json:
    """Returns a glTF node that holds the light.

    Diorama's intensities are already glTF's lux and candelas: a white surface that faces a light of π is white.
    """
    light = node["light"]
    entry = {"name": node["name"], **{key: light[key] for key in ("type", "color", "intensity")}}
    if light.get("range"):
        entry["range"] = light["range"]
    if light["type"] == "spot":
        entry["spot"] = {"innerConeAngle": light["innerAngle"], "outerConeAngle": light["outerAngle"]}
    part: Json = {}
    document.extend(part, _EXTENSION, {"light": document.add("lights", entry, _EXTENSION)})
    return part


def light_world_matrix(node: LevelNode) -> Array:
    """Returns where the light stands, unscaled. A glTF light shines along its own −z."""
    direction = np.array(node["light"].get("direction", (0, 0, -1)), float)
    return rotations.transform(world_matrix_of(node)[:3, 3], rotations.looking_along(direction))
