"""The names of the tracks, to the left of the dope sheet and the curves."""

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import SAME_TIME_SECONDS
from diorama.panels.animation.key_commands import KeyCommands
from diorama.panels.animation.rows import ROW_HEIGHT, Row, TrackRows
from diorama.panels.animation.time_axis import RULER_HEIGHT
from diorama.panels.theme import COLORS, icon, node_icon, plain_tooltip
from diorama.panels.widgets.common import configured, text_button
from diorama.runtime.nodes.keyframes.player import AnimationPlayer

_RELATIVE_TIP = "Its keys are relative to the node's own value, so the clip works wherever the node stands."


class TrackList(QWidget):
    def __init__(self, editor: ClipEditor, rows: TrackRows, commands: KeyCommands) -> None:
        super().__init__()
        self._editor, self._rows, self._commands = editor, rows, commands
        self.setMinimumWidth(130)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.add_button = configured(text_button(), objectName="", text="Add Track", icon=icon("mdi6.plus", "go"))
        self.add_button.setParent(self)
        self.add_button.setGeometry(2, 1, self.add_button.sizeHint().width(), RULER_HEIGHT - 2)
        self.add_button.clicked.connect(lambda: commands.add_track(self.add_button))
        for signal in (editor.changed, editor.playhead.moved):
            signal.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLORS["panel"]))
            painter.setClipRect(self.rect().adjusted(0, RULER_HEIGHT, 0, 0))
            for row, rect in self._rows.in_view(self.width(), self.height()):
                self._paint_row(painter, row, rect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        editor, row = self._editor, self._rows.at(event.position().y())
        if not row or event.button() != Qt.MouseButton.LeftButton:
            return
        if not self._is_on_button(row, event.position().x()):
            if row.node and not isinstance(row.node, AnimationPlayer):  # which would open its own clips
                editor.scene.selection.set([row.node])
            editor.select((), row.tracks[0])
        elif row.is_heading:
            self._commands.add_track(self.add_button, row.node)
        else:
            self._commands.insert(row.tracks, editor.playhead.time)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (row := self._rows.at(event.position().y())) and not self._is_on_button(row, event.position().x()):
            self._editor.select(self._editor.refs_of(row.tracks))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if row := self._rows.at(event.pos().y()):
            self._editor.select(self._editor.selection, row.tracks[0])
            self._commands.track_menu(row, self.add_button).popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._rows.scroll_bar, event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = self._tip(row, event.pos().x()) if (row := self._rows.at(event.pos().y())) else ""
            QToolTip.showText(event.globalPos(), tip and plain_tooltip(tip), self)
            return True
        return super().event(event)

    def _is_on_button(self, row: Row, x: float) -> bool:
        return not row.fault and x >= self.width() - ROW_HEIGHT

    def _tip(self, row: Row, x: float) -> str:
        if self._is_on_button(row, x):
            return "Add a track for this node" if row.is_heading else "Insert a key at the playhead"
        if row.fault or not row.node:
            return row.fault
        if row.is_heading:
            return row.node.path
        return _RELATIVE_TIP if self._editor.tracks[row.tracks[0]].offset else ""

    def _paint_row(self, painter: QPainter, row: Row, rect: QRectF) -> None:
        track, top = self._editor.tracks[row.tracks[0]], int(rect.top()) + 4
        if row.is_heading or row.tracks[0] == self._editor.current_track:
            painter.fillRect(rect, QColor(COLORS["raised" if row.is_heading else "selected"]))
        if row.is_heading and row.node:
            node_icon(row.node).paint(painter, QRect(6, top, 16, 16))
        if row.fault:
            button = icon("mdi6.alert", "error")
        elif row.is_heading:
            button = icon("mdi6.plus", "dim")
        elif any(abs(key.time - self._editor.playhead.time) < SAME_TIME_SECONDS for key in track.keys):
            button = icon("mdi6.rhombus", "accent")
        else:
            button = icon("mdi6.rhombus-outline", "dim")
        button.paint(painter, QRect(self.width() - 20, top, 16, 16))
        room, metrics = rect.adjusted(28, 0, -ROW_HEIGHT, 0), painter.fontMetrics()
        label = metrics.elidedText(row.label, Qt.TextElideMode.ElideMiddle, int(room.width()))
        painter.setPen(QColor(COLORS["error" if row.fault else "text"]))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, label)
        if track.offset and not row.is_heading:
            room.setLeft(room.left() + metrics.horizontalAdvance(label) + 6)
            painter.setPen(QColor(COLORS["dim"]))
            note = metrics.elidedText("relative", Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, note)
