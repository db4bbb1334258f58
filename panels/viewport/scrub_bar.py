"""The bar under the running game, for going back through its last minute."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QSlider, QStyle, QToolBar

from editor.session import Session
from panels.widgets import configured

if TYPE_CHECKING:
    from panels.actions import Actions
    from panels.player import Player

_STEPS_A_REPAINT = 6


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Moves the handle straight to the clicked position."""
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), event.pos().x(), self.width()))
        super().mousePressEvent(event)


class ScrubBar(QToolBar):
    def __init__(self, session: Session, player: Player, actions: Actions) -> None:
        super().__init__()
        configured(self, objectName="panelBar", iconSize=QSize(18, 18), visible=False)
        self._session, self._player = session, player
        self.slider = configured(_Slider(Qt.Orientation.Horizontal), focusPolicy=Qt.FocusPolicy.NoFocus, pageStep=0)
        self.slider.setToolTip("Drag to look back through the last minute")
        self.slider.valueChanged.connect(player.show_step)
        self.time = configured(QLabel(), objectName="dim", indent=8, minimumWidth=135)
        actions.fill(self, "step_back pause step")
        self.addWidget(self.slider)
        self.addWidget(self.time)
        actions.fill(self, "rewind - free_camera timeline save_tape")
        player.changed.connect(self._refresh)
        player.advanced.connect(self._follow_ticks)

    def _follow_ticks(self) -> None:
        play = self._session.play
        if play and (self._player.paused or play.film.last - self.slider.maximum() >= _STEPS_A_REPAINT):
            self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self._session.play is not None)
        if play := self._session.play:
            self.slider.blockSignals(True)
            self.slider.setRange(play.film.first, play.film.last)
            self.slider.setValue(play.step_shown)
            self.slider.blockSignals(False)
            self.time.setText(f"{play.step_shown / 60:.2f} s  ·  step {play.step_shown:,}")
