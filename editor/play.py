"""Playing the document as it stands, without touching it."""

import json

from editor.workspace import Workspace
from runtime.game import Game
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, as_json, with_value
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.tree.builder import Builder


class PlaySession:
    """The game is built from a copy of the JSON that export writes. Its nodes have the document's keys."""

    def __init__(self, workspace: Workspace) -> None:
        """Raises SceneError if the scene has errors, and GameError if a node fails to start."""
        document = workspace.document
        document.finish_gesture()
        copy = json.loads(json.dumps(document.file.data))
        twins = zip(raw_nodes(copy["root"]), raw_nodes(document.file.data["root"]), strict=True)
        handles = {id(twin): document.handle_of(raw) for twin, raw in twins}
        self.tree = Builder(SceneFile(copy, document.file.path), workspace.project, lambda raw: handles[id(raw)]).tree
        self.game = Game(self.tree)
        self.physics = self.game.physics

    def close(self) -> None:
        self.game.close()

    def notice(self, node: Node | None) -> str:
        return "The running game. What you change here lasts until Stop." if node else "Stop the game to change these."

    def can_edit(self, node: Node | None, address: Address) -> bool:
        field = node.fields.get(str(address[1])) if node and address[0] == "props" else None
        return field is not None and not field.kept

    def edit(self, node: Node | None, address: Address, label: str) -> "_LiveEdit":
        assert node is not None
        return _LiveEdit(node, str(address[1]), address[2:])


class _LiveEdit:
    def __init__(self, node: Node, prop: str, inside: Address) -> None:
        self._node = node
        self._field = node.fields[prop]
        self._inside = inside
        self._before = node.get(prop)

    def update(self, value: Json) -> None:
        """The game never gets a value that would have kept it from starting."""
        whole, notes = with_value(as_json(self._before), self._inside, value), Notes()
        read = self._field.default if whole is MISSING else self._field.read(whole, (), notes)
        dangles = any(
            it.if_dangling == "error" and not self._node.tree.find(it.text, self._node) for it in notes.references
        )
        if not dangles and not notes.errors:
            for prop in self._node.outdated_by(self._field.name, read):
                self._node.set(prop, self._node.fields[prop].default)
            self._set(read)

    def commit(self) -> None:
        """The game already has the value, and keeps no history."""

    def cancel(self) -> None:
        self._set(self._before)

    def _set(self, value: Json) -> None:
        if self._node in self._node.tree:
            self._node.set(self._field.name, value)
