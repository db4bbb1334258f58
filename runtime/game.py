"""A running scene. A run is a function of the scene and its input: there is no clock in here."""

from collections.abc import Callable
from types import TracebackType

from runtime.input.actions import InputMap
from runtime.nodes.cameras import Camera
from runtime.nodes.controller_3d import CharacterController3D
from runtime.nodes.failure import GameError, blaming
from runtime.nodes.node import Node
from runtime.physics.follower import STEP_SECONDS
from runtime.physics.world import PhysicsWorld
from runtime.scene.jsontext import Json
from runtime.scene.problems import SceneError, refuse_errors
from runtime.tree.connections import connections
from runtime.tree.scene_tree import SceneTree
from runtime.tree.validation import validate


class Game:
    dt = STEP_SECONDS

    def __init__(self, tree: SceneTree) -> None:
        """Takes over a freshly built tree. Raises SceneError if the scene has errors."""
        self.problems = [finding.problem for finding in validate(tree)]
        refuse_errors(self.problems)
        self.tree = tree
        self.input = InputMap(tree.settings["input"])
        self.ticks = 0
        self.time_runs = True  # when off, `update` and input go on without physics
        self.physics = tree.physics = PhysicsWorld(tree, simulate=True)
        self.after_tick: list[Callable[[], None]] = []
        self._active = _taking_part(tree.root)
        for connection in connections(tree):
            connection.wire()
        try:
            self._call("ready", self._active)
        except GameError:
            self.close()
            raise

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.tree.physics = None
        self.physics.close()

    @property
    def camera(self) -> Camera | None:
        return self.tree.camera

    @property
    def wants_pointer(self) -> bool:
        return any(controller.wants_pointer for controller in self.tree.of_type(CharacterController3D))

    def spawn(self, raw: Json, parent: Node) -> Node:
        """Adds a node to the running game. Raises SceneError if it has errors, and then adds nothing."""
        top = self.tree.builder.spawn(raw, parent)
        try:
            refuse_errors(it.problem for it in validate(self.tree, under=top))
        except SceneError:
            self.tree.detach(top)
            raise
        joining = _taking_part(top)
        self._active = self._active + joining
        self._call("ready", joining)
        return top

    def tick(self) -> None:
        """Raises GameError. The game can go on afterwards."""
        try:
            with blaming(None):
                self.input.drain()
                self.tree.poses.begin_step()
                self.physics.colliders.poses.begin_step()
                if self.time_runs:
                    self._call("fixed_update", self._active)
                    self.physics.step()
                self._call("update", self._active)
                self._free_doomed()
                for watcher in self.after_tick:
                    watcher()
        finally:
            self.ticks += 1

    def _call(self, hook: str, nodes: list[Node]) -> None:
        for node in nodes:
            with blaming(node):
                getattr(node, hook)(self)

    def _free_doomed(self) -> None:
        if doomed := self.tree.doomed:
            self.tree.doomed = []
            for node in doomed:
                if node in self.tree and node.parent:
                    self.tree.detach(node)
            self._active = [node for node in self._active if node in self.tree]


def _taking_part(top: Node) -> list[Node]:
    return [node for node in top.walk() if not node.is_template and _has_hooks(type(node))]


def _has_hooks(node_type: type[Node]) -> bool:
    return (node_type.ready, node_type.fixed_update, node_type.update) != (Node.ready, Node.fixed_update, Node.update)
