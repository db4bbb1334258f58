"""Which inputs each action is on."""

from collections.abc import Iterator
from typing import NamedTuple

from runtime.scene.containers import Values
from runtime.scene.key_codes import Chord, parse_chord

_DEFAULT_PAD = {
    ("jump", ""): "Pad0",
    ("sprint", ""): "Pad10",
    ("pause", ""): "Pad9",
    ("move", "up"): "pad:ly-",
    ("move", "down"): "pad:ly+",
    ("move", "left"): "pad:lx-",
    ("move", "right"): "pad:lx+",
}


class Slot(NamedTuple):
    """A button, or one direction of a vector. With a `pad`, it hears that pad and no other."""

    action: str
    direction: str = ""
    pad: int = 0

    def __str__(self) -> str:
        return f"{self.action} {self.direction}" if self.direction else self.action

    def shares(self, chord: Chord, other: "Slot") -> bool:
        """Whether one press would reach both, were both bound to it."""
        return not chord.is_on_pad or not (self.pad and other.pad) or self.pad == other.pad


Bindings = dict[Slot, list[Chord]]


def written_bindings(declared: Values) -> Bindings:
    """From a scene's `input`."""
    bindings = {}
    for name, action in declared.items():
        lists = {"": action["keys"]} if action.get("type") == "button" else action.get("keys", {})
        for direction, texts in lists.items():
            bindings[Slot(name, direction, int(action["pad"]))] = list(filter(None, map(parse_chord, texts)))
    return bindings


def implied_bindings(written: Bindings) -> dict[Slot, Chord]:
    """What the usual actions get on a pad, unless they have their own, or another action has taken it."""
    implied = {}
    for slot, chords in written.items():
        chord = Chord(_DEFAULT_PAD.get(slot[:2], ""))
        has_its_own = any(it.is_on_pad and it.is_stick == chord.is_stick for it in chords)
        if chord.code and not has_its_own and not any(rivals(written, slot, chord)):
            implied[slot] = chord
    return implied


def bindings_of(declared: Values) -> Bindings:
    bindings = written_bindings(declared)
    for slot, chord in implied_bindings(bindings).items():
        bindings[slot].append(chord)
    return bindings


def rivals(bindings: Bindings, slot: Slot, chord: Chord) -> Iterator[Slot]:
    """The other slots that this press reaches."""
    return (
        other for other, chords in bindings.items() if other != slot and chord in chords and slot.shares(chord, other)
    )
