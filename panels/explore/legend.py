"""The legend of Explore's map, which also says that the map is an estimate, or is out of date."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from diorama.editor.exploring.colors import MAP_COLORS
from diorama.editor.session import Session
from diorama.panels.theme import COLORS
from diorama.panels.viewport.corner_legend import CornerLegend, swatch_label


class ExploreLegend(CornerLegend):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.title = QLabel()
        self.grid.addWidget(self.title, 0, 0, 1, 2)
        for row, (text, color) in enumerate(MAP_COLORS.items(), 1):
            swatch = swatch_label(color)
            swatch.setStyleSheet(f"border: 1px solid {COLORS['off']};")
            self.grid.addWidget(swatch, row, 0, Qt.AlignmentFlag.AlignCenter)
            self.grid.addWidget(QLabel(text), row, 1)
        for signal in (session.explore.changed, session.walkable.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        explore = self._session.explore
        self.setVisible(bool(explore.painted_cells) and not self._session.walkable.is_shown)
        is_stale = explore.results.is_stale
        self.title.setText("Map is out of date" if is_stale else "Estimated reach")
        self.title.setStyleSheet(f"font-weight: 600; color: {COLORS['warning' if is_stale else 'text']};")
        self.place()
