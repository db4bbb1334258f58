"""The undo history dock. A click on a step undoes or redoes up to that step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QUndoView

from diorama.editor.session import Session
from diorama.panels.app.theme import icon
from diorama.panels.widgets.common import configured


class UndoHistoryPanel(QUndoView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, emptyLabel="As it was opened", uniformItemSizes=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setCleanIcon(icon("mdi6.content-save-outline", "dim"))
        self._session = session
        session.edited_scene_changed.connect(self._show_current_stack)
        session.play_changed.connect(lambda: self.setEnabled(session.play is None))
        self._show_current_stack()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.edited_scene.document.cancel_transaction()  # the history must not change during a gesture
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._session.edited_scene.document.cancel_transaction()
        super().keyPressEvent(event)

    def _show_current_stack(self) -> None:
        self.setStack(self._session.edited_scene.document.history)
