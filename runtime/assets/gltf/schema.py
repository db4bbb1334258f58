"""Checks the types and indices in a glTF header, so that the code which reads it can trust them.

A schema is written like the JSON that it describes. A dict is an object, and a key that ends in "!" is required. A list
is an array. A string is an index into the top-level array of that name. Keys that are not listed are not checked.
"""

from collections.abc import Callable
from typing import NamedTuple

from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
ACCESSOR_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
MESHOPT_EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")


class Rule(NamedTuple):
    accepts: Callable[[Json], bool]
    expected: str


class ValuesOf(NamedTuple):
    """An object with any keys, whose values share one schema."""

    schema: object


def one_of(*choices: object) -> Rule:
    return Rule(lambda it: not isinstance(it, bool) and it in choices, f"one of {', '.join(map(str, choices))}")


def numbers(count: int) -> Rule:
    return Rule(
        lambda it: isinstance(it, list) and len(it) == count and all(map(NUMBER.accepts, it)), f"{count} numbers"
    )


NUMBER = Rule(lambda it: type(it) in (int, float) and abs(it) < 1e39, "a number")
WHOLE = Rule(lambda it: type(it) is int and 0 <= it < 2**53, "a whole number")
TEXT = Rule(lambda it: isinstance(it, str), "text")
FLAG = Rule(lambda it: it in (True, False), "true or false")
_ANY = Rule(lambda _: True, "anything")

# A texture's own entries are checked only when it is read, since a model is still of use without it.
TEXTURE = {
    "name": TEXT,
    "source": "images",
    "sampler": "samplers",
    "extensions": {"EXT_texture_webp": {"source": "images"}},
}
IMAGE = {"name": TEXT, "uri": TEXT, "bufferView": "bufferViews"}
_WRAP = one_of(10497, 33071, 33648)
SAMPLER = {
    "magFilter": one_of(9728, 9729),
    "minFilter": one_of(9728, 9729, 9984, 9985, 9986, 9987),
    "wrapS": _WRAP,
    "wrapT": _WRAP,
}

_UV_TRANSFORM = {"offset": numbers(2), "rotation": NUMBER, "scale": numbers(2), "texCoord": WHOLE}
_MAP = {
    "index!": _ANY,
    "texCoord": WHOLE,
    "scale": NUMBER,
    "strength": NUMBER,
    "extensions": {"KHR_texture_transform": _UV_TRANSFORM},
}
_MATERIAL = {
    "name": TEXT,
    "pbrMetallicRoughness": {
        "baseColorFactor": numbers(4),
        "baseColorTexture": _MAP,
        "metallicFactor": NUMBER,
        "roughnessFactor": NUMBER,
        "metallicRoughnessTexture": _MAP,
    },
    "normalTexture": _MAP,
    "occlusionTexture": _MAP,
    "emissiveTexture": _MAP,
    "emissiveFactor": numbers(3),
    "alphaMode": one_of("OPAQUE", "MASK", "BLEND"),
    "alphaCutoff": NUMBER,
    "doubleSided": FLAG,
    "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": NUMBER},
        "KHR_materials_transmission": {"transmissionFactor": NUMBER, "transmissionTexture": _MAP},
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": numbers(4),
            "diffuseTexture": _MAP,
            "specularFactor": numbers(3),
            "glossinessFactor": NUMBER,
            "specularGlossinessTexture": _MAP,
        },
    },
}
_STORED = {"bufferView!": "bufferViews", "byteOffset": WHOLE}
_ACCESSOR = {
    "bufferView": "bufferViews",
    "byteOffset": WHOLE,
    "componentType!": one_of(*COMPONENT_TYPES),
    "normalized": FLAG,
    "count!": WHOLE,
    "type!": one_of(*ACCESSOR_WIDTHS),
    "sparse": {"count!": WHOLE, "indices!": _STORED | {"componentType!": one_of(5121, 5123, 5125)}, "values!": _STORED},
}
_BYTES = {"buffer!": "buffers", "byteOffset": WHOLE, "byteLength!": WHOLE}
_MESHOPT = _BYTES | {
    "byteStride!": WHOLE,
    "count!": WHOLE,
    "mode!": one_of("ATTRIBUTES", "TRIANGLES", "INDICES"),
    "filter": one_of("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
}
_PRIMITIVE = {
    "attributes!": ValuesOf("accessors"),
    "indices": "accessors",
    "material": "materials",
    "mode": one_of(*range(7)),
    "targets": [ValuesOf("accessors")],
    "extensions": {"KHR_draco_mesh_compression": {"bufferView!": "bufferViews", "attributes!": ValuesOf(WHOLE)}},
}
_NODE = {
    "name": TEXT,
    "children": ["nodes"],
    "mesh": "meshes",
    "skin": "skins",
    "matrix": numbers(16),
    "translation": numbers(3),
    "rotation": numbers(4),
    "scale": numbers(3),
    "weights": [NUMBER],
    "extensions": {"EXT_mesh_gpu_instancing": {"attributes!": ValuesOf("accessors")}},
}
_ANIMATION = {
    "name": TEXT,
    "channels!": [{"sampler!": WHOLE, "target!": {"node": WHOLE, "path!": TEXT}}],
    "samplers!": [
        {"input!": "accessors", "output!": "accessors", "interpolation": one_of("LINEAR", "STEP", "CUBICSPLINE")}
    ],
}
EXTENSION_LISTS = {"extensionsUsed": [TEXT], "extensionsRequired": [TEXT]}
HEADER = {
    "buffers": [{"uri": TEXT, "extensions": {name: {"fallback": FLAG} for name in MESHOPT_EXTENSIONS}}],
    "bufferViews": [_BYTES | {"byteStride": WHOLE, "extensions": dict.fromkeys(MESHOPT_EXTENSIONS, _MESHOPT)}],
    "accessors": [_ACCESSOR],
    "images": [_ANY],
    "samplers": [_ANY],
    "textures": [_ANY],
    "materials": [_MATERIAL],
    "meshes": [{"name": TEXT, "primitives!": [_PRIMITIVE], "weights": [NUMBER]}],
    "skins": [{"name": TEXT, "joints!": ["nodes"], "inverseBindMatrices": "accessors"}],
    "nodes": [_NODE],
    "scenes": [{"name": TEXT, "nodes": ["nodes"]}],
    "scene": "scenes",
    "animations": [_ANIMATION],
}


class _Mismatch(Exception):
    def __init__(self, cause: str) -> None:
        self.cause = cause
        self.path = ""  # it is put together on the way out, so that a sound file pays nothing for it


def checked(value: Json, schema: object, header: Json, path: str = "") -> Json:
    """Returns a value that fits a schema, or raises an AssetError which says where it does not.

    The value is mended in place: a null member is removed, and a whole number such as 2.0 becomes an int.
    """
    try:
        return _checked(value, schema, header)
    except _Mismatch as mismatch:
        raise damaged(f"{(path + mismatch.path).lstrip('.')} {mismatch.cause}") from None


def _checked(value: Json, schema: object, header: Json) -> Json:
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(schema, Rule):
        if not schema.accepts(value):
            raise _Mismatch(f"is {excerpt(value)}, and must be {schema.expected}")
    elif isinstance(schema, str):
        entries = header.get(schema)
        if type(value) is not int or not isinstance(entries, list) or not 0 <= value < len(entries):
            raise _Mismatch(f"is {excerpt(value)}, and the file's {schema} have no such index")
    elif isinstance(schema, list):
        if not isinstance(value, list):
            raise _Mismatch(f"is {excerpt(value)}, and must be a list")
        for index in range(len(value)):
            _check_member(value, index, schema[0], header)
    elif not isinstance(value, dict):
        raise _Mismatch(f"is {excerpt(value)}, and must be an object")
    elif isinstance(schema, ValuesOf):
        for key in value:
            _check_member(value, key, schema.schema, header)
    elif isinstance(schema, dict):
        for marked, member in schema.items():
            if value.get(key := marked.rstrip("!")) is not None:
                _check_member(value, key, member, header)
            elif key != marked:
                raise _Mismatch(f"has no {key}")
            else:
                value.pop(key, None)
    return value


def _check_member(holder: Json, key: str | int, schema: object, header: Json) -> None:
    try:
        holder[key] = _checked(holder[key], schema, header)
    except _Mismatch as mismatch:
        mismatch.path = (f"[{key}]" if isinstance(key, int) else f".{key[:40]}") + mismatch.path
        raise
