"""Keeps the diagnostics of the current scene up to date, and applies their quick fixes."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.checks import built_in_checks, quick_fix_for
from diorama.editor.checks.check import Check
from diorama.editor.checks.incremental import IncrementalChecker
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.time_slicer import TimeSlicer, promote_objects
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.tree.validation import SceneDiagnostic

_DELAY_MILLISECONDS = 150


class CheckRunner(QObject):
    """Checks in time slices once the user pauses. Each tab keeps its last results until the new ones are complete."""

    changed = Signal()  # emitted when a scene is shown or rebuilt, and after every run, even one with the same results
    diagnostics_changed = Signal()  # emitted after a run whose results differ from the scene's last

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self.rules = built_in_checks()
        # By a check's id, what starts a fix that takes too long for `Check.fix`. It makes its own undo step later.
        self.background_fixes: dict[str, Callable[[EditedScene, Sequence[Node]], None]] = {}
        self.is_up_to_date = False
        self._scenes = scenes
        self._checkers: dict[EditedScene, IncrementalChecker] = {}
        self._announced: list[SceneDiagnostic] | None = None
        self._slicer = TimeSlicer(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_if_idle)
        self.rules.on_change(self.schedule)
        scenes.switched.connect(self.schedule)
        scenes.edited.connect(self.schedule)
        scenes.history_index_changed.connect(self.schedule)
        scenes.rebuilt.connect(self._on_rebuilt)
        scenes.closed.connect(self._forget)
        self._timer.start(0)

    @property
    def has_results(self) -> bool:
        """Whether a run has finished for the current scene. Until then, empty `diagnostics` mean nothing."""
        return self._checker.diagnostics is not None

    @property
    def diagnostics(self) -> list[SceneDiagnostic]:
        """The results of the current scene's last finished run, with errors first. Call `run` to be sure of them."""
        return self._checker.diagnostics or []

    @property
    def has_passed(self) -> bool:
        """Whether the current scene is known to have no error, as it is now."""
        return self.is_up_to_date and all(it.diagnostic.severity != "error" for it in self.diagnostics[:1])

    @property
    def diagnostics_by_node(self) -> dict[Node, list[SceneDiagnostic]]:
        return self._checker.by_node

    def run(self) -> None:
        """Finishes checking the current scene now."""
        self._stop()
        for _ in self._update():
            pass

    def schedule(self) -> None:
        """Interrupts the run in progress, and goes on once the user has paused."""
        self._stop()
        self._timer.start(_DELAY_MILLISECONDS)

    def quick_fix_for(self, diagnostic: SceneDiagnostic) -> Check | None:
        return quick_fix_for(diagnostic, self._scenes.current.tree, self.rules)

    def apply_quick_fixes(self, diagnostics: list[SceneDiagnostic]) -> None:
        """Applies the diagnostics' quick fixes as one undo step, skipping those that an edit has since resolved."""
        self._scenes.commit_pending()
        self.run()
        physics = self._scenes.current.physics
        current = {(it.node, it.diagnostic.code) for it in self.diagnostics}
        for code, start in self.background_fixes.items():
            if nodes := [
                it.node
                for it in diagnostics
                if it.node and (it.node, it.diagnostic.code) in current and it.diagnostic.code == code
            ]:
                start(self._scenes.current, nodes)
        diagnostics = [it for it in diagnostics if it.diagnostic.code not in self.background_fixes]
        labels = (check.label_for(it.node) for it in diagnostics if (check := self.quick_fix_for(it)))
        with self._scenes.current.document.begin(next(labels, "")) as transaction:
            for diagnostic in diagnostics:
                is_current = (diagnostic.node, diagnostic.diagnostic.code) in current
                if is_current and (check := self.quick_fix_for(diagnostic)):
                    check.fix(transaction, diagnostic.node, physics)
        self.run()

    def close(self) -> None:
        self._stop()
        self._timer.blockSignals(True)  # closing a scene cancels its open edit, which schedules a run

    @property
    def _checker(self) -> IncrementalChecker:
        edited_scene = self._scenes.current
        if edited_scene not in self._checkers:
            promote_objects()
            self._checkers[edited_scene] = IncrementalChecker(edited_scene.physics, self.rules)
        return self._checkers[edited_scene]

    def _update(self) -> Iterator[None]:
        yield from self._checker.update()
        self.is_up_to_date = not self._timer.isActive()
        if self._announced is not self._checker.diagnostics:
            self._announced = self._checker.diagnostics
            self.diagnostics_changed.emit()
        self.changed.emit()

    def _stop(self) -> None:
        self.is_up_to_date = False
        self._slicer.stop()
        self._timer.stop()

    def _start_if_idle(self) -> None:
        """Postpones the run during a drag, whose next step would only interrupt it."""
        if self._scenes.current.document.has_open_transaction:
            self.schedule()
        else:
            self._slicer.start_later(self._update())

    def _on_rebuilt(self) -> None:
        self._stop()
        self._timer.start(0)
        self.changed.emit()

    def _forget(self, edited_scene: EditedScene) -> None:
        if checker := self._checkers.pop(edited_scene, None):
            checker.close()
