"""Writes a build on a worker thread, so that the editor's window keeps responding."""

from PySide6.QtCore import QObject, QThread, Signal

from diorama.editor.build_game.game_build import GameBuild
from diorama.runtime.scene.progress import Cancelled


class BuildJob(QThread):
    """Cancel it with `requestInterruption`. When it has finished, `error` is None, Cancelled or what went wrong."""

    progressed = Signal(int, str)  # the percentage done, and the current step

    def __init__(self, build: GameBuild, parent: QObject) -> None:
        super().__init__(parent)
        self.build = build
        self.error: Exception | None = None
        self._percent = -1

    def run(self) -> None:
        try:
            self.build.write(self._report)
        except Exception as error:
            self.error = error

    def _report(self, fraction: float, step: str) -> None:
        if self.isInterruptionRequested():
            raise Cancelled
        if (percent := int(fraction * 100)) != self._percent:
            self._percent = percent
            self.progressed.emit(percent, step)
