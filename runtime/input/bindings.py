"""The bindings of a scene's actions to keys, buttons and sticks."""

from collections.abc import Iterator
from typing import NamedTuple

from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.key_codes import Chord, parse_chord

_DEFAULT_PAD = {
    ("jump", ""): "Pad0",
    ("sprint", ""): "Pad10",
    ("pause", ""): "Pad9",
    ("move", "up"): "pad:ly-",
    ("move", "down"): "pad:ly+",
    ("move", "left"): "pad:lx-",
    ("move", "right"): "pad:lx+",
}


class ActionSlot(NamedTuple):
    """A button action, or one direction of a vector action. With a `pad`, it responds only to that gamepad."""

    action: str
    direction: str = ""
    pad: int = 0

    def __str__(self) -> str:
        return f"{self.action} {self.direction}" if self.direction else self.action

    def shares_device(self, chord: Chord, other: "ActionSlot") -> bool:
        """Returns whether one press of `chord` would reach both slots, if both were bound to it."""
        return not chord.is_on_pad or self.pad == 0 or other.pad == 0 or self.pad == other.pad


Bindings = dict[ActionSlot, list[Chord]]


def explicit_bindings(declared: Values) -> Bindings:
    """Returns the bindings that a scene's `input` lists."""
    bindings = {}
    for name, action in declared.items():
        lists = {"": action["keys"]} if action.get("type") == "button" else action.get("keys", {})
        for direction, texts in lists.items():
            bindings[ActionSlot(name, direction, int(action["pad"]))] = list(filter(None, map(parse_chord, texts)))
    return bindings


def default_gamepad_bindings(written: Bindings) -> dict[ActionSlot, Chord]:
    """Returns default gamepad bindings for common actions, unless the action has its own or the input is taken."""
    implied = {}
    for slot, chords in written.items():
        chord = Chord(_DEFAULT_PAD.get(slot[:2], ""))
        has_its_own = any(it.is_on_pad and it.is_stick == chord.is_stick for it in chords)
        if chord.code and not has_its_own and not any(conflicting_slots(written, slot, chord)):
            implied[slot] = chord
    return implied


def effective_bindings(declared: Values) -> Bindings:
    bindings = explicit_bindings(declared)
    for slot, chord in default_gamepad_bindings(bindings).items():
        bindings[slot].append(chord)
    return bindings


def conflicting_slots(bindings: Bindings, slot: ActionSlot, chord: Chord) -> Iterator[ActionSlot]:
    """Returns the other slots that a press of `chord` would reach."""
    return (
        other
        for other, chords in bindings.items()
        if other != slot and chord in chords and slot.shares_device(chord, other)
    )
