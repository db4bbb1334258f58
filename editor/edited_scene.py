"""An open scene: its document, and the node tree, physics world and selection that go with it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from diorama import resources
from diorama.editor.document.changes import SCENE_HANDLE, Change, InsertNode, MoveNode, RemoveNode, SetKey
from diorama.editor.document.document import Document
from diorama.editor.document.prefab_relink import PrefabRelinker
from diorama.editor.document.property_edit import DocumentEdit
from diorama.editor.document.property_layers import editable_ancestor
from diorama.editor.document.selection import Selection, top_level_nodes
from diorama.editor.settings.preferences import Preferences
from diorama.editor.settings.script_trust import is_trusted
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.behaviors.world_transform import units_per_metre, up_vector
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.free_camera import FreeCamera
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.files import follow_link
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.project_file import scene_to_open
from diorama.runtime.scene.scene_file import SUFFIX, SceneFile
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.files.finder import FileFinder, file_uses
from diorama.runtime.tree.files.rewriting import NewUrl
from diorama.runtime.tree.files.undeclared import undeclared_file_warnings
from diorama.runtime.tree.loading.builder import TreeBuilder, inherited_child_count
from diorama.runtime.tree.loading.prefab_patch import PrefabPatch
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_layers import layers_in
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder, stamps_in

_REBUILDING_KEYS = ("instance", "type")
_MAX_FRAMED_METRES = 80
_PLAYER_FRAME_RADIUS_METRES = 12


class EditedScene(QObject):
    edited = Signal()  # once for each batch of changes
    rebuilt = Signal()  # nodes were rebuilt without an undo step
    previewed = Signal()  # a preview has changed what the nodes show, but not the document
    locks_changed = Signal()
    warned = Signal(str)  # a consequence of an edit that the user should know of
    printed = Signal(str)  # a line from a script

    def __init__(self, file: SceneFile, is_on_disk: bool, assets: AssetLibrary | None = None) -> None:
        """Raises SceneError for a scene past the size limits."""
        super().__init__()
        self.document = Document(file, is_on_disk)
        self.project = Project(assets=assets)
        self._builder = TreeBuilder(file, self.project, self.document.handle_of)
        self.tree = self._builder.tree
        self.physics = PhysicsWorld(self.tree, simulate=False)
        self.stage = Stage(self.physics, editing=True)
        layers_in(self.tree)  # indexed now, since the checks would do it in one long turn of the event loop
        self.selection = Selection(self.tree)
        self.selection.changed.connect(self._remember_tile_map)
        self._last_tile_map: NodeKey | None = None
        self.options = Preferences()
        self.remembered_cameras: dict[int, FreeCamera] = {}  # by the number of the viewport's pane
        self.locked: set[NodeKey] = set()
        self.player_path = np.zeros((0, 2, 3))  # the segments of the player's path
        self.expanded = {self.tree.root.key}
        self.document.on_keys_set = self._follow_keys
        self.document.on_structure_changed = self._follow_structure
        self.document.around_batch = self._notifying_once

    @classmethod
    def open(cls, path: Path, assets: AssetLibrary | None = None) -> "EditedScene":
        return cls(SceneFile.read(scene_to_open(path.absolute())), True, assets)

    @classmethod
    def new(cls, dimension: int, assets: AssetLibrary | None = None) -> "EditedScene":
        return cls.from_resource(f"presets/new_{dimension}d{SUFFIX}", f"untitled{SUFFIX}", assets)

    @classmethod
    def from_resource(cls, resource: str, name: str, assets: AssetLibrary | None = None) -> "EditedScene":
        """Opens an unsaved copy of a scene that comes with the editor."""
        return cls(SceneFile(json.loads(resources.text(resource)), Path(name).absolute()), False, assets)

    @property
    def revision(self) -> tuple[int, int]:
        """A value that changes after any edit, and after a model or prefab has changed a collider."""
        return self.document.revision, self.physics.colliders.revision

    @property
    def metre(self) -> float:
        return units_per_metre(self.tree.root)

    @property
    def up(self) -> Array:
        return up_vector(self.tree.root)

    @property
    def active_tile_map(self) -> TileMap2D | None:
        """The tile map that is selected or was selected last, or else the scene's first."""
        last = self.tree.nodes.get(self._last_tile_map) if self._last_tile_map else None
        candidates = (self.selection.primary, last, *self.tree.of_type(TileMap2D)[:1])
        return next((node for node in candidates if isinstance(node, TileMap2D)), None)

    def close(self) -> None:
        self.document.cancel_transaction()
        self.physics.close()

    def initial_view_bounds(self) -> Array:
        """Returns the boxes to frame on opening: the whole scene, or the player's surroundings if it is large."""
        boxes = self.stage.world_bounds()
        player = next((it.parent for it in self.tree.of_type(CharacterController)), None)
        if (
            not isinstance(player, Spatial)
            or np.ptp(boxes, axis=(0, 1)).max() < _MAX_FRAMED_METRES * player.scene_units_per_metre
        ):
            return boxes
        start, radius = player.world_matrix[:3, 3], _PLAYER_FRAME_RADIUS_METRES * player.scene_units_per_metre
        return np.clip(boxes, start - radius, start + radius)

    def save(self, path: Path) -> None:
        """Saves the scene, rewriting its relative URLs if the folder changes. Raises SceneError."""
        self.document.commit_transaction()
        path = follow_link(path)
        old_path, finder = self.document.file.path, FileFinder(self.tree)
        warnings = []
        if path.parent.resolve() != old_path.parent.resolve():
            warnings = undeclared_file_warnings(self.tree, file_uses(self.tree), "its path is not adjusted")
        holders = {id(use.holder) for use in finder.in_scene()} if path != old_path else set()
        self.document.save(path, finder)
        if path != old_path:
            self._refresh_file_users(holders)
        for warning in warnings:
            self.warned.emit(f"{warning.path}: {warning.message}")

    def follow_moved_files(self, path: Path, new_url: NewUrl) -> None:
        """Follows files that have been moved on disk, with no undo step. `path` is where the scene itself now is."""
        has_moved = path != self.document.file.path
        if has_moved and not self.project.script_folder.is_trusted:
            self._load_scripts(path.parent / SCRIPT_FOLDER_NAME)  # those that it returns to may declare some files
        finder = FileFinder(self.tree)
        holders = {id(use.holder) for use in finder.in_scene()}
        self.document.follow_moved_files(path, finder, new_url)
        if self.project.invalidate_changed_prefabs() or has_moved:
            selected = [node.key for node in self.selection.nodes]
            self._rebuild(top_level_nodes(it for it in self.tree.root.walk() if it.is_instance and not it.key.inner))
            self.selection.set(self.tree.nodes[key] for key in selected if key in self.tree.nodes)
        self.project.forget_project_files()
        self._refresh_file_users(holders)
        self.reload_scripts()
        self.rebuilt.emit()

    def reload_scripts(self, force: bool = False) -> None:
        """Reloads the scene's scripts if they or their trust have changed, or with `force` if they are trusted."""
        self._load_scripts(self.document.path.parent / SCRIPT_FOLDER_NAME if self.document.path else None, force)

    def reload_project(self, force: bool = False) -> None:
        """Finds and reads the project file again, and follows it if it has changed, appeared or gone."""
        self.project.forget_project_files()
        if force or self.project.file_of(self.document.file) != self.tree.scope.project_file:
            self.project.autoload_trees = {}
            self.tree.reload_settings()
            self.edited.emit()

    def reload_prefabs(self) -> None:
        """Reloads the scripts and prefabs that have changed on disk. Raises SceneError past the size limits."""
        self.reload_scripts()
        changed = self.project.invalidate_changed_prefabs()
        self.reload_project(force=bool(changed and self.tree.scope.project_file))  # an autoload may be among them
        if not changed:
            return
        self.project.check_size_limits(self.document.file)
        self.document.commit_transaction()
        patch = PrefabPatch(self._builder, changed)
        stale = top_level_nodes(map(editable_ancestor, patch.to_rebuild))
        relinker = PrefabRelinker(self.tree, stale)
        with self.document.batch(), self.document.at_rest():
            self._rebuild(stale)
            patch.apply()
        self.physics.sync()
        with self.document.begin("Follow a Prefab's Renamed Nodes") as transaction:
            relinker.relink(transaction)
        self.edited.emit()
        self.rebuilt.emit()

    def is_locked(self, node: Node) -> bool:
        return bool(self.locked) and any(ancestor.key in self.locked for ancestor in node.self_and_ancestors())

    def toggle_lock(self, nodes: Sequence[Node]) -> None:
        keys = {node.key for node in nodes}
        self.locked = self.locked - keys if keys <= self.locked else self.locked | keys
        self.locks_changed.emit()

    def transformable(self, nodes: Sequence[Node]) -> list[Spatial]:
        """Returns the top-level, unlocked nodes that have a transform, which are those that a tool may move."""
        unlocked = top_level_nodes(node for node in nodes if isinstance(node, Spatial) and not self.is_locked(node))
        return [node for node in unlocked if isinstance(node, Spatial)]

    def edit_notice(self, node: Node | None) -> str:
        if node and node.key.inner:
            prefab = node.sources[0].scope.file.path.name
            return f"Part of {prefab}. Changes override its props in this instance, which is Diorama's extension."
        if node and node.is_instance:
            return f"An instance of {node.sources[1].scope.file.path.name}. Changes override its props."
        if node and node.is_template:
            return "A template: it is only there to be cloned, and takes no part in Play."
        return ""

    def can_edit(self, node: Node | None, address: Address) -> bool:
        return node is None or not node.key.inner or address[0] in ("props", "connections")

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> DocumentEdit:
        return DocumentEdit(self.document.begin(label, is_direct=True), self.tree, nodes, address)

    def node(self, handle: int) -> Node:
        return self.tree.nodes[NodeKey(handle)]

    @contextmanager
    def _notifying_once(self) -> Iterator[None]:
        revision = self.document.revision
        try:
            with self.tree.batch():
                yield
        finally:
            self.selection.emit_pending_change()
            if self.document.revision != revision:
                self.edited.emit()

    def _load_scripts(self, folder: Path | None, force: bool = False) -> None:
        old = self.project.script_folder
        stamps = stamps_in(folder)
        trusted = bool(folder and stamps and is_trusted(folder.parent))
        if (stamps, trusted) == (old.stamps, old.is_trusted) and not (force and trusted):
            return
        self.document.commit_transaction()
        self.project.set_script_folder(ScriptFolder(folder, trusted, self.printed.emit))
        if retyped := self._builder.reload_scripts():
            self._rebuild(top_level_nodes(map(editable_ancestor, retyped)))
        self.edited.emit()
        self.rebuilt.emit()

    def _refresh_file_users(self, url_holders: set[int]) -> None:
        self.tree.reload_settings()
        for node in [it for it in self.tree.root.walk() if not it.key.inner and _names_files(it, url_holders)]:
            for inner in node.walk() if node.is_instance else [node]:
                self._builder.refresh(inner)
        self.edited.emit()

    def _remember_tile_map(self) -> None:
        if isinstance(node := self.selection.primary, TileMap2D):
            self._last_tile_map = node.key

    def _rebuild(self, nodes: list[Node]) -> None:
        with self.document.batch():
            for node in nodes:
                self.selection.about_to_remove(node)
                self._builder.rebuild(node)

    def _follow_structure(self, change: Change) -> None:
        match change:
            case InsertNode(parent, index, raw):
                self._builder.insert(raw, self.node(parent), index)
            case RemoveNode(handle):
                self.selection.about_to_remove(self.node(handle))
                self.tree.detach(self.node(handle))
            case MoveNode(handle, parent, index):
                self.tree.move(self.node(handle), self.node(parent), inherited_child_count(self.node(parent)) + index)

    def _follow_keys(self, inverses: list[SetKey]) -> None:
        replaced = []
        for inverse in inverses:
            handle, key = inverse.handle, inverse.key
            if handle == SCENE_HANDLE:
                self.tree.reload_settings()
            elif key in _REBUILDING_KEYS:
                self._rebuild([self.node(handle)])
            elif key == INNER_OVERRIDES:
                for node in self.node(handle).walk():
                    self._builder.refresh(node)
            elif key != "children":
                replaced.append((self.node(handle), key, inverse.value))
        self._builder.refresh_keys(replaced)


def _names_files(node: Node, url_holders: set[int]) -> bool:
    """Returns whether a node's own JSON names a file: by a URL, or by a $key of the scene's assets."""
    raw, _, diagnostics = node.sources[0]
    return id(raw) in url_holders or any(it.kind is ReferenceKind.ASSET for it in diagnostics.references)
