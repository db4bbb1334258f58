"""The tab bar, with a tab for each open scene."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar

from editor.session import Session
from panels.theme import icon, plain_menu_text, plain_tip
from panels.widgets import configured, icon_button
from runtime.scene.scene_file import SUFFIX


class SceneTabs(QTabBar):
    close_asked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="scenes", expanding=False, drawBase=False, focusPolicy=Qt.FocusPolicy.NoFocus)
        self._session = session
        self.currentChanged.connect(lambda index: session.switch_to(session.workspaces[index]))
        session.history_changed.connect(self._refresh)
        self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self._ask_to_close(self.tabAt(event.position().toPoint()))
        super().mouseReleaseEvent(event)

    def _ask_to_close(self, index: int) -> None:
        if index >= 0:
            self.close_asked.emit(self._session.workspaces[index])

    def _refresh(self) -> None:
        workspaces = self._session.workspaces
        names = Counter(it.document.name for it in workspaces)
        with QSignalBlocker(self):
            while self.count() > len(workspaces):
                self.removeTab(self.count() - 1)
            while self.count() < len(workspaces):
                index = self.addTab("")
                button = icon_button("close", "Close", partial(self._ask_to_close, index), side=13)
                self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
            for index, workspace in enumerate(workspaces):
                document, dimension = workspace.document, workspace.tree.dimension
                folder = f" ({document.path.parent.name})" if document.path and names[document.name] > 1 else ""
                text = document.name.removesuffix(SUFFIX) + folder + (" •" if document.is_modified else "")
                self.setTabText(index, plain_menu_text(text))
                self.setTabIcon(
                    index, icon("mdi6.cube-outline" if dimension == 3 else "mdi6.square-outline", f"{dimension}d")
                )
                self.setTabToolTip(index, plain_tip(str(document.path or "Not saved yet")))
            self.setCurrentIndex(workspaces.index(self._session.workspace))
