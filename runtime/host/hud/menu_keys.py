"""The keys, buttons and sticks that work a HUD's menus and dialogues."""

from runtime.game import Game
from runtime.input.bindings import Slot
from runtime.input.events import Call, InputEvent, Press, Tilt
from runtime.nodes.hud.layer import HudLayer
from runtime.scene.key_codes import Chord

_WAYS = {
    code: way
    for way, codes in {
        "up": "ArrowUp KeyW Pad12",
        "down": "ArrowDown KeyS Tab Pad13",
        "left": "ArrowLeft KeyA Pad14",
        "right": "ArrowRight KeyD Pad15",
        "accept": "Enter NumpadEnter Space Pad0",
        "back": "Escape Backspace Pad1",
    }.items()
    for code in codes.split()
}
_PUSHED, _RETURNED = 0.6, 0.3
_TALKING = Slot("interact")  # what starts a dialogue moves it on too


class MenuKeys:
    def __init__(self) -> None:
        self._pushed: set[int] = set()  # the pads whose left stick has yet to come back

    def translated(self, event: InputEvent, game: Game) -> list[InputEvent]:
        """A press that a menu uses never reaches the game's actions."""
        way = self._way_of(event)
        if not isinstance(event, Press | Tilt) or not (layer := HudLayer.listening(game.tree)):
            return [event]
        if isinstance(event, Press) and event.down:
            bindings, chord = game.input.devices.bindings, Chord(event.code)
            if chord in bindings.get(Slot(layer.closing_action), ()):
                return [event]
            way = "accept" if layer.dialogue and chord in bindings.get(_TALKING, ()) else way
        if way not in layer.ways:
            return [event]
        return [*[event] * isinstance(event, Tilt), Call(layer.path, "navigate", (way,))]

    def _way_of(self, event: InputEvent) -> str:
        if isinstance(event, Press) and event.down:
            return _WAYS.get(event.code, "")
        if isinstance(event, Tilt) and event.stick == 0:
            (x, y), reach = event.value, max(map(abs, event.value))
            if reach < _RETURNED:
                self._pushed.discard(event.pad)
            elif reach > _PUSHED and event.pad not in self._pushed:
                self._pushed.add(event.pad)
                return ("left", "right")[x > 0] if abs(x) > abs(y) else ("up", "down")[y > 0]
        return ""
