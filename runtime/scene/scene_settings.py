"""Declarations of everything in a scene file outside its nodes."""

from diorama.runtime.scene.connection_fields import CONNECTION
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.containers import ListOf, MapOf, OptionalRecord, Record, Variant
from diorama.runtime.scene.fields.field import Field, Fields, Flag
from diorama.runtime.scene.fields.key_codes import KeyCode
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.references import FileField, FileReference, note_file_type
from diorama.runtime.scene.fields.text import Choice, Color, Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import FORMAT, raw_nodes

MAX_PADS = 8
PANORAMA_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".hdr")


class FlagOrObject(Flag):
    """A flag that may also be an object of options, which means on."""

    expected = "true, false or an object"

    def accepts(self, value: Json) -> bool:
        return isinstance(value, bool | dict)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> bool:
        return value is not False

    def constraints(self) -> dict[str, Json]:
        return {"type": ["boolean", "object"]}


class FormatVersion(Field[int]):
    expected = str(FORMAT)

    def accepts(self, value: Json) -> bool:
        return bool(value == FORMAT and value is not True)

    def constraints(self) -> dict[str, Json]:
        return {"const": FORMAT}


def _unused_field(help: str) -> Field[Json]:
    return Field(None, help, kept=True)


_SKY = OptionalRecord(
    "A daylight sky. It replaces the background and adds soft light from above.",
    {
        "type": Choice("atmosphere", ["atmosphere"], "The kind of sky.", closed=False, kept=True),
        "elevationDeg": Number(
            0.0,
            "The sun's height, which aims the main light. At 0, that light's own position aims it.",
            unit="°",
            minimum=-90,
            maximum=90,
            step=0.5,
        ),
        "azimuthDeg": Number(
            0.0, "The sun's bearing, from +z toward +x.", unit="°", step=0.5, when=lambda sky: sky["elevationDeg"]
        ),
        "sunPosition": Vector((0.0, 0.0, 0.0), "The direction of the sun, in place of the two angles."),
        "turbidity": Number(2.0, "Haze.", kept=True),
        "rayleigh": Number(1.0, "Blue scattering.", kept=True),
    },
    initial_value={"type": "atmosphere"},
)

PANORAMA = FileReference(
    "texture",
    PANORAMA_SUFFIXES,
    "An image of all the sky, twice as wide as it is high. It is drawn behind everything, and lights the scene.",
    incanto=Incanto.NO,
)


def _has_no_sky(environment: Json) -> bool:
    return not (environment["sky"] or environment["panorama"])


_BACKGROUND = Color("#1b1e24", "The colour behind everything.", when=_has_no_sky)
_ENVIRONMENT_3D: Fields = {
    "background": _BACKGROUND,
    "ambient": Record(
        "Light that reaches every surface.",
        {"color": Color("#ffffff", "Its colour."), "intensity": Number(0.0, "Its strength.", minimum=0)},
    ),
    "shadows": FlagOrObject(True, "Whether lights may cast shadows."),
    "exposure": Number(1.0, "Brightens or darkens the picture.", minimum=0),
    "toneMapping": Choice(
        "neutral",
        ["neutral", "filmic"],
        "Neutral keeps colours as authored and rolls off the brightest. Filmic has more contrast.",
        closed=False,
        incanto=Incanto.NO,
    ),
    "preset": Text("", "A lighting preset. Any name gives the same soft, warm light.", when=_has_no_sky),
    "iblIntensity": Number(
        1.0,
        "The strength of the light from the sky, panorama or preset.",
        minimum=0,
        when=lambda it: it["sky"] or it["panorama"] or it["preset"],
    ),
    "panorama": PANORAMA,
    "panoramaRotationDeg": Number(
        0.0, "Turns the panorama about y.", unit="°", step=0.5, incanto=Incanto.NO, when=lambda it: it["panorama"]
    ),
    "sky": _SKY,
    "fog": Record(
        "Fades what is far away: in the game, and with View > Fog in the editor.",
        {
            "near": Number(0.0, "Where the fog starts.", unit="m", minimum=0, step=0.2, when=lambda fog: fog["far"]),
            "far": Number(0.0, "Where it hides everything. 0 is no fog.", unit="m", minimum=0, step=0.2),
        },
    ),
    "bloom": OptionalRecord(
        "A halo around what glows brightly.",
        {
            "threshold": Number(1.0, "The emissive brightness at which it starts.", minimum=0),
            "strength": Number(0.5, "How bright it is.", minimum=0),
        },
        initial_value={"threshold": 1, "strength": 0.5},
    ),
    "post": Record(
        "Colour grading.",
        {
            "vignette": Number(0.0, "Darkens the corners.", minimum=0, maximum=1, step=0.005),
            "saturation": Number(1.0, "0 is grey.", minimum=0, step=0.005),
            "contrast": Number(1.0, "Above 1 is harder.", minimum=0, step=0.005),
        },
    ),
}
_ENVIRONMENT_2D = {name: _unused_field("For 3D scenes.") for name in _ENVIRONMENT_3D} | {
    "background": Color(_BACKGROUND.default, _BACKGROUND.help)
}


def _keys(help: str) -> ListOf:
    return ListOf(KeyCode("", ""), f"{help}: codes such as KeyW, Space, Mouse0, Pad0, Shift+Tab or pad:lx-.")


def _action(help: str, keys: Field[Json], touch: str) -> Record:
    on_screen = Choice("", [touch], "The on-screen control.")
    pad = Integer(0, "The one pad that it listens to. 0 is any.", minimum=0, maximum=MAX_PADS, incanto=Incanto.NO)
    return Record(help, {"keys": keys, "touch": on_screen, "pad": pad})


DIRECTIONS = ("up", "down", "left", "right")
ACTION = Variant(
    "What the player presses.",
    "type",
    {
        "button": _action("On or off.", _keys("What presses it"), "button"),
        "vector2": _action(
            "A direction.", Record("", {name: _keys(f"What pushes it {name}") for name in DIRECTIONS}), "joystick"
        ),
    },
    required=True,
)


class Url(FileField):
    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        note_file_type(value, at, diagnostics)
        return value


ASSET = Record(
    "A file that props refer to as $key.",
    {
        "type": Text("", "What it is.", required=True),
        "url": Url("", "Where it is, from this scene's folder.", required=True),
    },
    open=True,
)
ASSETS = MapOf(ASSET, "Files that the scene uses.")


_AUTOLOADS = Record(
    "What this scene does with its project's autoloads, which are the scenes that are in every level.",
    {
        "mode": Choice(
            "on", ["on", "hideHud", "off"], "Whether they run here. With hideHud they run, and their HUD is hidden."
        ),
        "reset": Flag(False, "Entering this scene starts them afresh, as a new game needs."),
    },
    incanto=Incanto.NO,
)


def _settings(gravity: Vector, environment: Fields) -> Record:
    return Record(
        "A scene.",
        {
            "$schema": Text("", "Where text editors find the JSON Schema.", incanto=Incanto.UNKNOWN),
            "format": FormatVersion(FORMAT, "The format's version.", required=True),
            "type": Choice("scene", ["scene"], "What the file is.", required=True),
            "dimension": Choice("3d", ["2d", "3d"], "Whether the scene is flat."),
            "name": Text("", "The scene's name."),
            "physics": Record("The physics world.", {"gravity": gravity}),
            "environment": Record(
                "What surrounds the scene.", {**environment, "rendering": _unused_field("Browser settings.")}
            ),
            "input": MapOf(ACTION, "The actions that controllers read."),
            "autoloads": _AUTOLOADS,
            "assets": ASSETS,
            "connections": ListOf(CONNECTION, "Signals wired to handlers."),
            "strings": MapOf(MapOf(Text("", ""), ""), "For each language, the texts that the HUD names as @t:key."),
            "multiplayer": _unused_field("Network settings."),
            "root": Field(None, "The top node.", required=True),
        },
    )


SETTINGS = {
    3: _settings(Vector((0.0, -9.81, 0.0), "The pull on rigid bodies.", unit="m/s²", step=0.05), _ENVIRONMENT_3D),
    2: _settings(Vector((0.0, 980.0), "The pull on bodies. +y is down.", unit="px/s²", step=5), _ENVIRONMENT_2D),
}


def dimension_of(data: Json) -> int:
    """Returns 2 or 3. A scene with no `dimension` takes that of its first 2D or 3D node."""
    if data.get("dimension") in ("2d", "3d"):
        return int(data["dimension"][0])
    for node in raw_nodes(data["root"]):
        suffix = str(node.get("type"))[-2:]
        if suffix in ("2D", "3D"):
            return int(suffix[0])
    return 3
