"""Navigation of a HUD's menus and dialogues with keys, gamepad buttons and sticks."""

from diorama.runtime.game import Game
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.input.events import ButtonEvent, CallHandlerEvent, InputEvent, StickEvent
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.scene.fields.key_codes import Chord

_MENU_COMMANDS = {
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
_STICK_PUSH_THRESHOLD = 0.6
_STICK_RELEASE_THRESHOLD = 0.3
_INTERACT_SLOT = ActionSlot("interact")  # the action that starts a dialogue also advances it


class MenuNavigation:
    def __init__(self) -> None:
        self._pushed_pads: set[int] = set()  # the gamepads whose left stick has not yet returned to the centre

    def translate(self, event: InputEvent, game: Game) -> list[InputEvent]:
        """Returns the events to send to the game. A press that a menu consumes never reaches the game's actions."""
        command = self._menu_command(event)
        if not isinstance(event, ButtonEvent | StickEvent):
            return [event]
        layer = HudLayer.input_target(game.tree)
        if not layer:
            return [event]
        if isinstance(event, ButtonEvent) and event.down:
            bindings = game.input.devices.bindings
            chord = Chord(event.code)
            if chord in bindings.get(ActionSlot(layer.closing_action), ()):
                return [event]
            if layer.dialogue and chord in bindings.get(_INTERACT_SLOT, ()):
                command = "accept"
        if command not in layer.accepted_actions:
            return [event]
        navigate = CallHandlerEvent(layer.path, "navigate", (command,))
        return [event, navigate] if isinstance(event, StickEvent) else [navigate]

    def _menu_command(self, event: InputEvent) -> str:
        if isinstance(event, ButtonEvent) and event.down:
            return _MENU_COMMANDS.get(event.code, "")
        if isinstance(event, StickEvent) and event.stick == 0:
            x, y = event.value
            deflection = max(abs(x), abs(y))
            if deflection < _STICK_RELEASE_THRESHOLD:
                self._pushed_pads.discard(event.pad)
            elif deflection > _STICK_PUSH_THRESHOLD and event.pad not in self._pushed_pads:
                self._pushed_pads.add(event.pad)
                if abs(x) > abs(y):
                    return "right" if x > 0 else "left"
                return "down" if y > 0 else "up"
        return ""
