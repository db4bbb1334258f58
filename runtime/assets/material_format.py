"""The keys of a node's own `material`, and of the `.material.json` files that nodes share."""

from collections.abc import Callable
from pathlib import Path

from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.containers import Record, Values
from diorama.runtime.scene.fields.field import Fields, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.text import Choice, Color, Text

MATERIAL_FORMAT = 1
MATERIAL_SUFFIX = ".material.json"
MATERIAL_HEADER = {"format": MATERIAL_FORMAT, "type": "material"}


class MapPath(Text):
    """The path of an image, from the material's folder."""


def is_material(file: Path) -> bool:
    return file.name.lower().endswith(MATERIAL_SUFFIX)


def _is_emissive(material: Values) -> bool:
    return any(parse_color(material["emissive"])[:3])


def _has(key: str) -> Callable[[Values], bool]:
    return lambda material: bool(material[key])


def _has_maps(material: Values) -> bool:
    return any(material[key] for key in MAP_KEYS)


INLINE_FIELDS: Fields = {
    "color": Color("#ffffff", "The surface's own colour."),
    "roughness": Number(1.0, "0 is polished, 1 is matt.", minimum=0, maximum=1, step=0.005),
    "metalness": Number(0.0, "1 reflects in its own colour, like metal.", minimum=0, maximum=1, step=0.005),
    "opacity": Number(1.0, "0 is invisible, 1 is solid.", minimum=0, maximum=1, step=0.005),
    "emissive": Color("#000000", "A glow that needs no light."),
    "emissiveIntensity": Number(1.0, "The strength of the glow.", minimum=0, when=_is_emissive),
    "flatShading": Flag(False, "Shows the facets of a round mesh."),
}

# A file's keys, under the headings that its editor shows.
MATERIAL_SECTIONS: dict[str, Fields] = {
    "Albedo": {
        "color": INLINE_FIELDS["color"],
        "texture": MapPath("", "An image that the colour multiplies."),
    },
    "Tiling": {
        "tileSize": Vector(
            (1.0, 1.0), "The width and height of one copy of the images.", unit="m", minimum=0.001, when=_has_maps
        ),
        "offset": Vector((0.0, 0.0), "Moves the images right and up.", unit="m", when=_has_maps),
        "rotation": Number(0.0, "Turns the images anticlockwise.", unit="°", step=0.5, when=_has_maps),
        "mapping": Choice(
            "auto",
            ("auto", "world", "local"),
            "Fixes the images to the world, or to each node. Auto is local for a node that is aslant or may move.",
            when=_has_maps,
        ),
        "pixelArt": Flag(False, "Keeps the images' pixels sharp.", when=_has_maps),
    },
    "Surface": {
        "roughness": INLINE_FIELDS["roughness"],
        "roughnessTexture": MapPath("", "A grey image, or its green, that multiplies the roughness."),
        "metalness": INLINE_FIELDS["metalness"],
        "metalnessTexture": MapPath("", "A grey image, or its blue, that multiplies the metalness."),
        "occlusionTexture": MapPath("", "A grey image, or its red, that keeps ambient light out of cracks."),
        "normalTexture": MapPath("", "A normal map, which gives the surface bumps."),
        "normalStrength": Number(1.0, "How deep the bumps look.", minimum=0, maximum=16, when=_has("normalTexture")),
        "normalFormat": Choice(
            "opengl",
            ("opengl", "directx"),
            "Green points up the image in OpenGL's normal maps, and down in DirectX's.",
            when=_has("normalTexture"),
        ),
        "flatShading": INLINE_FIELDS["flatShading"],
    },
    "Glow": {
        "emissive": INLINE_FIELDS["emissive"],
        "emissiveIntensity": INLINE_FIELDS["emissiveIntensity"],
        "emissiveTexture": MapPath("", "An image that multiplies the glow."),
    },
    "Transparency": {
        "opacity": INLINE_FIELDS["opacity"],
        "alphaMode": Choice(
            "opaque",
            ("opaque", "cutout", "blend"),
            "Whether the texture's clear parts are drawn solid, cut out, or blended with what is behind.",
        ),
        "alphaCutoff": Number(
            0.5,
            "Parts that are clearer than this are cut out.",
            minimum=0,
            maximum=1,
            step=0.005,
            when=lambda material: material["alphaMode"] == "cutout",
        ),
        "opacityTexture": MapPath(
            "",
            "A grey image that takes the place of the texture's alpha.",
            when=lambda material: material["alphaMode"] != "opaque",
        ),
        "doubleSided": Flag(False, "Draws the backs of faces too."),
    },
}
MATERIAL_FILE = Record(
    "A material that nodes share.",
    {
        "format": Integer(MATERIAL_FORMAT, "The version of the format."),
        "type": Text("material", "What the file is."),
        **{key: field for fields in MATERIAL_SECTIONS.values() for key, field in fields.items()},
    },
)
MAP_KEYS = tuple(key for key, field in MATERIAL_FILE.fields.items() if isinstance(field, MapPath))
