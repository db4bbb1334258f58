"""The running game. A run depends only on the scene, the seed and the input, and never reads a clock."""

import random
from collections.abc import Callable
from types import TracebackType

from runtime.game.edits import make
from runtime.game.hooks import Hooks
from runtime.game.stage import Stage
from runtime.geometry.rotations import Array
from runtime.geometry.view import Size
from runtime.input.actions import InputMap
from runtime.input.events import Call, Change, Edit
from runtime.input.haptics import Haptics
from runtime.input.tape import Tape
from runtime.nodes.cameras import Camera
from runtime.nodes.controller_3d import CharacterController3D
from runtime.nodes.failure import GameError, blaming
from runtime.nodes.hud.layer import HudLayer
from runtime.nodes.node import Node
from runtime.physics.follower import STEP_SECONDS
from runtime.physics.world import PhysicsWorld
from runtime.scene.jsontext import Json
from runtime.scene.problems import SceneError, refuse_errors
from runtime.tree.connections import connections
from runtime.tree.copies import clone
from runtime.tree.scene_tree import SceneTree, SignalLog
from runtime.tree.validation import validate


class Game:
    """A running scene. `tree`, `physics` and `stage` are replaced when it restarts or changes scene."""

    dt = STEP_SECONDS
    _hooks: Hooks
    _stage: Stage | None
    _picked: dict[Size, Node | None]

    def __init__(self, tree: SceneTree, start: Tape | None = None) -> None:
        """Takes over a freshly built tree. `start` gives the seed, set-up and stored data, and is not replayed.

        Raises SceneError if the scene has errors, and GameError if a node fails to start.
        """
        self.start = start or Tape()
        self.random = random.Random(self.start.seed)
        self.stored = dict(self.start.stored)  # the player's saves and settings. Values are replaced, never changed.
        self.input = InputMap({})
        self.haptics = Haptics(lambda: self.ticks * self.dt)
        self.ticks = 0
        self.changes: list[Change] = []  # the input and edits that the last tick applied
        self.after_tick: list[Callable[[], None]] = []  # called even if the tick failed
        self.before_tick: Callable[[], None] = lambda: None  # this and `around_physics` are for profiling
        self.around_physics: Callable[[], None] = lambda: None
        self.after_load: list[Callable[[], None]] = []
        self.signal_logs: list[SignalLog] = []
        self._edits: list[Change] = []
        self._next: tuple[SceneTree, Callable[[Game], None] | None] | None = None
        self._adopt(_playable(tree))
        try:
            for edit in self.start.setup:
                make(tree, edit)
            self._hooks.join(tree.root)
            self.physics.catch_up()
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
    def stage(self) -> Stage:
        self._stage = self._stage or Stage(self.physics, editing=False)
        return self._stage

    @property
    def wants_pointer(self) -> bool:
        layer = HudLayer.listening(self.tree)
        is_in_menu = layer is not None and "up" in layer.ways
        uses_mouse_look = any(it.wants_pointer for it in self.tree.of_type(CharacterController3D))
        return self.time_runs and uses_mouse_look and not is_in_menu

    def prompts(self) -> list[tuple[str, str]]:
        """Returns the actions that the player is invited to press now, each with its text."""
        return self._hooks.prompts() if self.time_runs else []

    def marks(self) -> list[Array]:
        """Returns the line segments that behaviours show the player, such as an aim line."""
        return self._hooks.marks()

    def pick(self, pixel: Size) -> Node | None:
        """Returns the nearest node that is drawn at a pointer position."""
        if pixel not in self._picked:
            self._picked[pixel] = self.stage.pick(pixel, self.input.pointer.view)
        return self._picked[pixel]

    def spawn(self, raw: Json, parent: Node) -> Node:
        """Adds a node from its JSON. Raises SceneError if it has errors, and then adds nothing."""
        top = self.tree.builder.spawn(raw, parent)
        try:
            refuse_errors(it.problem for it in validate(self.tree, under=top))
        except SceneError:
            self.tree.detach(top)
            raise
        self._hooks.join(top)
        return top

    def clone(self, template: Node, parent: Node, prepare: Callable[[Node], None] | None = None) -> Node:
        """Adds a copy with the template's connections. `prepare` is called with the copy before its `ready`."""
        copies = clone(template, parent)
        for connection in self._connections:
            if connection.emitter in copies or connection.receiver in copies:
                connection.between(copies).wire()
        if prepare:
            prepare(copies[template])
        for copy in copies.values():
            self.tree.poses.skip_blend(copy.slot)
        self._hooks.join(copies[template])
        return copies[template]

    def load(self, tree: SceneTree, then: Callable[["Game"], None] | None = None) -> None:
        """Switches to a newly built tree when this tick ends. Raises SceneError at once if that tree has errors."""
        self._next = (_playable(tree), then)

    def edit(self, edit: Edit) -> None:
        """Applies an outside edit between ticks, at once. The tape records it at the next step. Raises GameError."""
        self._take(edit)
        self._edits.append(edit)

    def tick(self) -> None:
        """Runs one fixed step. Raises GameError, after which the game can continue."""
        self.before_tick()
        drained = self.input.drain(self.ticks)
        self.changes = self._edits + drained
        self._edits = []
        self._picked = {}
        try:
            with blaming(None):
                for change in drained:
                    self._take(change)
                self._advance()
        finally:
            self.ticks += 1
            for listener in self.after_tick:
                listener()

    def _advance(self) -> None:
        self.tree.poses.begin_step()
        self.physics.colliders.poses.begin_step()
        if self.time_runs:
            self._hooks.call("fixed_update")
            self.around_physics()
            self.physics.step()
            self.around_physics()
        self._hooks.call("update")
        for camera in self.tree.of_type(Camera):
            camera.follow_up(self.dt)
        self._free_doomed()
        if self._next:
            self._go_on(*self._next)
        # Otherwise a frame drawn before the next tick would sync physics, and the run would depend on the frame rate.
        self.physics.catch_up()

    def _take(self, change: Change) -> None:
        if isinstance(change, Edit | Call):
            make(self.tree, change)
            self.physics.catch_up()

    def _adopt(self, tree: SceneTree) -> None:
        self.tree = tree
        self.time_runs = True  # when off, `update` and input go on without physics
        self.physics = tree.physics = PhysicsWorld(tree, simulate=True)
        self.input.declare(tree.settings["input"])
        tree.signal_logs = self.signal_logs
        self._stage = None if tree.camera else Stage(self.physics, editing=False)  # frames the starting layout
        self._picked = {}
        self._hooks = Hooks(self)
        self._connections = list(connections(tree))
        for connection in self._connections:
            connection.wire()

    def _go_on(self, tree: SceneTree, then: Callable[["Game"], None] | None) -> None:
        self._next = None
        tree.hears_everything = self.tree.hears_everything
        self.close()
        self._adopt(tree)
        try:
            self._hooks.join(tree.root)
            if then:
                then(self)
        finally:
            for listener in self.after_load:
                listener()

    def _free_doomed(self) -> None:
        if queued := self.tree.doomed:
            self.tree.doomed = []
            for node in queued:
                if node in self.tree and node.parent:
                    self.tree.detach(node)
            self._hooks.drop_freed()


def _playable(tree: SceneTree) -> SceneTree:
    for node in tree.nodes.values():  # otherwise the run would depend on when assets finish loading
        node.finish_loading()
    refuse_errors(finding.problem for finding in validate(tree))
    return tree
