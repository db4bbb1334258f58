"""An inspector edit of one value in the running game. It is recorded on the tape, and for Keep."""

from collections.abc import Sequence
from contextlib import suppress

from editor.access import value_for
from editor.keeping import Keepsakes
from editor.values import in_effect
from runtime.game import Game
from runtime.input.events import Edit
from runtime.nodes.failure import GameError
from runtime.nodes.node import SCRIPT_PREFIX, Node
from runtime.scene.addresses import MISSING, Address, as_json, with_value
from runtime.scene.jsontext import Json


def prop_at(address: Address) -> str:
    """Returns the name that the game's edit events use for the prop at an address, or "" if it is not in a prop."""
    match address:
        case ("props", str(name), *_):
            return name
        case ("script", "props", str(name), *_):
            return SCRIPT_PREFIX + name
    return ""


class LiveEdit:
    def __init__(self, game: Game, nodes: Sequence[Node], address: Address, play_changes: Keepsakes) -> None:
        self._game = game
        self._keepsakes = play_changes
        self._address = address
        self._prop = prop_at(address)
        self._depth = address.index("props") + 2
        self._before = {node: as_json(in_effect(node.tree, node, address[: self._depth])) for node in nodes}
        self._taken: dict[Node, Json] = {}

    def update(self, value: Json) -> None:
        """Sets the value in the game. A value that the game rejects is ignored."""
        for node, before in self._before.items():
            given = value(node) if callable(value) else value
            whole = with_value(before, self._address[self._depth :], value_for(node.tree, node, self._address, given))
            with suppress(GameError):
                for prop in node.outdated_by(self._prop, whole):
                    self._set(node, prop, MISSING)
                self._set(node, self._prop, whole)
                self._taken[node] = given

    def commit(self) -> None:
        """Records the value for Keep. The game already has it, and has no undo history."""
        for node, value in self._taken.items():
            self._keepsakes.note(node.key, self._address, value)

    def cancel(self) -> None:
        for node in self._taken:
            with suppress(GameError):
                self._set(node, self._prop, self._before[node])

    def _set(self, node: Node, prop: str, value: Json) -> None:
        if node in self._game.tree:
            self._game.edit(Edit(node.path, prop, None if value is MISSING else as_json(value)))
