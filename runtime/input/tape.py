"""Tapes: a run's input, as changes to actions at numbered steps."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runtime.input.actions import InputMap
from runtime.input.events import SetAction
from runtime.scene.containers import ListOf, Record
from runtime.scene.fields import Choice, Field, Flag, Integer, Text, Vector
from runtime.scene.files import read_json
from runtime.scene.notes import Notes
from runtime.scene.problems import Problem, did_you_mean, refuse_errors
from runtime.scene.settings import FormatVersion

_EVENT = Record(
    "",
    {
        "step": Integer(0, "", required=True),
        "action": Text("", "", required=True),
        "value": Field(None, "", required=True),
    },
)
_TAPE = Record(
    "",
    {
        "format": FormatVersion(1, "", required=True),
        "type": Choice("tape", ["tape"], "", required=True),
        "seed": Field(0, ""),
        "events": ListOf(_EVENT, "", required=True),
    },
)


@dataclass
class Tape:
    seed: int = 0
    events: dict[int, list[SetAction]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, actions: InputMap) -> "Tape":
        """Raises SceneError unless every event fits one of `actions`."""
        notes, data = Notes(), read_json(path)[0]
        if not isinstance(data, dict) or data.get("type") != "tape":
            notes.error("not-a-tape", 'This is not a tape: it lacks "type": "tape".')
            data = {}
        values = _TAPE.read(data, (), notes) if data else _TAPE.default
        if type(values["seed"]) is not int:
            notes.error("wrong-type", "'seed' must be a whole number.")
        tape = cls(values["seed"])
        for index, event in enumerate(values["events"]):
            name, at = event["action"], ("events", index, "value")
            if event["step"] < 0:
                notes.error("out-of-range", f"'events[{index}].step' is below 0, where steps start.")
            if name in actions.buttons or name in actions.vectors:
                declared: Field[Any] = Flag(False, "") if name in actions.buttons else Vector((0.0, 0.0), "")
                change = SetAction(name, declared.read(event["value"], at, notes))
                tape.events.setdefault(int(event["step"]), []).append(change)
            else:
                known = [*actions.vectors, *actions.buttons]
                hint = did_you_mean(name, known) or f" It has: {', '.join(known) or 'none'}."
                notes.error("unknown-action", f"'events[{index}]': the scene has no action '{name}'.{hint}")
        refuse_errors(Problem(str(path), fault.severity, "", fault.code, fault.message) for fault in notes.faults)
        return tape
