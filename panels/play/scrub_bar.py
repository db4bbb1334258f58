"""The bar under the running game, for going back through its last minute."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QSlider, QStyle, QToolBar

from diorama.editor.play.play_mode import PlayMode
from diorama.panels.commands.actions import EditorActions
from diorama.panels.play.play_controller import PlayController
from diorama.panels.widgets.common import configured

_STEPS_PER_REPAINT = 15  # in a frame where any widget changes, Qt also repaints all that lies over the game
_MAX_SHOWN_STEP = 599_999  # after nearly three hours, the end of the text is cut off


class _JumpSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Moves the handle straight to the clicked position."""
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), event.pos().x(), self.width()))
        super().mousePressEvent(event)


class ScrubBar(QToolBar):
    def __init__(self, play_mode: PlayMode, player: PlayController, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="panelBar", iconSize=QSize(18, 18), visible=False)
        self._play_mode = play_mode
        self._play_controller = player
        self.slider = configured(_JumpSlider(Qt.Orientation.Horizontal), focusPolicy=Qt.FocusPolicy.NoFocus, pageStep=0)
        self.slider.setToolTip("Drag to look back through the last minute")
        self.slider.valueChanged.connect(player.show_step)
        self.time = configured(QLabel(), objectName="dim", indent=8)
        # Otherwise each new text would have the whole window laid out again.
        self.time.setFixedSize(self.fontMetrics().size(0, _time_text(_MAX_SHOWN_STEP)) + QSize(12, 4))
        actions.add_to(self, "step_back pause step")
        self.addWidget(self.slider)
        self.addWidget(self.time)
        actions.add_to(self, "rewind - free_camera timeline save_tape")
        player.changed.connect(self._refresh)
        player.advanced.connect(self._on_game_advanced)

    def _on_game_advanced(self) -> None:
        play = self._play_mode.run
        if play and (
            self._play_controller.paused or play.replay_buffer.last_step - self.slider.maximum() >= _STEPS_PER_REPAINT
        ):
            self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self._play_mode.run is not None)
        if play := self._play_mode.run:
            self.slider.blockSignals(True)
            self.slider.setRange(play.replay_buffer.first_step, play.replay_buffer.last_step)
            self.slider.setValue(play.step_shown)
            self.slider.blockSignals(False)
            self.time.setText(_time_text(play.step_shown))


def _time_text(step: int) -> str:
    return f"{step / 60:.2f} s  ·  step {step:,}"
