"""Whether the current scene is being played, and what remains of its latest run."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing

from PySide6.QtCore import QObject, Signal

from diorama.editor.checks.runner import CheckRunner
from diorama.editor.document.scene_access import SceneAccess
from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.preparation.prepared_game import can_prepare
from diorama.editor.play.preparation.scheduler import GamePreparation
from diorama.editor.play.replay.monitors import Monitors
from diorama.editor.play.replay.watches import Watch
from diorama.editor.play.scene_snapshot import snapshot_builder, unsaved_prefabs
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.input.tape import Tape
from diorama.runtime.tree.autoloads import autoloads_of


class PlayMode(QObject):
    about_to_start = Signal()
    changed = Signal()  # play started or stopped, or the game loaded another tree
    scrubbed = Signal()

    def __init__(self, scenes: OpenScenes, checks: CheckRunner) -> None:
        super().__init__()
        self._scenes = scenes
        self._checks = checks
        self.run: PlaySession | None = None
        self.tape: Tape | None = None  # the tape and the monitors are of the latest run, and stay after Stop
        self.monitors = Monitors()
        self._changes: dict[EditedScene, PlayModeChanges] = {}
        self._watches: defaultdict[EditedScene, list[Watch]] = defaultdict(list)
        self.preparation = GamePreparation(scenes, checks)
        self.changed.connect(lambda: self.preparation.set_playing(self.run is not None))
        scenes.about_to_switch.connect(self.stop)
        scenes.closed.connect(self._forget)

    @property
    def shown_scene(self) -> SceneAccess:
        """The running game, or else the current scene."""
        return self.run or self._scenes.current

    @property
    def changes(self) -> PlayModeChanges:
        """What was changed while the current scene was played, and can be kept."""
        edited_scene = self._scenes.current
        if edited_scene not in self._changes:
            self._changes[edited_scene] = PlayModeChanges(edited_scene)
        return self._changes[edited_scene]

    @property
    def watches(self) -> list[Watch]:
        """What each run of the current scene plots."""
        return self._watches[self._scenes.current]

    def prepare(self, tape: Tape | None) -> Callable[[], PlaySession]:
        """Returns a function that does the slow part of starting a run. Pass its result to `set_run`.

        That function changes nothing in the editor, and raises SceneError or GameError.
        """
        self._scenes.commit_pending()
        self.stop()
        self.about_to_start.emit()
        edited_scene, changes, watches = self._scenes.current, self.changes, self.watches
        prepared = self.preparation.take()  # first, since reloading scripts counts as an edit
        edited_scene.reload_scripts(force=True)
        is_checked = self._is_game_checked()  # only now, for the same reason
        if prepared and can_prepare(edited_scene, self._scenes.all):

            def start() -> PlaySession:
                with closing(prepared):
                    tree = prepared.finish()
                    return PlaySession(edited_scene, changes, tree, tape, watches, is_checked, prepared.stage)

            return start
        if prepared:
            prepared.close()
        build = snapshot_builder(edited_scene, self._scenes.all)
        return lambda: PlaySession(edited_scene, changes, build(), tape, watches, is_checked)

    def set_run(self, run: PlaySession) -> None:
        """Makes `run` the current run, replacing any that is in progress."""
        self._scenes.commit_requested.emit()
        old = self.run
        self.run = run
        self.tape = run.tape
        self.monitors = run.monitors
        run.game.after_load.append(self.changed.emit)
        self.changed.emit()
        if old:
            old.discard()

    def show_step(self, step: int) -> None:
        if self.run:
            self._scenes.commit_requested.emit()
            self.run.show_step(step)
            self.scrubbed.emit()

    def stop(self) -> None:
        if run := self.run:
            self._scenes.commit_requested.emit()
            self.run = None
            selection = self._scenes.current.selection
            selection.set(selection.nodes)  # without what the game spawned
            self.changed.emit()
            run.close()

    def _is_game_checked(self) -> bool:
        """Returns whether the editor's checks have seen the very nodes that the game will have, and found no error."""
        edited_scene = self._scenes.current
        return self._checks.has_passed and not (
            edited_scene.document.preview
            or autoloads_of(edited_scene.tree)
            or unsaved_prefabs(edited_scene, self._scenes.all)
        )

    def _forget(self, edited_scene: EditedScene) -> None:
        self._changes.pop(edited_scene, None)
        self._watches.pop(edited_scene, None)
