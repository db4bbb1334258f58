"""Playing the document as it stands, without touching it."""

import json
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from editor.access import value_for
from editor.placing import wait_for
from editor.workspace import Workspace
from runtime.game import Game
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, as_json, with_value
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.tree.builder import Builder
from runtime.tree.project import Project


class PlaySession:
    """The game is built from a copy of the JSON that export writes. Its nodes have the document's keys."""

    def __init__(self, workspace: Workspace, others: Sequence[Workspace] = ()) -> None:
        """Unsaved prefabs among `others` count. Raises SceneError, or GameError if a node fails to start."""
        document = workspace.document
        document.finish_gesture()
        files = (
            it.document.file for it in others if it is not workspace and it.document.path and it.document.is_modified
        )
        unsaved = {path: it for it in files if (path := it.path.resolve()) in workspace.project.files}
        self.unsaved_prefabs = [path.name for path in unsaved]

        def read(path: Path) -> SceneFile:
            return SceneFile(deepcopy(unsaved[path].data), path) if path in unsaved else SceneFile.read(path)

        project = Project(read, workspace.project.assets) if unsaved else workspace.project
        copy = json.loads(json.dumps(document.file.data))
        twins = zip(raw_nodes(copy["root"]), raw_nodes(document.file.data["root"]), strict=True)
        handles = {id(twin): document.handle_of(raw) for twin, raw in twins}
        self.tree = Builder(SceneFile(copy, document.file.path), project, lambda raw: handles[id(raw)]).tree
        for model in self.tree.of_type(ModelInstance3D):  # a collider may need it before the first step
            wait_for(workspace, model)
        self.game = Game(self.tree)
        self.physics = self.game.physics

    def close(self) -> None:
        self.game.close()

    def notice(self, node: Node | None) -> str:
        return "The running game. What you change here lasts until Stop." if node else "Stop the game to change these."

    def can_edit(self, node: Node | None, address: Address) -> bool:
        field = node.fields.get(str(address[1])) if node and address[0] == "props" else None
        return field is not None and not field.kept

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> "_LiveEdit":
        return _LiveEdit(nodes, address)


class _LiveEdit:
    def __init__(self, nodes: Sequence[Node], address: Address) -> None:
        self._address = address
        self._prop = str(address[1])
        self._before = {node: node.get(self._prop) for node in nodes}

    def update(self, value: Json) -> None:
        """The game never gets a value that would have kept it from starting."""
        for node, before in self._before.items():
            field, notes = node.fields[self._prop], Notes()
            whole = with_value(as_json(before), self._address[2:], value_for(node, self._address, value))
            read = field.default if whole is MISSING else field.read(whole, (), notes)
            dangles = any(it.if_dangling == "error" and not node.tree.find(it.text, node) for it in notes.references)
            if not dangles and not notes.errors:
                for prop in node.outdated_by(self._prop, read):
                    node.set(prop, node.fields[prop].default)
                self._set(node, read)

    def commit(self) -> None:
        """The game already has the value, and keeps no history."""

    def cancel(self) -> None:
        for node, before in self._before.items():
            self._set(node, before)

    def _set(self, node: Node, value: Json) -> None:
        if node in node.tree:
            node.set(self._prop, value)
