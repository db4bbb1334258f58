"""An inspector edit of one value in the running game. It is recorded on the tape, and for Keep."""

from collections.abc import Sequence
from contextlib import suppress

from diorama.editor.document.property_layers import cleared_value, effective_value, inherited_value
from diorama.editor.document.scene_access import resolve_value
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.runtime.game import Game
from diorama.runtime.input.events import SetPropEvent
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node
from diorama.runtime.scene.json_address import MISSING, Address, as_json, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.scene_tree import tree_of


def prop_at(address: Address) -> str:
    """Returns the name that the game's edit events use for the prop at an address, or "" if it is not in a prop."""
    match address:
        case ("props", str(name), *_):
            return name
        case ("script", "props", str(name), *_):
            return SCRIPT_PREFIX + name
    return ""


class LiveEdit:
    def __init__(self, game: Game, nodes: Sequence[Node], address: Address, play_changes: PlayModeChanges) -> None:
        self._game = game
        self._play_changes = play_changes
        self._address = address
        self._prop = prop_at(address)
        self._depth = address.index("props") + 2
        self._before = {node: as_json(effective_value(tree_of(node), node, address[: self._depth])) for node in nodes}
        self._applied: dict[Node, Json] = {}
        self._cleared: dict[Node, tuple[str, ...]] = {}  # the other props that this one has reset

    def update(self, value: Json) -> None:
        """Sets the value in the game. A value that the game rejects is ignored."""
        inside = self._address[self._depth :]
        for node, before in self._before.items():
            given = value(node) if callable(value) else value
            if given is MISSING and isinstance(self._address[-1], str):
                given = inherited_value(node, self._address)  # a reset goes back to the prefab's value, if it has one
            resolved = resolve_value(tree_of(node), node, self._address, given)
            whole = with_value(before, inside, resolved)
            with suppress(GameError):
                for prop in self._cleared.setdefault(node, node.props_reset_by(self._prop, whole)):
                    self._set(node, prop, MISSING)
                self._set(node, self._prop, whole)
                # The game may change a position's other components, which are not to be kept.
                self._applied[node] = resolved if inside else given

    def commit(self) -> None:
        """Records the value for Keep. The game already has it, and has no undo history."""
        for node, value in self._applied.items():
            for prop in self._cleared[node]:
                self._play_changes.record(node.key, ("props", prop), cleared_value(node, prop))
            self._play_changes.record(node.key, self._address, value, self._before[node])

    def cancel(self) -> None:
        for node in self._applied:
            with suppress(GameError):
                self._set(node, self._prop, self._before[node])

    def _set(self, node: Node, prop: str, value: Json) -> None:
        if node in self._game.tree:
            self._game.edit(SetPropEvent(node.path, prop, None if value is MISSING else as_json(value)))
