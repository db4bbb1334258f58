"""Plays the document in its current state, without modifying it."""

from collections.abc import Sequence

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.connection_flashes import ConnectionFlashes
from diorama.editor.play.live_edit import LiveEdit, prop_at
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.editor.play.player_path import PlayerPathRecorder
from diorama.editor.play.replay.buffer import ReplayBuffer
from diorama.editor.play.replay.monitors import Monitors
from diorama.editor.play.replay.preview import ReplayPreview
from diorama.editor.play.replay.watches import Watch
from diorama.editor.play.scene_snapshot import snapshot_builder
from diorama.runtime.game import Game
from diorama.runtime.game.live_edits import editable_props
from diorama.runtime.game.prepared_stage import PreparedStage
from diorama.runtime.game.tape_recorder import record_tape
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import Address
from diorama.runtime.tree.scene_tree import SceneTree


class PlaySession:
    """One recorded run of the game. While `replay_preview` shows a past step, the game waits at its latest."""

    def __init__(
        self,
        edited_scene: EditedScene,
        play_changes: PlayModeChanges | None = None,
        tree: SceneTree | None = None,
        start: Tape | None = None,
        watches: list[Watch] | None = None,
        is_checked: bool = False,
        prepared: PreparedStage | None = None,
    ) -> None:
        """Starts a game that replays the steps of `start`, and then takes the player's input.

        Raises SceneError, or GameError if a node fails to start.
        """
        self._edited_scene = edited_scene
        self._play_changes = play_changes or PlayModeChanges(edited_scene)
        self._first_tree = tree or snapshot_builder(edited_scene)()
        game = self.game = Game(self._first_tree, start, is_checked, prepared)
        if game.start.steps:
            game.input.replay(game.start.events, until=game.start.steps)
        self.tape = record_tape(game)
        self.replay_buffer = ReplayBuffer(game)
        self.monitors = Monitors()
        self._watches = [] if watches is None else watches  # shared, so that a watch can be added during the run
        self.monitors.attach(game, self._watches)
        self.replay_preview: ReplayPreview | None = None
        self.connection_flashes = ConnectionFlashes(game, edited_scene.selection)
        self._path_recorder = PlayerPathRecorder(edited_scene, game)

    @property
    def tree(self) -> SceneTree:
        return self.game.tree

    @property
    def physics(self) -> PhysicsWorld:
        return self.game.physics

    @property
    def step_shown(self) -> int:
        return self.replay_preview.step if self.replay_preview else self.game.ticks

    @property
    def is_replaying(self) -> bool:
        return self.game.ticks < self.game.start.steps

    @property
    def is_in_edited_scene(self) -> bool:
        """Whether the game is still in the edited scene. Another scene's nodes may have the same keys."""
        return self.tree.scope.file is self._first_tree.scope.file

    def show_step(self, step: int) -> None:
        """Shows a past step, or the nearest one that the replay buffer still holds."""
        step = min(max(step, self.replay_buffer.first_step), self.replay_buffer.last_step)
        if self.replay_preview and (
            step == self.replay_buffer.last_step or self.replay_buffer[step].segment is not self.replay_preview.segment
        ):
            self.replay_preview.close()
            self.replay_preview = None
        if self.replay_preview:
            self.replay_preview.seek(step)
        elif step < self.replay_buffer.last_step:
            self.replay_preview = ReplayPreview(self.replay_buffer, step)

    def restart_for_replay(self) -> "PlaySession":
        """Returns a new session that will replay this run up to the step shown.

        Replaying is needed because neither physics engine can restore an earlier state exactly.
        """
        tree = self._first_tree.builder.build_again()
        return PlaySession(
            self._edited_scene, self._play_changes, tree, self.tape.up_to(self.step_shown), self._watches
        )

    def record_poses(self) -> None:
        if self.is_in_edited_scene:
            self._play_changes.record_poses(self.replay_preview.tree if self.replay_preview else self.tree)

    def discard(self) -> None:
        self.show_step(self.replay_buffer.last_step)
        self.game.close()

    def close(self) -> None:
        """Ends the run, recording its poses for Keep and the player's path for the viewport."""
        self.record_poses()
        self._edited_scene.player_path = self._path_recorder.segments
        self.discard()

    def edit_notice(self, node: Node | None) -> str:
        if not node:
            return "Stop the game to change these."
        if self.replay_preview:
            return "The game at its latest step. To change it at the step in view, rewind to there."
        return "The running game. What you change here lasts until Stop, unless you keep it."

    def can_edit(self, node: Node | None, address: Address) -> bool:
        return node is not None and not self.replay_preview and prop_at(address) in editable_props(node)

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> LiveEdit:
        play_changes = self._play_changes if self.is_in_edited_scene else PlayModeChanges(self._edited_scene)
        return LiveEdit(self.game, nodes, address, play_changes)
