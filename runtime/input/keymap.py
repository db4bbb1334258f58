"""The player's keymap: the scene's bindings, with the player's changes."""

from collections.abc import Callable, Container

from diorama.runtime.input.bindings import ActionSlot, Bindings, conflicting_slots, effective_bindings
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.key_codes import Chord, parse_chord
from diorama.runtime.scene.json_text import Json

RESERVED_KEYS = frozenset(map(Chord, ("Escape", "Enter", "Tab")))  # they belong to menus


class Keymap:
    """Binds each input to at most one action. The `fixed` bindings are exempt from every rule, and are never saved."""

    def __init__(
        self, defaults: Bindings, reserved: Container[Chord] = RESERVED_KEYS, fixed: Bindings | None = None
    ) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._defaults = defaults
        self._reserved = reserved
        self._fixed = fixed or {}
        self._keys = dict(defaults)
        self._unknown: Json = {}  # bindings of other scenes' actions, which are saved again unchanged

    @classmethod
    def from_scene(cls, declared: Values) -> "Keymap":
        """Returns a scene's default keymap. A reserved key that the scene binds, such as Escape for pause, is fixed."""
        bound = effective_bindings(declared).items()
        defaults = {slot: [it for it in chords if it not in RESERVED_KEYS] for slot, chords in bound}
        return cls(defaults, fixed={slot: [it for it in chords if it in RESERVED_KEYS] for slot, chords in bound})

    @property
    def bindings(self) -> Bindings:
        return {slot: chords + self.fixed_for(slot) for slot, chords in self._keys.items()}

    @property
    def changed_slots(self) -> list[ActionSlot]:
        return [slot for slot, chords in self._keys.items() if chords != self._defaults[slot]]

    def keys_for(self, slot: ActionSlot, on_pad: bool | None = None) -> list[Chord]:
        return [chord for chord in self._keys[slot] if on_pad in (None, chord.is_on_pad)]

    def fixed_for(self, slot: ActionSlot) -> list[Chord]:
        return self._fixed.get(slot, [])

    def bind(self, slot: ActionSlot, chord: Chord) -> list[ActionSlot] | None:
        """Binds a chord in place of the slot's first binding on the same device.

        Returns the slots that it was taken from, or None if it is reserved.
        """
        if chord in self._reserved:
            return None
        conflicts = self._unbind_conflicts(slot, chord)
        first = next(iter(self.keys_for(slot, chord.is_on_pad)), None)
        replaced = [chord if it == first else it for it in self._keys[slot]]
        self._keys[slot] = list(dict.fromkeys([*replaced, chord]))
        self._notify_listeners()
        return conflicts

    def reset(self) -> None:
        self._keys = dict(self._defaults)
        self._notify_listeners()

    def to_json(self) -> Json:
        """Returns only the changed bindings, so that the other actions follow the scene as its author changes it."""
        keys = {str(slot): list(map(str, self._keys[slot])) for slot in self.changed_slots}
        return {"format": 1, "type": "keymap", "keys": self._unknown | keys}

    def load(self, data: Json) -> None:
        """Loads saved bindings, skipping malformed ones.

        An action that was not saved keeps those of its defaults that no saved action uses.
        """
        saved = data.get("keys") if isinstance(data, dict) else None
        self._keys = dict(self._defaults)
        self._unknown = dict(saved) if isinstance(saved, dict) else {}
        for slot in self._defaults:
            texts = self._unknown.pop(str(slot), None)
            if not isinstance(texts, list):
                continue
            chords = [parse_chord(it) if isinstance(it, str) else None for it in texts]
            if None not in chords:
                self._keys[slot] = [it for it in chords if it and it not in self._reserved]
                for chord in self._keys[slot]:
                    self._unbind_conflicts(slot, chord)
        self._notify_listeners()

    def _unbind_conflicts(self, slot: ActionSlot, chord: Chord) -> list[ActionSlot]:
        conflicts = list(conflicting_slots(self._keys, slot, chord))
        for other in conflicts:
            self._keys[other] = [it for it in self._keys[other] if it != chord]
        return conflicts

    def _notify_listeners(self) -> None:
        for listener in self.listeners:
            listener()
