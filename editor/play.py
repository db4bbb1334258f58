"""Playing the document as it stands, without touching it."""

import json
from collections import deque
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np

from editor.access import value_for
from editor.jumps import feet_of, player_in
from editor.keeping import Keepsakes
from editor.placement import point_in
from editor.placing import wait_for
from editor.workspace import Workspace
from runtime.game import Game
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.node import Node
from runtime.render import sketches
from runtime.scene.addresses import MISSING, Address, as_json, with_value
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.tree.builder import Builder
from runtime.tree.project import Project
from runtime.tree.scene_tree import SceneTree

_MOST_STEPS_TRACED = 60 * 120
_LONGEST_STRIDE_METRES = 2  # a longer one is a respawn


class PlaySession:
    """The game is built from a copy of the JSON that export writes. Its nodes have the document's keys."""

    def __init__(
        self,
        workspace: Workspace,
        keepsakes: Keepsakes | None = None,
        others: Sequence[Workspace] = (),
        start: Array | None = None,
    ) -> None:
        """Unsaved prefabs among `others` count, and the player stands at any `start`.

        Raises SceneError, or GameError if a node fails to start.
        """
        workspace.document.finish_gesture()
        workspace.follow_scripts(afresh=True)
        unsaved = _unsaved_prefabs(workspace, others)
        self.unsaved_prefabs = [path.name for path in unsaved]
        self.tree = _twin_of(workspace, unsaved)
        player = player_in(workspace.tree, workspace.selection.nodes)
        body = player.parent if player and isinstance(player.parent, Body) else None
        self._player = self.tree.nodes.get(body.key) if body else None
        self._feet = feet_of(workspace.physics, body) if body else np.zeros(3)
        if self._player and start is not None:
            self._player.set("position", tuple(point_in(self._player.parent, start - self._feet, self.tree.dimension)))
        self.game = Game(self.tree)
        self.physics = self.game.physics
        self._workspace, self._keepsakes = workspace, keepsakes or Keepsakes(workspace)
        self._steps: deque[Array] = deque(maxlen=_MOST_STEPS_TRACED)
        self.game.after_tick.append(self._trace)

    def close(self) -> None:
        self._keepsakes.note_poses(self.tree)
        segments = sketches.path(np.reshape(self._steps, (-1, 3)))
        lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) / self._workspace.metre
        self._workspace.last_run = segments[(lengths > 1e-3) & (lengths < _LONGEST_STRIDE_METRES)]
        self.game.close()

    def notice(self, node: Node | None) -> str:
        return (
            "The running game. What you change here lasts until Stop, unless you keep it."
            if node
            else "Stop the game to change these."
        )

    def can_edit(self, node: Node | None, address: Address) -> bool:
        field = node.fields.get(str(address[1])) if node and address[0] == "props" else None
        return field is not None and not field.kept

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> "_LiveEdit":
        return _LiveEdit(nodes, address, self._keepsakes)

    def _trace(self) -> None:
        if self._player and self._player in self.tree:
            self._steps.append(self.tree.poses.rigid[self._player.slot, :3] + self._feet)


def _unsaved_prefabs(workspace: Workspace, others: Sequence[Workspace]) -> dict[Path, SceneFile]:
    files = (it.document.file for it in others if it is not workspace and it.document.path and it.document.is_modified)
    return {path: it for it in files if (path := it.path.resolve()) in workspace.project.files}


def _twin_of(workspace: Workspace, unsaved: dict[Path, SceneFile]) -> SceneTree:
    def read(path: Path) -> SceneFile:
        return SceneFile(deepcopy(unsaved[path].data), path) if path in unsaved else SceneFile.read(path)

    document, project = workspace.document, workspace.project
    project = Project(read, project.assets, project.script_folder) if unsaved else project
    copy = json.loads(json.dumps(document.file.data))
    twins = zip(raw_nodes(copy["root"]), raw_nodes(document.file.data["root"]), strict=True)
    handles = {id(twin): document.handle_of(raw) for twin, raw in twins}
    tree = Builder(SceneFile(copy, document.file.path), project, lambda raw: handles[id(raw)]).tree
    for model in tree.of_type(ModelInstance3D):  # a collider may need it before the first step
        wait_for(workspace, model)
    return tree


class _LiveEdit:
    def __init__(self, nodes: Sequence[Node], address: Address, keepsakes: Keepsakes) -> None:
        self._keepsakes = keepsakes
        self._taken: dict[Node, Json] = {}
        self._address = address
        self._prop = str(address[1])
        self._before = {node: node.get(self._prop) for node in nodes}

    def update(self, value: Json) -> None:
        """The game never gets a value that would have kept it from starting."""
        for node, before in self._before.items():
            field, notes, given = node.fields[self._prop], Notes(), value(node) if callable(value) else value
            whole = with_value(as_json(before), self._address[2:], value_for(node.tree, node, self._address, given))
            read = field.default if whole is MISSING else field.read(whole, (), notes)
            dangles = any(it.if_dangling == "error" and not node.tree.find(it.text, node) for it in notes.references)
            if not dangles and not notes.errors:
                for prop in node.outdated_by(self._prop, read):
                    node.set(prop, node.fields[prop].default)
                self._set(node, read)
                self._taken[node] = given

    def commit(self) -> None:
        """The game already has the value, and keeps no history."""
        for node, value in self._taken.items():
            self._keepsakes.note(node.key, self._address, value)

    def cancel(self) -> None:
        for node, before in self._before.items():
            self._set(node, before)

    def _set(self, node: Node, value: Json) -> None:
        if node in node.tree:
            node.set(self._prop, value)
