"""The undo history dock. A click on a step undoes or redoes up to that step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QUndoView

from editor.session import Session
from panels.theme import icon
from panels.widgets import configured


class HistoryPanel(QUndoView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, emptyLabel="As it was opened", uniformItemSizes=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setCleanIcon(icon("mdi6.content-save-outline", "dim"))
        self._session = session
        session.workspace_changed.connect(self._follow)
        session.play_changed.connect(lambda: self.setEnabled(session.play is None))
        self._follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.workspace.document.cancel_gesture()  # the history must not change during a gesture
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._session.workspace.document.cancel_gesture()
        super().keyPressEvent(event)

    def _follow(self) -> None:
        self.setStack(self._session.workspace.document.history)
