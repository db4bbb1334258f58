"""Navigation of a HUD's menus and dialogues with keys, gamepad buttons and sticks."""

from runtime.game import Game
from runtime.input.bindings import Slot
from runtime.input.events import Call, InputEvent, Press, Tilt
from runtime.nodes.hud.layer import HudLayer
from runtime.scene.key_codes import Chord

_WAYS = {
    code: command
    for command, codes in {
        "up": "ArrowUp KeyW Pad12",
        "down": "ArrowDown KeyS Tab Pad13",
        "left": "ArrowLeft KeyA Pad14",
        "right": "ArrowRight KeyD Pad15",
        "accept": "Enter NumpadEnter Space Pad0",
        "back": "Escape Backspace Pad1",
    }.items()
    for code in codes.split()
}
_PUSHED = 0.6
_RETURNED = 0.3
_TALKING = Slot("interact")  # the action that starts a dialogue also advances it


class MenuKeys:
    def __init__(self) -> None:
        self._pushed: set[int] = set()  # the gamepads whose left stick has not yet returned to the centre

    def translated(self, event: InputEvent, game: Game) -> list[InputEvent]:
        """Returns the events to send to the game. A press that a menu consumes never reaches the game's actions."""
        command = self._way_of(event)
        if not isinstance(event, Press | Tilt):
            return [event]
        layer = HudLayer.listening(game.tree)
        if not layer:
            return [event]
        if isinstance(event, Press) and event.down:
            bindings = game.input.devices.bindings
            chord = Chord(event.code)
            if chord in bindings.get(Slot(layer.closing_action), ()):
                return [event]
            if layer.dialogue and chord in bindings.get(_TALKING, ()):
                command = "accept"
        if command not in layer.ways:
            return [event]
        navigate = Call(layer.path, "navigate", (command,))
        return [event, navigate] if isinstance(event, Tilt) else [navigate]

    def _way_of(self, event: InputEvent) -> str:
        if isinstance(event, Press) and event.down:
            return _WAYS.get(event.code, "")
        if isinstance(event, Tilt) and event.stick == 0:
            x, y = event.value
            deflection = max(abs(x), abs(y))
            if deflection < _RETURNED:
                self._pushed.discard(event.pad)
            elif deflection > _PUSHED and event.pad not in self._pushed:
                self._pushed.add(event.pad)
                if abs(x) > abs(y):
                    return "right" if x > 0 else "left"
                return "down" if y > 0 else "up"
        return ""
