"""Runs the Settle simulation in real time, on a timer."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.simulation.settle import SettleSimulation
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.game import Game

_MAX_STEPS_PER_FRAME = 12


class SettleController(QObject):
    changed = Signal()

    def __init__(self, scenes: OpenScenes, parent: QObject) -> None:
        super().__init__(parent)
        self._scenes = scenes
        self.simulation: SettleSimulation | None = None
        self._last_time = 0.0
        self._timer = QTimer(self, interval=round(1000 * Game.dt))
        self._timer.timeout.connect(self._advance)

    def toggle(self) -> None:
        """Starts settling the selection, or stops a running simulation and keeps its poses. Raises EditError."""
        if self.simulation:
            self.simulation.commit()
            self.close()
            return
        edited_scene = self._scenes.current
        self.simulation = SettleSimulation(edited_scene, edited_scene.selection.nodes)
        self._last_time = time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def close(self) -> None:
        if self.simulation:
            self._timer.stop()
            self.simulation.close()
            self.simulation = None
            self.changed.emit()

    def _advance(self) -> None:
        assert self.simulation
        now = time.perf_counter()
        elapsed = now - self._last_time
        self._last_time = now
        self.simulation.advance(min(max(round(elapsed / Game.dt), 1), _MAX_STEPS_PER_FRAME))
        if not self.simulation.is_running:
            self.close()
