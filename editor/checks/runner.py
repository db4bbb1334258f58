"""Keeps the diagnostics of the current scene up to date, and applies their quick fixes."""

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.checks import check_world, quick_fix_for
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.tree.validation import SceneDiagnostic

_DELAY_MILLISECONDS = 150


class CheckRunner(QObject):
    changed = Signal()  # emitted after every check, even one that found the same diagnostics

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self._scenes = scenes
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
        self.diagnostics = check_world(self._scenes.current.physics)
        self.changed.emit()

    def schedule(self) -> None:
        """Checks the current scene once the user has paused."""
        self._timer.start()

    def apply_quick_fixes(self, diagnostics: list[SceneDiagnostic]) -> None:
        """Applies the diagnostics' quick fixes as one undo step, skipping those that an edit has since resolved."""
        self._scenes.commit_pending()
        physics = self._scenes.current.physics
        current = {(it.node, it.diagnostic.code) for it in check_world(physics)}
        labels = [rule.fix_label for it in diagnostics if (rule := quick_fix_for(it, physics))]
        with self._scenes.current.document.begin(labels[0] if labels else "") as transaction:
            for diagnostic in diagnostics:
                is_current = (diagnostic.node, diagnostic.diagnostic.code) in current
                if is_current and (rule := quick_fix_for(diagnostic, physics)):
                    rule.fix(transaction, diagnostic.node)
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
