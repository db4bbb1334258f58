"""Keeps a dock widget for each registered dock, arranges them, and saves and restores the user's arrangement."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QTabWidget

from diorama.editor.registry import Registry
from diorama.editor.settings.user_settings import open_settings
from diorama.panels.docks.dock import Dock
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.digit_shortcuts import DigitShortcuts

_Area = Qt.DockWidgetArea
_WINDOW_FRAME = QSize(0, 40)  # room for a title bar


class DockLayout:
    def __init__(self, window: QMainWindow, viewport_dock: QDockWidget) -> None:
        self._window, self._viewport_dock = window, viewport_dock
        self._default_state = QByteArray()
        self._added_later: set[str] = set()  # the ids of the docks that the default state lacks
        self.docks: dict[str, QDockWidget] = {}
        self.panels_menu = QMenu("&Panels", window)
        self.registry: Registry[Dock] = Registry("dock")
        self.registry.observe(self._add, self._remove)
        self._digit_shortcuts = DigitShortcuts(window)
        window.installEventFilter(self._digit_shortcuts)
        viewport_dock.installEventFilter(self._digit_shortcuts)
        window.resize(QSize(1440, 900).boundedTo(window.screen().availableSize() - _WINDOW_FRAME))
        centre = QMainWindow(window)  # its own dock area, so that the viewport can float
        centre.setWindowFlags(Qt.WindowType.Widget)
        centre.addDockWidget(_Area.TopDockWidgetArea, viewport_dock)
        window.setCentralWidget(centre)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)

    def raise_dock(self, id: str) -> None:
        if dock_widget := self.docks.get(id):
            dock_widget.show()
            dock_widget.raise_()

    def restore(self) -> None:
        """Restores the saved layout. Call it once the window has its toolbars, since `reset` returns to that state."""
        self._apply_sizes(list(self.registry))
        self._default_state = self._window.saveState()
        self._added_later.clear()
        self._window.restoreGeometry(open_settings().value("geometry", QByteArray()))  # type: ignore[arg-type]
        self._window.restoreState(open_settings().value("layout", QByteArray()))  # type: ignore[arg-type]

    def save(self) -> None:
        open_settings().setValue("geometry", self._window.saveGeometry())
        open_settings().setValue("layout", self._window.saveState())

    def reset(self) -> None:
        self._window.restoreState(self._default_state)
        for dock in self.registry:
            if dock.id in self._added_later:
                self._place(dock)
        self._viewport_dock.setFloating(False)
        self._apply_sizes(list(self.registry))

    def _add(self, dock: Dock) -> None:
        dock_widget = configured(QDockWidget(dock.title, self._window), objectName=dock.id)
        dock_widget.setWidget(dock.widget)  # last, since Qt styles a widget's whole tree at each change of parent
        dock_widget.visibilityChanged.connect(partial(self._on_visibility_changed, dock))
        dock_widget.installEventFilter(self._digit_shortcuts)
        self.docks[dock.id] = dock_widget
        self._added_later.add(dock.id)
        self.panels_menu.addAction(dock_widget.toggleViewAction())
        if not self._window.restoreDockWidget(dock_widget):
            self._place(dock)
            self._apply_sizes([dock])

    def _remove(self, dock: Dock) -> None:
        dock_widget, state = self.docks[dock.id], self._window.saveState()
        self.panels_menu.removeAction(dock_widget.toggleViewAction())
        self._window.removeDockWidget(dock_widget)
        dock_widget.visibilityChanged.disconnect()
        dock.widget.setParent(None)
        dock_widget.setParent(None)  # or a dock that is added again at once would share its name with this one
        dock_widget.deleteLater()
        del self.docks[dock.id]
        self._window.restoreState(state)  # Qt then keeps the dock's place, for when it is added again

    def _place(self, dock: Dock) -> None:
        dock_widget = self.docks[dock.id]
        dock_widget.setFloating(False)
        self._window.addDockWidget(dock.area, dock_widget)
        dock_widget.show()
        if first_tab := self.docks.get(dock.tabbed_with):
            self._window.tabifyDockWidget(first_tab, dock_widget)
            first_tab.raise_()

    def _apply_sizes(self, docks: list[Dock]) -> None:
        self._resize(Qt.Orientation.Horizontal, {dock.id: dock.width for dock in docks if dock.width})
        self._resize(Qt.Orientation.Vertical, {dock.id: dock.height for dock in docks if dock.height})

    def _on_visibility_changed(self, dock: Dock, is_in_view: bool) -> None:
        if is_in_view and self.docks[dock.id].height() < dock.height_in_view:
            self._resize(Qt.Orientation.Vertical, {dock.id: dock.height_in_view})
        if dock.set_in_view:
            dock.set_in_view(is_in_view)

    def _resize(self, orientation: Qt.Orientation, pixels: dict[str, int]) -> None:
        self._window.resizeDocks([self.docks[id] for id in pixels], list(pixels.values()), orientation)
