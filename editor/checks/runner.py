"""Keeps the diagnostics of the current scene up to date, and applies their quick fixes."""

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.checks import built_in_checks, check_world, quick_fix_for
from diorama.editor.checks.check import Check
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.tree.validation import SceneDiagnostic

_DELAY_MILLISECONDS = 150


class CheckRunner(QObject):
    changed = Signal()  # emitted after every check, even one that found the same diagnostics

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self._scenes = scenes
        self.rules = built_in_checks()
        self.rules.on_change(self.schedule)
        self.diagnostics: list[SceneDiagnostic] = []  # of the current scene, with errors first
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._run_if_idle)
        scenes.switched.connect(self._forget)
        scenes.rebuilt.connect(self.run)
        scenes.history_index_changed.connect(self.schedule)
        self.run()

    def run(self) -> None:
        """Checks the current scene now."""
        self._timer.stop()
        self.diagnostics = check_world(self._scenes.current.physics, checks=self.rules)
        self.changed.emit()

    def schedule(self) -> None:
        """Checks the current scene once the user has paused."""
        self._timer.start()

    def quick_fix_for(self, diagnostic: SceneDiagnostic) -> Check | None:
        return quick_fix_for(diagnostic, self._scenes.current.tree, self.rules)

    def apply_quick_fixes(self, diagnostics: list[SceneDiagnostic]) -> None:
        """Applies the diagnostics' quick fixes as one undo step, skipping those that an edit has since resolved."""
        self._scenes.commit_pending()
        physics = self._scenes.current.physics
        current = {(it.node, it.diagnostic.code) for it in check_world(physics, checks=self.rules)}
        labels = [check.fix_label for it in diagnostics if (check := self.quick_fix_for(it))]
        with self._scenes.current.document.begin(labels[0] if labels else "") as transaction:
            for diagnostic in diagnostics:
                is_current = (diagnostic.node, diagnostic.diagnostic.code) in current
                if is_current and (check := self.quick_fix_for(diagnostic)):
                    check.fix(transaction, diagnostic.node, physics)
        self.run()

    def close(self) -> None:
        self._timer.stop()

    def _forget(self) -> None:
        self.diagnostics = []

    def _run_if_idle(self) -> None:
        """Postpones the check during a drag, since checking the whole scene would stall it."""
        if self._scenes.current.document.has_open_transaction:
            self.schedule()
        else:
            self.run()
