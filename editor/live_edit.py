"""A change to one value of the running game. It goes on the tape, and is noted for Keep."""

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
    """As an Edit names the prop that an address leads into. It is empty for anything else."""
    match address:
        case ("props", str(name), *_):
            return name
        case ("script", "props", str(name), *_):
            return SCRIPT_PREFIX + name
    return ""


class LiveEdit:
    def __init__(self, game: Game, nodes: Sequence[Node], address: Address, keepsakes: Keepsakes) -> None:
        self._game = game
        self._keepsakes = keepsakes
        self._address = address
        self._prop = prop_at(address)
        self._depth = address.index("props") + 2
        self._before = {node: as_json(in_effect(node.tree, node, address[: self._depth])) for node in nodes}
        self._taken: dict[Node, Json] = {}

    def update(self, value: Json) -> None:
        """A value that the game refuses is passed over."""
        for node, before in self._before.items():
            given = value(node) if callable(value) else value
            whole = with_value(before, self._address[self._depth :], value_for(node.tree, node, self._address, given))
            with suppress(GameError):
                for prop in node.outdated_by(self._prop, whole):
                    self._set(node, prop, MISSING)
                self._set(node, self._prop, whole)
                self._taken[node] = given

    def commit(self) -> None:
        """The game already has the value, and keeps no history."""
        for node, value in self._taken.items():
            self._keepsakes.note(node.key, self._address, value)

    def cancel(self) -> None:
        for node in self._taken:
            with suppress(GameError):
                self._set(node, self._prop, self._before[node])

    def _set(self, node: Node, prop: str, value: Json) -> None:
        if node in self._game.tree:
            self._game.edit(Edit(node.path, prop, None if value is MISSING else as_json(value)))
