"""Plays the document in its current state, without modifying it."""

from collections.abc import Sequence

from editor.keeping import Keepsakes
from editor.live_edit import LiveEdit, prop_at
from editor.timeline.film import Film
from editor.timeline.ghost import Ghost
from editor.timeline.series import Series
from editor.trail import Trail
from editor.twin import twin_builder
from editor.workspace import Workspace
from runtime.game import Game
from runtime.game.edits import editable_props
from runtime.game.recorder import record
from runtime.input.tape import Tape
from runtime.nodes.node import Node
from runtime.physics.world import PhysicsWorld
from runtime.scene.addresses import Address
from runtime.tree.scene_tree import SceneTree


class PlaySession:
    """One recorded run of the game. While `replay_preview` shows a past step, the game waits at its latest."""

    def __init__(
        self,
        workspace: Workspace,
        play_changes: Keepsakes | None = None,
        tree: SceneTree | None = None,
        start: Tape | None = None,
    ) -> None:
        """Starts a game that replays the steps of `start`, and then takes the player's input.

        Raises SceneError, or GameError if a node fails to start.
        """
        self._workspace = workspace
        self._keepsakes = play_changes or Keepsakes(workspace)
        self._first_tree = tree or twin_builder(workspace)()
        game = self.game = Game(self._first_tree, start)
        if game.start.steps:
            game.input.replay(game.start.events, until=game.start.steps)
        self.tape = record(game)
        self.film = Film(game)
        self.series = Series()
        self.series.follow(game, workspace.watches)
        self.ghost: Ghost | None = None
        self._trail = Trail(workspace, game)

    @property
    def tree(self) -> SceneTree:
        return self.game.tree

    @property
    def physics(self) -> PhysicsWorld:
        return self.game.physics

    @property
    def step_shown(self) -> int:
        return self.ghost.step if self.ghost else self.game.ticks

    @property
    def is_replaying(self) -> bool:
        return self.game.ticks < self.game.start.steps

    @property
    def is_in_own_scene(self) -> bool:
        """Whether the game is still in the edited scene. Another scene's nodes may have the same keys."""
        return self.tree.scope.file is self._first_tree.scope.file

    def show_step(self, step: int) -> None:
        """Shows a past step, or the nearest one that the replay buffer still holds."""
        step = min(max(step, self.film.first), self.film.last)
        if self.ghost and (step == self.film.last or self.film[step].reel is not self.ghost.reel):
            self.ghost.close()
            self.ghost = None
        if self.ghost:
            self.ghost.go_to(step)
        elif step < self.film.last:
            self.ghost = Ghost(self.film, step)

    def again(self) -> "PlaySession":
        """Returns a new session that will replay this run up to the step shown.

        Replaying is needed because neither physics engine can restore an earlier state exactly.
        """
        tree = self._first_tree.builder.again()
        return PlaySession(self._workspace, self._keepsakes, tree, self.tape.up_to(self.step_shown))

    def note_poses(self) -> None:
        if self.is_in_own_scene:
            self._keepsakes.note_poses(self.ghost.tree if self.ghost else self.tree)

    def discard(self) -> None:
        self.show_step(self.film.last)
        self.game.close()

    def close(self) -> None:
        """Ends the run, recording its poses for Keep and the player's path for the viewport."""
        self.note_poses()
        self._workspace.last_run = self._trail.segments
        self.discard()

    def notice(self, node: Node | None) -> str:
        if not node:
            return "Stop the game to change these."
        if self.ghost:
            return "The game at its latest step. To change it at the step in view, rewind to there."
        return "The running game. What you change here lasts until Stop, unless you keep it."

    def can_edit(self, node: Node | None, address: Address) -> bool:
        return node is not None and not self.ghost and prop_at(address) in editable_props(node)

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> LiveEdit:
        play_changes = self._keepsakes if self.is_in_own_scene else Keepsakes(self._workspace)
        return LiveEdit(self.game, nodes, address, play_changes)
