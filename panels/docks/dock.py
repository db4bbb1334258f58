"""The `Dock` record, from which the window's dock widgets are built."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


@dataclass(frozen=True)
class Dock:
    """A panel, and where it stands until the user moves it. Saved layouts know it by its id."""

    id: str
    title: str
    widget: QWidget  # it is handed back without a parent when the dock is removed
    _: KW_ONLY
    area: Qt.DockWidgetArea = Qt.DockWidgetArea.RightDockWidgetArea
    tabbed_with: str = ""  # the id of a dock whose place it shares, as a further tab
    width: int = 0  # in pixels; at 0, Qt chooses
    height: int = 0
    height_in_view: int = 0  # it grows to this height when its tab is chosen
    set_in_view: Callable[[bool], None] | None = None  # is told whether the dock can be seen
