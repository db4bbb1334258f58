"""The list of findings, under a heading for each status, with what Explore did not try at its end."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from diorama.editor.exploring.report import Finding, Status
from diorama.panels.explore.badges import badge
from diorama.panels.theme import COLORS, icon, plain_tooltip

_Index = QModelIndex | QPersistentModelIndex
_LINE, _BADGE, _MARGIN, _TEXT_LEFT, _WATCH_WIDTH = 26, 18, 10, 36, 34
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class Row(NamedTuple):
    """A row with a title and no finding is a heading."""

    title: str = ""
    aside: str = ""  # at the right of the title
    paragraph: str = ""  # under the title
    finding: Finding | None = None


class FindingList(QListWidget):
    chosen = Signal(object)  # the finding
    watch_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.is_stale = False
        self.setItemDelegate(_RowDelegate(self))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)

    def show_findings(self, findings: Sequence[Finding], not_tried: Sequence[str], selected: Finding | None) -> None:
        """Keeps the items that there are, so that the list stays where it is scrolled to."""
        old_selected = self._current_finding()
        self.rows = _rows_of(findings, not_tried)
        with QSignalBlocker(self):
            while self.count() > len(self.rows):
                self.takeItem(self.count() - 1)
            for index, row in enumerate(self.rows):
                if index == self.count():
                    self.addItem(QListWidgetItem())
                _fill_item(self.item(index), row)
            self.setAutoScroll(bool(selected and not (old_selected and old_selected.key == selected.key)))
            self.setCurrentRow(next((i for i, it in enumerate(self.rows) if selected and it.finding is selected), -1))
            self.setAutoScroll(True)
        self.scheduleDelayedItemsLayout()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (finding := self._finding_at(point)):
            self.setFocus()
            (self.watch_requested if self._is_over_watch(point) else self.chosen).emit(finding)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (finding := self._finding_at(point)) and not self._is_over_watch(point):
            self.watch_requested.emit(finding)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._is_over_watch(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self._current_finding()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before:
            self.watch_requested.emit(before)
            return
        super().keyPressEvent(event)
        if (finding := self._current_finding()) and finding is not before:
            self.chosen.emit(finding)

    def _current_finding(self) -> Finding | None:
        return self.rows[self.currentRow()].finding if self.currentRow() >= 0 else None

    def _finding_at(self, point: QPoint) -> Finding | None:
        index = self.indexAt(point)
        return self.rows[index.row()].finding if index.isValid() else None

    def _is_over_watch(self, point: QPoint) -> bool:
        finding = self._finding_at(point)
        return bool(finding and finding.proof) and point.x() >= self.viewport().width() - _WATCH_WIDTH


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: FindingList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        row, width = self._view.rows[index.row()], self._view.viewport().width()
        height = _LINE if row.finding else _LINE + 6 if row.title else 0
        if row.paragraph:
            space = _paragraph_rect(row, QRect(0, 0, width, 10_000))
            height += option.fontMetrics.boundingRect(space, _WRAPPED, row.paragraph).height() + 4
        return QSize(width, height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, rect = self._view.rows[index.row()], option.rect
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        is_hovered = bool(row.finding and option.state & QStyle.StateFlag.State_MouseOver)
        painter.save()
        if is_selected or is_hovered:
            painter.fillRect(rect, QColor(COLORS["selected" if is_selected else "raised"]))
        painter.setOpacity(0.55 if self._view.is_stale else 1)
        painter.setPen(QColor(COLORS["text" if is_selected else "dim"]))
        painter.drawText(_paragraph_rect(row, rect), _WRAPPED, row.paragraph)
        if row.finding:
            _paint_finding(painter, option, row, row.finding, is_selected or is_hovered)
        elif row.title:
            font = QFont(option.font)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.drawText(rect.adjusted(_MARGIN, 6, -_MARGIN, 0), _LEFT, row.title)
        painter.restore()


def _paint_finding(painter: QPainter, option: QStyleOptionViewItem, row: Row, finding: Finding, is_lit: bool) -> None:
    rect, metrics = option.rect, option.fontMetrics
    top = rect.top() + (_LINE - _BADGE) // 2
    badge(finding.status).paint(painter, QRect(rect.left() + _MARGIN, top, _BADGE, _BADGE))
    if finding.proof:
        place = QRect(rect.right() - _WATCH_WIDTH + 8, top, _BADGE, _BADGE)
        icon("mdi6.play", "go" if is_lit else "off").paint(painter, place)
    line = QRect(rect.left() + _TEXT_LEFT, rect.top(), rect.width() - _TEXT_LEFT - _WATCH_WIDTH, _LINE)
    painter.drawText(line, _RIGHT, row.aside)
    painter.setPen(QColor(COLORS["text"]))
    room = line.width() - metrics.horizontalAdvance(row.aside) - 8
    painter.drawText(line, _LEFT, metrics.elidedText(row.title, Qt.TextElideMode.ElideMiddle, room))


def _paragraph_rect(row: Row, rect: QRect) -> QRect:
    return rect.adjusted(_TEXT_LEFT, _LINE - 3, -_MARGIN, 0) if row.finding else rect.adjusted(_MARGIN, 0, -_MARGIN, 0)


def _rows_of(findings: Sequence[Finding], not_tried: Sequence[str]) -> list[Row]:
    rows = []
    for status, group in groupby(findings, lambda it: it.status):
        members = list(group)
        rows.append(Row(status.value if status is Status.WIN else f"{status.value} ({len(members):,})"))
        rows += [Row(it.title, "", it.detail, it) if it.problem else Row(it.title, it.detail, "", it) for it in members]
    if not_tried:
        rows += [Row("Not tried"), *(Row(paragraph=it) for it in not_tried)]
    return rows


def _fill_item(item: QListWidgetItem, row: Row) -> None:
    """The delegate paints from the row. The item's text is for screen readers and for type-ahead."""
    item.setText(" ".join(filter(None, (row.title, row.aside, row.paragraph))))
    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if row.finding else Qt.ItemFlag.NoItemFlags)
    item.setToolTip(plain_tooltip(row.finding.path) if row.finding and row.finding.path else "")
