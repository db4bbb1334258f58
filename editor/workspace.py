"""A document with everything that follows it: the preview, its physics world, the selection and the camera."""

import json
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

import resources
from editor.changes import SCENE, Change, Insert, Move, Put, Remove
from editor.document import Document
from editor.selection import Selection
from editor.transaction import Transaction
from editor.values import write, written
from runtime.geometry.rotations import Array
from runtime.nodes.controller import CharacterController
from runtime.nodes.node import Node, NodeKey
from runtime.nodes.spatial import Node2D, Node3D, Spatial
from runtime.physics.world import PhysicsWorld
from runtime.render.frame import Stage
from runtime.render.free_camera import free_camera
from runtime.scene.addresses import MISSING, Address, as_json, value_at
from runtime.scene.jsontext import Json
from runtime.scene.problems import refuse_errors
from runtime.scene.scene_file import SUFFIX, SceneFile
from runtime.tree.builder import Builder, inherited_children
from runtime.tree.project import Project
from runtime.tree.scene_tree import SceneTree
from runtime.tree.validation import validate

_WIDEST_OPENING_METRES = 80
_AROUND_THE_PLAYER_METRES = 12


class Workspace(QObject):
    edited = Signal()

    def __init__(self, file: SceneFile, is_on_disk: bool) -> None:
        """Raises SceneError for a scene past the size limits."""
        super().__init__()
        self.document = Document(file, is_on_disk)
        self.project = Project()
        self._builder = Builder(file, self.project, self.document.handle_of)
        self.tree = self._builder.tree
        self.physics = PhysicsWorld(self.tree, simulate=False)
        self.stage = Stage(self.physics, editing=True)
        self.selection = Selection(self.tree)
        self.camera = free_camera(self.tree.dimension)
        self.document.listeners.append(self._follow)

    @classmethod
    def open(cls, path: Path) -> "Workspace":
        return cls(SceneFile.read(path.absolute()), is_on_disk=True)

    @classmethod
    def new(cls, dimension: int) -> "Workspace":
        return cls.from_resource(f"presets/new_{dimension}d{SUFFIX}", f"untitled{SUFFIX}")

    @classmethod
    def from_resource(cls, resource: str, name: str) -> "Workspace":
        """An unsaved copy."""
        return cls(SceneFile(json.loads(resources.text(resource)), Path(name)), is_on_disk=False)

    @property
    def metre(self) -> float:
        return (Node3D if self.tree.dimension == 3 else Node2D).metre

    def close(self) -> None:
        self.document.cancel_gesture()
        self.physics.close()

    def opening_boxes(self) -> Array:
        """What to frame at first: the whole scene, or where the player starts if the whole would show as specks."""
        boxes = self.stage.boxes()
        player = next((it.parent for it in self.tree.of_type(CharacterController)), None)
        if not isinstance(player, Spatial) or np.ptp(boxes, axis=(0, 1)).max() < _WIDEST_OPENING_METRES * player.metre:
            return boxes
        start, reach = player.world_matrix[:3, 3], _AROUND_THE_PLAYER_METRES * player.metre
        return np.clip(boxes, start - reach, start + reach)

    def export(self, path: Path) -> None:
        """Raises SceneError."""
        self.document.finish_gesture()
        refuse_errors(finding.problem for finding in validate(self.tree))
        if self.document.path and self.document.path.resolve() == path.resolve():
            self.document.save(self.document.path)  # so that the document knows what its file holds
        else:
            self.document.file.write(path)

    def notice(self, node: Node | None) -> str:
        if node and node.key.inner:
            return f"Part of {node.sources[0].scope.file.path.name}. Open that scene to change it."
        if node and len(node.sources) > 1:
            return f"An instance of {node.sources[1].scope.file.path.name}. Changes override its props."
        return (
            "A template: it is only there to be cloned, and takes no part in Play." if node and node.is_template else ""
        )

    def can_edit(self, node: Node | None, address: Address) -> bool:
        return node is None or not node.key.inner

    def edit(self, node: Node | None, address: Address, label: str) -> "_DocumentEdit":
        return _DocumentEdit(self.document.begin(label), self.tree, node, address)

    def node(self, handle: int) -> Node:
        return self.tree.nodes[NodeKey(handle)]

    def _follow(self, change: Change) -> None:
        match change:
            case Put(handle) if handle == SCENE:
                self.tree.reload_settings()
            case Put(handle, key) if key != "children":
                self._builder.refresh(self.node(handle))
            case Insert(parent, index, raw):
                self._builder.insert(raw, self.node(parent), index)
            case Remove(handle):
                self.selection.drop([self.node(handle)])
                self.tree.detach(self.node(handle))
            case Move(handle, parent, index):
                self.tree.move(self.node(handle), self.node(parent), inherited_children(self.node(parent)) + index)
        self.edited.emit()


class _DocumentEdit:
    def __init__(self, transaction: Transaction, tree: SceneTree, node: Node | None, address: Address) -> None:
        self._transaction = transaction
        self._node = node
        self._address = address
        in_effect = {"props": {name: node.get(name) for name in node.fields}} if node else tree.settings
        self._unwritten = MISSING if written(tree, node, address) is not MISSING else value_at(in_effect, address)

    def update(self, value: Json) -> None:
        """A drag that comes back to a default which the file never spelled out leaves no trace."""
        if value is not MISSING and value == as_json(self._unwritten):
            self._transaction.rewind()
        else:
            for prop in self._node.outdated_by(str(self._address[-1]), value) if self._node else ():
                write(self._transaction, self._node, ("props", prop), MISSING)
            write(self._transaction, self._node, self._address, value)

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()
