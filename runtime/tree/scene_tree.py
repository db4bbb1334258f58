"""The tree of a scene's nodes, which notifies physics, drawing and panels of its changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.geometry.poses import PoseTable
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node, NodeKey, behavior_owner
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.protocols import Physics
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import dimension_of
from diorama.runtime.tree.anchoring import AnchorUpdater
from diorama.runtime.tree.connections.manager import ConnectionManager
from diorama.runtime.tree.cut_watcher import CutWatcher
from diorama.runtime.tree.keyframe_watcher import KeyframeWatcher
from diorama.runtime.tree.node_paths import NodePathError, resolve
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.panorama_ref import PanoramaRef
from diorama.runtime.tree.references import ReferenceIndex
from diorama.runtime.tree.siblings import SiblingSearch

if TYPE_CHECKING:
    from diorama.runtime.tree.loading.builder import TreeBuilder

N = TypeVar("N", bound=Node)
B = TypeVar("B", bound=Behavior)


class SceneTree:
    root: Node

    def __init__(self, scene: SceneFile, builder: TreeBuilder) -> None:
        self.builder = builder
        self.dimension = dimension_of(scene.data)
        self.scope = SceneScope(scene, self.dimension, project_file=builder.project.file_of(scene))
        self.panorama = PanoramaRef(self.scope, self.dimension, self.assets)
        self.poses = PoseTable()
        self.nodes: dict[NodeKey, Node] = {}
        self.references = ReferenceIndex(self)
        self.connections = ConnectionManager(self)
        self._keyframes = KeyframeWatcher()
        self.observers: list[TreeObserver] = [
            self.references,
            AnchorUpdater(self),
            CutWatcher(),
            self._keyframes,
            self.connections,
        ]
        self.physics: Physics | None = None  # only in a running game
        self.delete_queue: list[Node] = []
        self.is_in_batch = False
        self._siblings = SiblingSearch()
        self._by_type: dict[type[Node], dict[Node, None]] = {}
        self._by_behavior: dict[type[Behavior], dict[Node, None]] = {}
        self._name_counts: Counter[str] = Counter()
        self._path_cache: dict[tuple[str, Node | None], Node | None] = {}
        self._groups: dict[str, list[Node]] | None = None

    @property
    def settings(self) -> Values:
        return self.scope.settings

    @property
    def assets(self) -> AssetLibrary:
        return self.builder.project.assets

    def __contains__(self, node: Node) -> bool:
        return self.nodes.get(node.key) is node

    def find(self, path: str, start: Node | None = None) -> Node | None:
        if (path, start) not in self._path_cache:
            try:
                self._path_cache[path, start] = resolve(path, start or self.root, self.root)
            except NodePathError:
                self._path_cache[path, start] = None
        return self._path_cache[path, start]

    def clear_lookup_caches(self) -> None:
        """Clears the path and group caches. Call it when a node is added, removed, moved, renamed or regrouped."""
        self._path_cache = {}
        self._groups = None

    def of_type(self, wanted: type[N]) -> list[N]:
        """Returns the nodes of a type, without templates. The cost depends on the result, not on the tree's size."""
        groups = [nodes for node_type, nodes in self._by_type.items() if issubclass(node_type, wanted)]
        return [node for nodes in groups for node in nodes if isinstance(node, wanted) and not node.is_template]

    def behaviors_of_type(self, wanted: type[B]) -> list[B]:
        """Returns the behaviours of a class, without those of templates."""
        groups = [nodes for kind, nodes in self._by_behavior.items() if issubclass(kind, wanted)]
        nodes = (node for nodes in groups for node in nodes if not node.is_template)
        return [node.behavior for node in nodes if isinstance(node.behavior, wanted)]

    def sort_behaviors(self) -> None:
        """Lists the behaviours in the order that a new tree would, after some nodes have been given theirs."""
        self._by_behavior = {}
        for node in self.nodes.values():
            self._index_behavior(node)

    def is_keyframed(self, node: Node) -> bool:
        """Returns whether a clip of an AnimationPlayer moves, turns or scales the node itself."""
        return self._keyframes.moves(node)

    def in_group(self, group: str) -> list[Node]:
        """Returns the nodes in a group, without templates."""
        if self._groups is None:
            self._groups = {}
            for node in self.nodes.values():
                for name in node.groups:
                    self._groups.setdefault(name, []).append(node)
        return [node for node in self._groups.get(group, ()) if not node.is_template]

    @property
    def camera(self) -> Camera | None:
        cameras = self.of_type(Camera)
        return next((camera for camera in cameras if camera.current), cameras[0] if cameras else None)

    def unique_child_name(self, name: str, parent: Node) -> str:
        """Returns `name` with a number that no child of `parent` has, as in Coin_3."""
        taken = {child.name for child in parent.children}
        while True:
            self._name_counts[name] += 1
            if (numbered := f"{name}_{self._name_counts[name]}") not in taken:
                return numbered

    def add_observer(self, observer: TreeObserver) -> None:
        """Adds an observer, and reports the whole tree to it as one addition."""
        self.observers.append(observer)
        observer.added(self.root)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Groups changes. Each is still reported at once, but observers may put off work until the last is made."""
        self.is_in_batch = True
        try:
            yield
        finally:
            self.is_in_batch = False
            for observer in self.observers:
                observer.batch_finished()

    def index_of(self, node: Node) -> int:
        """Returns a node's index among its parent's children."""
        assert node.parent is not None
        return self._siblings.index(node.parent.children, node)

    def set_root(self, root: Node) -> None:
        self.root = self.scope.root = root
        self._register(root)

    def attach(self, node: Node, parent: Node, index: int) -> None:
        for observer in self.observers:
            observer.about_to_add(parent, index)
        parent.children.insert(index, node)
        self._register(node)

    def detach(self, node: Node) -> None:
        assert node.parent is not None
        for observer in self.observers:
            observer.about_to_remove(node)
        del node.parent.children[self.index_of(node)]
        self.clear_lookup_caches()
        for gone in node.walk():
            del self.nodes[gone.key], self._by_type[type(gone)][gone]
            if gone.behavior:
                del self._by_behavior[type(gone.behavior)][gone]
            self.poses.release(gone.pose_slot)
        for observer in self.observers:
            observer.removed(node)

    def move(self, node: Node, parent: Node, index: int) -> None:
        """Reparents or reorders a node. `index` is its index among the children after the move."""
        old_parent = node.parent
        assert old_parent is not None
        for observer in self.observers:
            observer.about_to_move(node, parent, index)
        del old_parent.children[self.index_of(node)]
        parent.children.insert(index, node)
        node.parent = parent
        if node.behavior:
            node.behavior.node = behavior_owner(node)
        self.clear_lookup_caches()
        for moved in node.walk():
            self.poses.set_parent(moved.pose_slot, (moved.parent or parent).pose_slot)
        for observer in self.observers:
            observer.moved(node, old_parent)

    def notify_changed(self, node: Node, prop: str) -> None:
        for observer in self.observers:
            observer.changed(node, prop)

    def notify_visual_changed(self, node: Node) -> None:
        for observer in self.observers:
            observer.visual_changed(node)

    def notify_json_changed(self, node: Node) -> None:
        for nodes in self._by_behavior.values():
            nodes.pop(node, None)
        self._index_behavior(node)
        for observer in self.observers:
            observer.json_changed(node)

    def reload_settings(self) -> None:
        assets = self.settings["assets"]
        self.scope.project_file = self.builder.project.file_of(self.scope.file)
        self.scope.reload()
        if self.settings["assets"] != assets:
            for use in self.references.uses(ReferenceKind.ASSET):
                if use.owner:
                    self.notify_changed(use.owner, use.prop)
        for observer in self.observers:
            observer.settings_changed()

    def _register(self, top: Node) -> None:
        self.clear_lookup_caches()
        for node in top.walk():
            self.nodes[node.key] = node
            self._by_type.setdefault(type(node), {})[node] = None
            self._index_behavior(node)
        for observer in self.observers:
            observer.added(top)

    def _index_behavior(self, node: Node) -> None:
        if node.behavior:
            self._by_behavior.setdefault(type(node.behavior), {})[node] = None


def tree_of(node: Node) -> SceneTree:
    """Returns a node's tree in full. `node.tree` is the same object, typed as only what nodes may use of it."""
    assert isinstance(node.tree, SceneTree)
    return node.tree
