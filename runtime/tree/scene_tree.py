"""The tree of a scene's nodes, which notifies physics, drawing and panels of its changes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from runtime.geometry.poses import Poses
from runtime.nodes.cameras import Camera
from runtime.nodes.land.terrain import Terrain3D
from runtime.nodes.node import Node, NodeKey
from runtime.scene.containers import Values
from runtime.scene.notes import Refers
from runtime.scene.scene_file import SceneFile
from runtime.scene.settings import dimension_of
from runtime.tree.anchoring import Anchoring
from runtime.tree.observer import TreeObserver
from runtime.tree.paths import BrokenPath, resolve
from runtime.tree.references import ReferenceIndex
from runtime.tree.scope import Scope

if TYPE_CHECKING:
    from runtime.behaviors.world.day_night import DayNight
    from runtime.physics.world import PhysicsWorld
    from runtime.tree.builder import Builder

N = TypeVar("N", bound=Node)
SignalLog = Callable[[Node, str, tuple[Any, ...]], None]


class SceneTree:
    root: Node

    def __init__(self, scene: SceneFile, builder: Builder) -> None:
        self.builder = builder
        self.dimension = dimension_of(scene.data)
        self.scope = Scope(scene, self.dimension)
        self.poses = Poses()
        self.nodes: dict[NodeKey, Node] = {}
        self.references = ReferenceIndex(self)
        self.observers: list[TreeObserver] = [self.references, Anchoring(self)]
        self.physics: PhysicsWorld | None = None  # only in a running game
        self.signal_logs: list[SignalLog] = []
        self.hears_everything = False  # if True, contacts emit signals even when nothing is connected
        self.heard: dict[Node, None] = {}  # nodes whose contact signals have a listener
        self.day: DayNight | None = None  # the most recently created, whose node may have been freed
        self.doomed: list[Node] = []
        self._by_type: dict[type[Node], dict[Node, None]] = {}
        self._found: dict[tuple[str, Node | None], Node | None] = {}
        self._groups: dict[str, list[Node]] | None = None

    @property
    def settings(self) -> Values:
        return self.scope.settings

    def __contains__(self, node: Node) -> bool:
        return self.nodes.get(node.key) is node

    def find(self, path: str, start: Node | None = None) -> Node | None:
        if (path, start) not in self._found:
            try:
                self._found[path, start] = resolve(path, start or self.root, self.root)
            except BrokenPath:
                self._found[path, start] = None
        return self._found[path, start]

    def forget_paths(self) -> None:
        """Clears the path and group caches. Call it when a node is added, removed, moved, renamed or regrouped."""
        self._found = {}
        self._groups = None

    def of_type(self, wanted: type[N]) -> list[N]:
        """Returns the nodes of a type, without templates. The cost depends on the result, not on the tree's size."""
        groups = [nodes for node_type, nodes in self._by_type.items() if issubclass(node_type, wanted)]
        return [node for nodes in groups for node in nodes if isinstance(node, wanted) and not node.is_template]

    def in_group(self, group: str) -> list[Node]:
        """Returns the nodes in a group, without templates."""
        if self._groups is None:
            self._groups = {}
            for node in self.nodes.values():
                for name in node.groups:
                    self._groups.setdefault(name, []).append(node)
        return [node for node in self._groups.get(group, ()) if not node.is_template]

    @property
    def grounds(self) -> list[Terrain3D]:
        return self.of_type(Terrain3D)

    @property
    def camera(self) -> Camera | None:
        cameras = self.of_type(Camera)
        return next((camera for camera in cameras if camera.current), cameras[0] if cameras else None)

    def observe(self, observer: TreeObserver) -> None:
        """Adds an observer, and reports the whole tree to it as one addition."""
        self.observers.append(observer)
        observer.added(self.root)

    def plant(self, root: Node) -> None:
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
        node.parent.children.remove(node)
        self.forget_paths()
        for gone in node.walk():
            del self.nodes[gone.key], self._by_type[type(gone)][gone]
            self.heard.pop(gone, None)
            self.poses.release(gone.slot)
        for observer in self.observers:
            observer.removed(node)

    def move(self, node: Node, parent: Node, index: int) -> None:
        """Reparents or reorders a node. `index` is its index among the children after the move."""
        old_parent = node.parent
        assert old_parent is not None
        for observer in self.observers:
            observer.about_to_move(node, parent, index)
        old_parent.children.remove(node)
        parent.children.insert(index, node)
        node.parent = parent
        self.forget_paths()
        for moved in node.walk():
            self.poses.hang(moved.slot, (moved.parent or parent).slot)
        for observer in self.observers:
            observer.moved(node, old_parent)

    def announce_change(self, node: Node, prop: str) -> None:
        for observer in self.observers:
            observer.changed(node, prop)

    def announce_reread(self, node: Node) -> None:
        for observer in self.observers:
            observer.reread(node)

    def reload_settings(self) -> None:
        assets = self.settings["assets"]
        self.scope.reload()
        if self.settings["assets"] != assets:
            for use in self.references.uses(Refers.ASSET):
                if use.owner:
                    self.announce_change(use.owner, str(use.reference.address[-1]))
        for observer in self.observers:
            observer.settings_changed()

    def _register(self, top: Node) -> None:
        self.forget_paths()
        for node in top.walk():
            self.nodes[node.key] = node
            self._by_type.setdefault(type(node), {})[node] = None
        for observer in self.observers:
            observer.added(top)
