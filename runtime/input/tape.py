"""Tapes, which record everything that affects a run as events at numbered steps."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from diorama.runtime.input.events import (
    CENTRED,
    ActionEvent,
    CallHandlerEvent,
    FlushEvent,
    LookEvent,
    PointerButtonEvent,
    PointerMoveEvent,
    SetPropEvent,
    StickEvent,
    TapeEvent,
    TouchDragEvent,
    WheelEvent,
)
from diorama.runtime.input.input_map import known_actions_hint
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector, is_number
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.files import read_json, write_atomically
from diorama.runtime.scene.json_address import Address, as_json, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import Problem, raise_on_errors
from diorama.runtime.scene.scene_settings import FormatVersion

SUFFIX = ".tape.json"
EXPLORED_SCENE = "exploredScene"  # the key that marks a tape as one that `diorama explore` wrote


class _PointerPosition(Vector):
    def accepts(self, value: Json) -> bool:
        return value == [] or super().accepts(value)


class _ButtonAmount(Field[float]):
    expected = "true or false, or a number from 0 to 1"

    def accepts(self, value: Json) -> bool:
        return isinstance(value, bool) or (is_number(value) and 0 <= value <= 1)


class _StrictInteger(Field[int]):
    expected = "a whole number"

    def accepts(self, value: Json) -> bool:
        return type(value) is int


_NAME = Text("", "", required=True)
_ANY = Field[Any](None, "", required=True)
_WHOLE = _StrictInteger(0, "", required=True)
_PAIR = Vector(CENTRED, "", required=True)
_VALUES: dict[str, Field[Any]] = {"button": _ButtonAmount(False, ""), "vector2": _PAIR}
# The JSON keys of each event type, in the order of its fields. The first key identifies the type.
_KEYS: dict[type[TapeEvent], dict[str, Field[Any]]] = {
    ActionEvent: {"action": _NAME, "value": _ANY},
    StickEvent: {"stick": _WHOLE, "value": _PAIR, "pad": _StrictInteger(1, "")},
    LookEvent: {"look": _PAIR},
    PointerMoveEvent: {
        "pointer": _PointerPosition(CENTRED, ""),
        "view": Vector((1.0, 1.0), "", positive=True, required=True),
    },
    PointerButtonEvent: {"button": _WHOLE, "value": Flag(False, "", required=True)},
    WheelEvent: {"wheel": Number(0.0, "")},
    TouchDragEvent: {"drag": _NAME, "value": _PAIR, "cancels": Flag(False, "")},
    FlushEvent: {"flush": Flag(True, "")},
    SetPropEvent: {"edit": _NAME, "prop": _NAME, "value": _ANY},
    CallHandlerEvent: {"call": _NAME, "handler": _NAME, "args": ListOf(_ANY, "")},
}
_KINDS = {next(iter(keys)): (kind, Record("", keys, open=True)) for kind, keys in _KEYS.items()}
_TAPE = Record(
    "",
    {
        "format": FormatVersion(1, "", required=True),
        "type": Choice("tape", ["tape"], "", required=True),
        "seed": _StrictInteger(0, ""),
        "steps": Integer(0, "", minimum=0),
        "leavesSceneAt": Integer(0, "", minimum=0),
        EXPLORED_SCENE: Text("", ""),
        "stored": MapOf(_ANY, ""),
        "setup": ListOf(Record("", _KEYS[SetPropEvent]), ""),
        "events": ListOf(Record("", {"step": _WHOLE}, open=True), "", required=True),
    },
)


@dataclass
class Tape:
    seed: int = 0
    steps: int = 0
    events: dict[int, list[TapeEvent]] = field(default_factory=dict)
    setup: Sequence[SetPropEvent] = ()  # edits that are applied before any node is ready
    stored: Mapping[str, Json] = field(default_factory=dict)  # the player's saves and settings as the run began
    leaves_scene_at: int = 0  # the first step in another scene, which has its own actions

    @classmethod
    def with_random_seed(cls, stored: Mapping[str, Json], setup: Sequence[SetPropEvent] = ()) -> "Tape":
        """Returns an empty tape with a new random seed."""
        return cls(seed=random.randrange(2**31), setup=setup, stored=stored)

    def up_to(self, step: int) -> "Tape":
        events = {at: changes for at, changes in self.events.items() if at < step}
        leaves_at = self.leaves_scene_at if self.leaves_scene_at <= step else 0
        return replace(self, steps=step, events=events, leaves_scene_at=leaves_at)

    def write(self, path: Path, explored_scene: str = "") -> None:
        """Writes the tape with one event on each line, and numbers at full precision. Raises SceneError."""
        extras = {
            EXPLORED_SCENE: explored_scene,
            "leavesSceneAt": self.leaves_scene_at,
            "stored": self.stored,
            "setup": list(map(_event_to_json, self.setup)),
        }
        header = {"format": 1, "type": "tape", "seed": self.seed, "steps": self.steps}
        lines = [
            f"  {json.dumps(key)}: {json.dumps(it)}," for key, it in (header | extras).items() if it or key in header
        ]
        events = [
            {"step": step} | _event_to_json(change) for step, changes in self.events.items() for change in changes
        ]
        listed = ",\n".join(f"    {json.dumps(event)}" for event in events)
        write_atomically(path, "\n".join(["{", *lines, '  "events": [', listed, "  ]", "}", ""]).encode())

    @classmethod
    def read(cls, path: Path, declared: Mapping[str, Json]) -> "Tape":
        """Reads a tape. Raises SceneError unless each event is valid, and fits the scene's `declared` actions."""
        diagnostics = Diagnostics()
        data = read_json(path)[0]
        if not isinstance(data, dict) or data.get("type") != "tape":
            diagnostics.error("not-a-tape", 'This is not a tape: it lacks "type": "tape".')
            data = {}
        values = _TAPE.read(data, (), diagnostics) if data else _TAPE.default
        setup = tuple(SetPropEvent(*it.values()) for it in values["setup"])
        tape = cls(values["seed"], int(values["steps"]), {}, setup, values["stored"], int(values["leavesSceneAt"]))
        events = [] if diagnostics.errors else data["events"]
        for index, event in enumerate(events):
            step = event["step"]
            actions = None if 0 < tape.leaves_scene_at <= step else declared
            if step < 0:
                diagnostics.error("out-of-range", f"'events[{index}].step' is below 0, where steps start.")
            elif change := _read_event(event, ("events", index), actions, diagnostics):
                tape.events.setdefault(step, []).append(change)
                tape.steps = max(tape.steps, step + 1)
        raise_on_errors(
            Problem(str(path), diagnostic.severity, "", diagnostic.code, diagnostic.message)
            for diagnostic in diagnostics.entries
        )
        return tape


def _event_to_json(change: TapeEvent) -> dict[str, Json]:
    return dict(zip(_KEYS[type(change)], as_json(change), strict=True))


def _read_event(
    event: Json, at: Address, declared: Mapping[str, Json] | None, diagnostics: Diagnostics
) -> TapeEvent | None:
    key = next((key for key in _KINDS if key in event), None)
    if key is None:
        diagnostics.error("missing-key", f"'{format_address(at)}' needs one of: {', '.join(_KINDS)}.")
        return None
    kind, record = _KINDS[key]
    change = kind(*record.read(event, at, diagnostics).values())
    if not isinstance(change, ActionEvent):
        return change
    if declared is None:
        wanted = _VALUES["vector2" if isinstance(change.value, list) else "button"]
    elif action := declared.get(change.action):
        wanted = _VALUES[action["type"]]
    else:
        hint = known_actions_hint(change.action, declared)
        diagnostics.error("unknown-action", f"'{format_address(at)}': the scene has no action '{change.action}'.{hint}")
        return None
    return change._replace(value=wanted.read(change.value, (*at, "value"), diagnostics))
