"""The running game. A run depends only on the scene, the seed and the input, and never reads a clock."""

import random
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TypeVar, cast

from diorama.runtime.game.autoload_state import AutoloadState
from diorama.runtime.game.callbacks import CallbackDispatcher
from diorama.runtime.game.live_edits import apply_change
from diorama.runtime.game.prepared_stage import PreparedStage
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.camera_view import CameraView
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Size
from diorama.runtime.input.events import CallHandlerEvent, SetPropEvent, TapeEvent
from diorama.runtime.input.haptics import Haptics
from diorama.runtime.input.input_map import InputMap
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.errors import GameError, error_context
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.script_names import sharing_names_except
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.physics.sync.scene_sync import STEP_SECONDS
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError, raise_on_errors
from diorama.runtime.scene.values import plain_data
from diorama.runtime.tree.autoloads import add_autoloads, autoload_nodes
from diorama.runtime.tree.cloning import clone_subtree
from diorama.runtime.tree.connections.manager import SignalLogger
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import validate

T = TypeVar("T")


@sharing_names_except("dt", "ticks", "random", "stored", "input", "physics", "spawn", "clone")
class Game:
    """The running game, which each callback receives. Its tree and physics world are replaced when a scene starts."""

    dt = STEP_SECONDS
    tree: SceneTree
    is_time_running: bool
    _callbacks: CallbackDispatcher
    _stage: Stage | None
    _pick_cache: dict[Size, Node | None]

    def __init__(
        self,
        tree: SceneTree,
        start: Tape | None = None,
        is_checked: bool = False,
        prepared: PreparedStage | None = None,
    ) -> None:
        """Takes over a freshly built tree. `start` gives the seed, set-up and stored data, and is not replayed.

        Raises SceneError if the scene has errors, and GameError if a node fails to start. With `is_checked`, the caller
        knows that there are no errors, and they are not looked for. `prepared` is what the editor has built ahead.
        """
        self.start = start or Tape()
        self.random = random.Random(self.start.seed)
        self.stored = dict(self.start.stored)  # the player's saves and settings. Values are replaced, never changed.
        self.input = InputMap({})
        self.haptics = Haptics(lambda: self.ticks * self.dt)
        self.ticks = 0
        self.changes: list[TapeEvent] = []  # the input and edits that the last tick applied
        self.after_tick: list[Callable[[], None]] = []  # called even if the tick failed
        self.before_tick: Callable[[], None] = lambda: None  # this and `around_physics` are for profiling
        self.around_physics: Callable[[], None] = lambda: None
        self.steps_physics = True  # when off, only what behaviours move moves, which is much quicker
        self.after_load: list[Callable[[], None]] = []
        self.signal_loggers: list[SignalLogger] = []
        self._pending_edits: list[TapeEvent] = []
        self._next_scene: tuple[SceneTree, Callable[[Game], None] | None] | None = None
        self._autoloads = AutoloadState()
        self._set_tree(_prepare_for_play(tree, is_checked), prepared)
        try:
            for edit in self.start.setup:
                apply_change(tree, edit)
            self._make_nodes_ready()
            self.physics.sync()
        except GameError:
            self.close()
            raise

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        """Frees the physics world, as leaving a `with` statement does. A script must not call it."""
        self.tree.physics = None
        self.physics.close()

    @property
    def camera(self) -> Camera | None:
        """The current camera node, if the scene has one."""
        return self.tree.camera

    @property
    def stage(self) -> Stage:
        self._stage = self._stage or Stage(self.physics, editing=False)
        return self._stage

    @property
    def view(self) -> CameraView:
        """What the player sees: the current camera's view, at the size of the game's window."""
        size = self.input.pointer.view
        if camera := self.camera:
            return CameraView(camera.view(camera.world_matrix, size))
        return CameraView(self.stage.view(size))

    def find(self, path: str) -> Node | None:
        """Returns the node at a path, such as `/root/Player`, `Player` or `%Player`, or None if there is none."""
        return self.tree.find(path)

    def in_group(self, group: str) -> list[Node]:
        """Returns the nodes of a group, without templates."""
        return self.tree.in_group(group)

    def prompts(self) -> list[tuple[str, str]]:
        """Returns the actions that the player is invited to press now, each with its text."""
        return self._callbacks.prompts() if self.is_time_running else []

    def marks(self) -> list[Array]:
        """Returns the line segments that behaviours show the player, such as an aim line."""
        return self._callbacks.marks()

    def shared(self, kind: type[T]) -> T:
        """Returns the scene's one instance of a class. It is made when first asked for, and ends with the scene."""
        if kind not in self._shared:
            self._shared[kind] = kind()
        return cast(T, self._shared[kind])

    def pick(self, pixel: Size) -> Node | None:
        """Returns the nearest node that is drawn at a pointer position."""
        if pixel not in self._pick_cache:
            self._pick_cache[pixel] = self.stage.pick(pixel, self.input.pointer.view)
        return self._pick_cache[pixel]

    def spawn(self, raw: Json, parent: Node) -> Node:
        """Adds a node from its JSON. Raises SceneError if it has errors, and then adds nothing."""
        top = self.tree.builder.spawn(plain_data(raw), parent)
        try:
            raise_on_errors(it.problem for it in validate(self.tree, under=top))
        except SceneError:
            self.tree.detach(top)
            raise
        self._callbacks.add_subtree(top)
        return top

    def clone(self, template: Node, parent: Node, prepare: Callable[[Node], None] | None = None) -> Node:
        """Adds a copy with the template's connections. `prepare` is called with the copy before its `ready`."""
        copies = clone_subtree(template, parent)
        self.tree.connections.copy_to_clones(copies)
        if prepare:
            prepare(copies[template])
        for copy in copies.values():
            self.tree.poses.reset_interpolation(copy.pose_slot)
        self._callbacks.add_subtree(copies[template])
        return copies[template]

    def restart(self, then: Callable[["Game"], None] | None = None) -> None:
        """Starts the scene again when this tick ends, and calls `then` once its nodes are ready."""
        self._next_scene = (_prepare_for_play(self.tree.builder.build_again()), then)

    def change_scene(self, path: Path, then: Callable[["Game"], None] | None = None) -> None:
        """Switches to another scene file when this tick ends, and calls `then` once its nodes are ready.

        Raises SceneError at once if that scene has errors.
        """
        self._next_scene = (_prepare_for_play(self.tree.builder.build_other_scene(path)), then)

    def edit(self, edit: SetPropEvent) -> None:
        """Applies an outside edit between ticks, at once. The tape records it at the next step. Raises GameError."""
        self._apply_change(edit)
        self._pending_edits.append(edit)

    def tick(self, steps: int = 1) -> None:
        """Runs fixed steps. Raises GameError, after which the game can continue. A script must not call it."""
        for _ in range(steps):
            self._tick_once()

    def _tick_once(self) -> None:
        self.before_tick()
        drained = self.input.drain(self.ticks)
        self.changes = self._pending_edits + drained
        self._pending_edits = []
        self._pick_cache = {}
        try:
            with error_context(None):
                for change in drained:
                    self._apply_change(change)
                self._advance()
        finally:
            self.ticks += 1
            for listener in self.after_tick:
                listener()

    def _advance(self) -> None:
        self.tree.poses.begin_step()
        self.physics.colliders.poses.begin_step()
        self.tree.connections.delayed_calls.step(self.dt, is_paused=not self.is_time_running)
        if self.is_time_running:
            self._callbacks.call("fixed_update")
            self.around_physics()
            if self.steps_physics:
                self.physics.step()
            self.around_physics()
        self._callbacks.call("update")
        for camera in self.tree.of_type(Camera):
            camera.late_update(self.dt)
        self._flush_delete_queue()
        if self._next_scene:
            self._switch_scene(*self._next_scene)
        # Otherwise a frame drawn before the next tick would sync physics, and the run would depend on the frame rate.
        self.physics.sync()

    def _apply_change(self, change: TapeEvent) -> None:
        if isinstance(change, SetPropEvent | CallHandlerEvent):
            apply_change(self.tree, change)
            self.physics.sync()

    def _set_tree(self, tree: SceneTree, prepared: PreparedStage | None = None) -> None:
        self.tree = tree
        physics = prepared.take_physics() if prepared else None
        self._autoloads.enter_level(tree)
        self.is_time_running = True  # when off, `update` and input go on without physics
        self.physics = tree.physics = physics or PhysicsWorld(tree, simulate=True)
        self.input.set_actions(tree.settings["input"])
        self._stage = None
        if prepared or not tree.camera:  # with no camera, the stage frames the starting layout
            self._stage = Stage(self.physics, editing=False, draw_list=prepared.draw_list if prepared else None)
        self._pick_cache = {}
        self._shared: dict[type, object] = {}
        self._callbacks = CallbackDispatcher(self)
        tree.connections.start(self.signal_loggers)

    def _make_nodes_ready(self) -> None:
        """The autoloads come first, so that the level's nodes find them with their state from the last level."""
        nodes = list(self.tree.root.walk())
        of_autoloads = {node: None for top in autoload_nodes(self.tree) for node in top.walk()}
        self._callbacks.add_nodes(of_autoloads)
        self._autoloads.restore_behaviors(self)
        self._callbacks.add_nodes(it for it in nodes if it not in of_autoloads)

    def _switch_scene(self, tree: SceneTree, then: Callable[["Game"], None] | None) -> None:
        self._next_scene = None
        if tree.scope.file is not self.tree.scope.file:  # a restart goes back to how the level began
            self._autoloads.remember()
        tree.connections.monitors_all_contacts = self.tree.connections.monitors_all_contacts
        self.close()
        self._set_tree(tree)
        try:
            self._make_nodes_ready()
            if then:
                before = self._autoloads.saved_attributes()
                then(self)
                if self._autoloads.saved_attributes() != before:  # a saved game was continued
                    self._autoloads.remember()
        finally:
            for listener in self.after_load:
                listener()

    def _flush_delete_queue(self) -> None:
        if queued := self.tree.delete_queue:
            self.tree.delete_queue = []
            for node in queued:
                if node in self.tree and node.parent:
                    self.tree.detach(node)
            self._callbacks.remove_freed()


def _prepare_for_play(tree: SceneTree, is_checked: bool = False) -> SceneTree:
    add_autoloads(tree)
    for node in tree.nodes.values():  # otherwise the run would depend on when assets finish loading
        node.finish_loading()
    tree.panorama.wait_until_loaded()
    if not is_checked:
        raise_on_errors(it.problem for it in validate(tree))
    return tree
