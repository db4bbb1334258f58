"""The default arrangement of the docks, and saving and restoring the user's own."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from diorama.panels.widgets.common import configured

_Area = Qt.DockWidgetArea
_TAB_GROUPS = (  # the docks of a group share one area, as tabs
    (_Area.LeftDockWidgetArea, ["Scene"]),
    (_Area.LeftDockWidgetArea, ["Assets"]),
    (_Area.RightDockWidgetArea, ["Inspector", "Input"]),
    (_Area.BottomDockWidgetArea, ["Problems", "Log", "History", "Timeline"]),
)
_WINDOW_FRAME = QSize(0, 40)  # room for a title bar
_TIMELINE_PIXELS = 270


class DockLayout:
    def __init__(self, window: QMainWindow, viewport_dock: QDockWidget, panels: Mapping[str, QWidget]) -> None:
        self._window, self._viewport_dock = window, viewport_dock
        window.resize(QSize(1440, 900).boundedTo(window.screen().availableSize() - _WINDOW_FRAME))
        centre = QMainWindow(window)  # its own dock area, so that the viewport can float
        centre.setWindowFlags(Qt.WindowType.Widget)
        centre.addDockWidget(_Area.TopDockWidgetArea, viewport_dock)
        window.setCentralWidget(centre)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.docks = {title: configured(QDockWidget(title, window), objectName=title) for title in panels}
        for area, titles in _TAB_GROUPS:
            for title in titles:
                self.docks[title].setWidget(panels[title])
                window.addDockWidget(area, self.docks[title])
            for title in titles[1:]:
                window.tabifyDockWidget(self.docks[titles[0]], self.docks[title])
            self.docks[titles[0]].raise_()
        self.docks["Timeline"].visibilityChanged.connect(self._make_room_for_timeline)
        self._size_docks()

    def restore(self) -> None:
        """Restores the saved layout. Call it once the window has its toolbars, since `reset` returns to that state."""
        self._default_state = self._window.saveState()
        self._window.restoreGeometry(QSettings().value("geometry", QByteArray()))  # type: ignore[arg-type]
        self._window.restoreState(QSettings().value("layout", QByteArray()))  # type: ignore[arg-type]

    def save(self) -> None:
        QSettings().setValue("geometry", self._window.saveGeometry())
        QSettings().setValue("layout", self._window.saveState())

    def reset(self) -> None:
        self._window.restoreState(self._default_state)
        self._viewport_dock.setFloating(False)
        self._size_docks()

    def _size_docks(self) -> None:
        self._resize(Qt.Orientation.Horizontal, Scene=266, Inspector=340)
        self._resize(Qt.Orientation.Vertical, Scene=420, Assets=380)
        self._resize(Qt.Orientation.Vertical, Problems=120)

    def _make_room_for_timeline(self, is_in_view: bool) -> None:
        if is_in_view and self.docks["Timeline"].height() < _TIMELINE_PIXELS:
            self._resize(Qt.Orientation.Vertical, Timeline=_TIMELINE_PIXELS)

    def _resize(self, orientation: Qt.Orientation, **pixels: int) -> None:
        self._window.resizeDocks([self.docks[title] for title in pixels], list(pixels.values()), orientation)
