"""The tab bar, with a tab for each open scene."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar

from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.theme import icon, plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import configured, icon_button
from diorama.runtime.scene.scene_file import SUFFIX


class SceneTabs(QTabBar):
    close_requested = Signal(object)

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        configured(self, objectName="scenes", expanding=False, drawBase=False, focusPolicy=Qt.FocusPolicy.NoFocus)
        self._scenes = scenes
        self.currentChanged.connect(lambda index: scenes.switch_to(scenes.all[index]))
        scenes.history_changed.connect(self._refresh)
        self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self._request_close(self.tabAt(event.position().toPoint()))
        super().mouseReleaseEvent(event)

    def _request_close(self, index: int) -> None:
        if index >= 0:
            self.close_requested.emit(self._scenes.all[index])

    def _refresh(self) -> None:
        edited_scenes = self._scenes.all
        names = Counter(it.document.name for it in edited_scenes)
        with QSignalBlocker(self):
            while self.count() > len(edited_scenes):
                self.removeTab(self.count() - 1)
            while self.count() < len(edited_scenes):
                index = self.addTab("")
                button = icon_button("close", "Close", partial(self._request_close, index), side=13)
                button.setParent(self)  # PySide6 6.8 would free it otherwise
                self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
            for index, edited_scene in enumerate(edited_scenes):
                document, dimension = edited_scene.document, edited_scene.tree.dimension
                folder = f" ({document.path.parent.name})" if document.path and names[document.name] > 1 else ""
                text = document.name.removesuffix(SUFFIX) + folder + (" •" if document.is_modified else "")
                self.setTabText(index, plain_menu_text(text))
                self.setTabIcon(
                    index, icon("mdi6.cube-outline" if dimension == 3 else "mdi6.square-outline", f"{dimension}d")
                )
                self.setTabToolTip(index, plain_tooltip(str(document.path or "Not saved yet")))
            self.setCurrentIndex(edited_scenes.index(self._scenes.current))
