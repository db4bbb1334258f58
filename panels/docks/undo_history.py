"""The undo history dock. A click on a step undoes or redoes up to that step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QUndoView

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured


class UndoHistoryPanel(QUndoView):
    def __init__(self, scenes: OpenScenes, play_mode: PlayMode) -> None:
        super().__init__()
        configured(self, emptyLabel="As it was opened", uniformItemSizes=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setCleanIcon(icon("mdi6.content-save-outline", "dim"))
        self._scenes = scenes
        scenes.switched.connect(self._show_current_stack)
        play_mode.changed.connect(lambda: self.setEnabled(play_mode.run is None))
        self._show_current_stack()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._scenes.current.document.cancel_transaction()  # the history must not change during a gesture
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._scenes.current.document.cancel_transaction()
        super().keyPressEvent(event)

    def _show_current_stack(self) -> None:
        self.setStack(self._scenes.current.document.history)
