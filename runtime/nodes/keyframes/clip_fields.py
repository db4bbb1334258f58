"""The declaration of an AnimationPlayer's `clips`: what a file may hold, before any target is looked up."""

from typing import Any

from diorama.runtime.geometry.easing import EASING_CURVES
from diorama.runtime.scene.diagnostics import Diagnostics, ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, Record, Values
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, Number, is_number
from diorama.runtime.scene.fields.references import AnyJson, ReferenceField
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json

HOLD = "hold"  # the easing that keeps a key's value until the next key
EASINGS = ("linear", *(name for name in EASING_CURVES if name != "linear"), HOLD)
LOOP_MODES = ("none", "loop", "pingPong")
MIN_LENGTH = 0.01
MAX_LENGTH = 3600.0


class PlayerClipName(Text):
    """The name of one of an AnimationPlayer's clips, as a prop or as a handler's parameter."""


class KeyValue(Field[Any]):
    """A key's value. Whether it suits the track's property is checked once the target is known."""

    expected = "a number, a list of numbers, a colour, true or false"

    def accepts(self, value: Json) -> bool:
        parts = value if isinstance(value, list | tuple) else [value]
        return isinstance(value, bool | str) or all(is_number(it) and abs(it) <= MAX_NUMBER for it in parts)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Any:
        return tuple(value) if isinstance(value, list) else value

    def coerce(self, value: Any, at: Address) -> Any:
        return None if value is None else super().coerce(value, at)

    def constraints(self) -> dict[str, Json]:
        return {"type": ["number", "boolean", "string", "array"], "items": {"type": "number"}}


class TrackRecord(Record):
    """A track, whose keys need a handler if it is a call track, and a value if it is not."""

    def coerce(self, value: Any, at: Address) -> Values:
        values = super().coerce(value, at)
        if message := self.fault(values, at):
            raise ValueError(message)
        return values

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        known = len(diagnostics.entries)
        values = super().convert(value, at, diagnostics)
        if len(diagnostics.entries) == known and (message := self.fault(values, at)):  # or it would be said twice
            diagnostics.error("missing-key", message, at)
        return values

    def fault(self, track: Values, at: Address) -> str:
        if not track["call"] and not track["property"]:
            return f"'{format_address(at)}' needs a 'property', or else 'call'."
        needed = "handler" if track["call"] else "value"
        for index, key in enumerate(track["keys"]):
            if key[needed] is None or key[needed] == "":
                return f"'{format_address((*at, 'keys', index))}' needs '{needed}'."
        return ""


KEY = Record(
    "A value that the property has at one time, or a handler that is called then.",
    {
        "time": Number(0.0, "When it is reached.", unit="s", minimum=0, maximum=MAX_LENGTH, required=True),
        "value": KeyValue(None, "In a property track, the property's value."),
        "easing": Choice("linear", EASINGS, "How the value goes from this key to the next."),
        "handler": Text("", "In a call track, the target's handler that is called."),
        "args": ListOf(AnyJson(None, ""), "The handler's arguments."),
    },
)

TRACK = TrackRecord(
    "The keys of one property, or the calls to one node.",
    {
        "target": ReferenceField(ReferenceKind.NODE, "", "The node, by its path from the player.", required=True),
        "property": Text("", "What it drives, such as position, material.color, or script.speed of the behaviour."),
        "offset": Flag(False, "Its values are changes to the node's own value, so the clip works anywhere."),
        "call": Flag(False, "Its keys call handlers, and it has no property."),
        "keys": ListOf(KEY, "Its keys, in any order."),
    },
)

CLIP = Record(
    "One animation.",
    {
        "length": Number(1.0, "How long it lasts.", unit="s", minimum=MIN_LENGTH, maximum=MAX_LENGTH, positive=True),
        "loop": Choice("none", LOOP_MODES, "At its end it stops, starts again, or turns round."),
        "tracks": ListOf(TRACK, "What it animates."),
    },
)
