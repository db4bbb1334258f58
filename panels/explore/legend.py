"""The legend of Explore's map, which also says that the map is an estimate, or is out of date."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from diorama.editor.exploring.colors import MAP_COLORS
from diorama.editor.session import Session
from diorama.panels.theme import COLORS, swatch_icon
from diorama.panels.widgets.common import configured

_MARGIN, _SWATCH = 8, 11


class ExploreLegend(QFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet("QLabel { background: transparent; font-size: 11px; }")
        self._session = session
        grid = configured(QGridLayout(self), spacing=4)
        grid.setContentsMargins(10, 7, 10, 8)
        grid.setColumnStretch(1, 1)
        self.title = QLabel()
        grid.addWidget(self.title, 0, 0, 1, 2)
        for row, (text, color) in enumerate(MAP_COLORS.items(), 1):
            swatch = QLabel(pixmap=swatch_icon(color, filled=True).pixmap(_SWATCH))
            swatch.setStyleSheet(f"border: 1px solid {COLORS['off']};")
            grid.addWidget(swatch, row, 0, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(QLabel(text), row, 1)
        for signal in (session.explore.changed, session.walkable.changed):
            signal.connect(self._refresh)
        parent.installEventFilter(self)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        explore = self._session.explore
        self.setVisible(bool(explore.painted_cells) and not self._session.walkable.is_shown)
        is_stale = explore.results.is_stale
        self.title.setText("Map is out of date" if is_stale else "Estimated reach")
        self.title.setStyleSheet(f"font-weight: 600; color: {COLORS['warning' if is_stale else 'text']};")
        self._place()

    def _place(self) -> None:
        if holder := self.parentWidget():
            self.adjustSize()
            self.move(holder.width() - self.width() - _MARGIN, holder.height() - self.height() - _MARGIN)
