"""The legend of the walkable surface, which also says whose surface it is and why there may be none."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from diorama.editor.walkable.colors import CUT_OFF_COLOR, REACHED_COLOR
from diorama.editor.walkable.tracker import WalkableTracker
from diorama.panels.theme import COLORS
from diorama.panels.viewport.corner_legend import CornerLegend, swatch_label
from diorama.panels.widgets.common import configured

_WIDTH = 262
_MAX_NAME_PIXELS = 130
_KEY = {"It can walk here": REACHED_COLOR, "It could stand here, but can't walk here": CUT_OFF_COLOR}


class WalkableLegend(CornerLegend):
    def __init__(self, tracker: WalkableTracker, parent: QWidget) -> None:
        super().__init__(parent)
        self._tracker = tracker
        self.title, self.sizes, self.status = (_label("") for _ in range(3))
        self.title.setStyleSheet("font-weight: 600;")
        self.sizes.setStyleSheet(f"color: {COLORS['dim']};")
        self.status.setStyleSheet(f"color: {COLORS['accent']};")
        self._key: list[QLabel] = []
        for row, (text, color) in enumerate(_KEY.items(), 2):
            self._key += [swatch_label(color), _label(text)]
            for column, label in enumerate(self._key[-2:]):
                self.grid.addWidget(label, row, column)
        for row, label in ((0, self.title), (1, self.sizes), (4, self.status)):
            self.grid.addWidget(label, row, 0, 1, 2)
        tracker.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        tracker, subject = self._tracker, self._tracker.subject
        self.setVisible(tracker.is_shown)
        if not tracker.is_shown:
            return
        name = subject and self.fontMetrics().elidedText(
            subject.node.name, Qt.TextElideMode.ElideRight, _MAX_NAME_PIXELS
        )
        self.title.setText(f"Walkable surface for {name}" if name else "Walkable surface")
        for label, text in ((self.sizes, self._sizes_text()), (self.status, self._status_text())):
            label.setText(text)
            label.setVisible(bool(text))
        for label in self._key:
            label.setVisible(tracker.picture is not None)
        self.place()

    def _sizes_text(self) -> str:
        if not (subject := self._tracker.subject):
            return ""
        agent, unit = subject.walker.agent, "m" if subject.node.dimension == 3 else "px"
        width = f"{round(2 * agent.radius, 2):g}"
        if subject.walker.is_top_down:
            return f"{width} {unit} wide, and moves every way"
        size = f"{width} × {round(agent.height, 2):g} {unit}"
        return f"{size}, step {agent.step_height:g} {unit}, slope {agent.max_slope:g}°"

    def _status_text(self) -> str:
        tracker, picture = self._tracker, self._tracker.picture
        if picture is None:
            nobody = "Add a player, or select a character or a node that has Find Path on."
            return "Working it out…" if tracker.is_working else tracker.refusal or nobody
        if picture.region < 0:
            return "It is not over any floor that it fits on."
        if picture.is_target_cut_off:
            return "There is no way to its target from here."
        if picture.surface.is_cropped:
            return "The floor is huge, so only the part around the other bodies is shown."
        return "The level is large, so narrow gaps may be missed." if picture.surface.is_coarse else ""

    def wanted_size(self) -> QSize:
        return QSize(_WIDTH, self.grid.totalHeightForWidth(_WIDTH))


def _label(text: str) -> QLabel:
    return configured(QLabel(text), textFormat=Qt.TextFormat.PlainText, wordWrap=True)
