"""Runs the Settle simulation in real time, on a timer."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from editor.session import Session
from editor.settling import Settling
from runtime.game import Game

_MOST_STEPS_A_FRAME = 12


class Settler(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.settling: Settling | None = None
        self._last = 0.0
        self._timer = QTimer(self, interval=round(1000 * Game.dt))
        self._timer.timeout.connect(self._advance)

    def toggle(self) -> None:
        """Starts settling the selection, or stops a running simulation and keeps its poses. Raises Refused."""
        if self.settling:
            self.settling.keep()
            self.close()
            return
        workspace = self._session.workspace
        self.settling = Settling(workspace, workspace.selection.nodes)
        self._last = time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def close(self) -> None:
        if self.settling:
            self._timer.stop()
            self.settling.close()
            self.settling = None
            self.changed.emit()

    def _advance(self) -> None:
        assert self.settling
        now = time.perf_counter()
        elapsed = now - self._last
        self._last = now
        self.settling.advance(min(max(round(elapsed / Game.dt), 1), _MOST_STEPS_A_FRAME))
        if not self.settling.is_running:
            self.close()
