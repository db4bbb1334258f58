"""The parts of a glTF file that a level has and a model does not: lights, cameras, visibility and OMI physics."""

from diorama.runtime.assets.gltf import schema
from diorama.runtime.assets.gltf.file import LIGHTS, GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.schema import FLAG, TEXT, WHOLE, Rule
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_text import Json

BODY = "OMI_physics_body"
SHAPE = "OMI_physics_shape"
VISIBILITY = "KHR_node_visibility"
LEVEL_EXTENSIONS = (LIGHTS, BODY, SHAPE, VISIBILITY, "GODOT_single_root")

_NUMBER = Rule(lambda it: schema.NUMBER.accepts(it) and abs(it) <= MAX_NUMBER, f"a number of at most {MAX_NUMBER:g}")
_VECTOR = Rule(lambda it: isinstance(it, list) and len(it) == 3 and all(map(_NUMBER.accepts, it)), "3 numbers")
_ROUND = dict.fromkeys(("radius", "radiusTop", "radiusBottom", "height"), _NUMBER)
_SHAPE_USE = {"shape": _NUMBER, "physicsMaterial": _NUMBER, "collisionFilter": _NUMBER}
_MOTION = {
    "type!": schema.one_of("static", "kinematic", "dynamic"),
    **dict.fromkeys(("mass", "gravityFactor"), _NUMBER),
    **dict.fromkeys(("linearVelocity", "angularVelocity", "centerOfMass"), _VECTOR),
    "inertiaDiagonal": schema.numbers(3),
}
_LIGHT = {
    "type!": schema.one_of("directional", "point", "spot"),
    "color": _VECTOR,
    "intensity": _NUMBER,
    "range": _NUMBER,
    "spot": {"innerConeAngle": _NUMBER, "outerConeAngle": _NUMBER},
}
_SHAPE = {
    "type!": TEXT,
    "box": {"size": _VECTOR},
    **dict.fromkeys(("sphere", "capsule", "cylinder"), _ROUND),
    **{kind: {"mesh": "meshes"} for kind in ("convex", "trimesh")},
}
_NODE = {
    "camera": "cameras",
    "extensions": {
        LIGHTS: {"light!": WHOLE},
        VISIBILITY: {"visible": FLAG},
        BODY: {"motion": _MOTION, "collider": _SHAPE_USE, "trigger": _SHAPE_USE | {"nodes": ["nodes"]}},
    },
}
_LEVEL = {
    "asset": {"generator": TEXT},
    "cameras": [
        {kind: {"yfov": _NUMBER, "znear": _NUMBER, "zfar": _NUMBER} for kind in ("perspective", "orthographic")}
    ],
    "nodes": [_NODE],
    "extensions": {
        LIGHTS: {"lights": [_LIGHT]},
        SHAPE: {"shapes": [_SHAPE]},
        BODY: {
            "physicsMaterials": [{"dynamicFriction": _NUMBER, "restitution": _NUMBER}],
            "collisionFilters": [
                {key: [TEXT] for key in ("collisionSystems", "collideWithSystems", "notCollideWithSystems")}
            ],
        },
    },
}


def check_level(file: GltfFile) -> None:
    """Raises AssetError. Afterwards, all that this module lists can be trusted in the header."""
    schema.checked(file.header, _LEVEL, file.header)


def extension_of(entry: Json, name: str) -> Json:
    return entry.get("extensions", {}).get(name, {})


def listed_entry(file: GltfFile, extension: str, kind: str, index: Json) -> Json:
    """Returns an entry in one of an extension's own lists. An index of None or -1 gives an empty one."""
    if index in (None, -1):
        return {}
    entries = extension_of(file.header, extension).get(kind, ())
    if not isinstance(index, int) or not 0 <= index < len(entries):
        raise damaged(f"a node names {kind}[{index}] of {extension}, which the file does not have")
    return entries[index]


def generator_of(file: GltfFile) -> str:
    return file.header.get("asset", {}).get("generator", "")
