"""The sprite sheet, on which the mouse picks an animation's frames."""

import itertools
import math
from collections import defaultdict

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from diorama.panels.theme import COLORS
from diorama.panels.widgets.pictures import checker_brush, qimage_of, qt_color
from diorama.panels.widgets.zoom_view import ZoomView
from diorama.runtime.assets.sprite_sheet import SpriteSheet

_MIN_GRID_PIXELS = 8  # smaller frames have no outlines, which would hide them
_MIN_NUMBER_PIXELS = 28

Place = tuple[int, int]  # a column and a row


class SheetPicker(ZoomView):
    clicked = Signal(int)
    dragged_over = Signal(list)  # a block of frames, row by row from the corner at which the drag began

    def __init__(self) -> None:
        super().__init__()
        self.empty_text = ""
        self._sheet: SpriteSheet | None = None
        self._count = self._columns = self._rows = 1
        self._is_rearranged = False
        self._places_by_frame: dict[int, list[int]] = {}
        self._drag_start: Place | None = None
        self._pointed: list[int] = []
        self.setMinimumSize(320, 160)

    def sizeHint(self) -> QSize:
        return QSize(680, 340)

    def show_sheet(self, sheet: SpriteSheet | None, loose_frames: int = 0) -> None:
        """With `loose_frames`, it shows so many frames in rows that suit the view, and not as the image has them."""
        self._sheet, self._is_rearranged = sheet, bool(loose_frames)
        if sheet:
            width, height = sheet.cell
            self._count = loose_frames or len(sheet)
            self._columns = sheet.columns_and_rows[0]
            if loose_frames:
                self._columns = min(math.ceil(math.sqrt(2.5 * loose_frames * height / width)), loose_frames)
            self._rows = math.ceil(self._count / self._columns)
            size = (self._columns * width, self._rows * height) if loose_frames else sheet.image.size
            self.set_content_size(QSizeF(*size))
        self.update()

    def show_picked(self, frames: list[int]) -> None:
        self._places_by_frame = defaultdict(list)
        for place, frame in enumerate(frames, start=1):
            self._places_by_frame[frame].append(place)
        self.update()

    def frame_rect(self, frame: int) -> QRectF:
        """Returns where a frame is in the widget."""
        assert self._sheet
        (row, column), (width, height) = divmod(frame, self._columns), self._sheet.cell
        return self.to_view.mapRect(QRectF(column * width, row * height, width, height))

    def paint(self, painter: QPainter) -> None:
        if not (sheet := self._sheet):
            painter.setPen(QColor(COLORS["dim"]))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, self.empty_text)
            return
        image, side = qimage_of(sheet.image), min(sheet.cell) * self.zoom
        corners = self._place_near(QPointF()), self._place_near(QPointF(self.width(), self.height()))
        in_view = self._block(*corners) if self._is_rearranged or side >= _MIN_GRID_PIXELS else []
        parts = [(self.to_view.mapRect(QRectF(image.rect())), QRectF(image.rect()))]
        if self._is_rearranged:
            parts = [(self.frame_rect(frame), QRectF(*sheet.region(frame))) for frame in in_view]
        for target, source in parts:
            painter.fillRect(target, checker_brush())
            painter.drawImage(target, image, source)
        for frame in in_view:
            painter.setPen(QColor(255, 255, 255, 70))
            painter.drawRect(self.frame_rect(frame))
        for frame in self._pointed:
            painter.fillRect(self.frame_rect(frame), qt_color(COLORS["accent"], 0.25))
        for frame, places in self._places_by_frame.items():
            if frame < self._count:
                self._paint_picked(painter, self.frame_rect(frame), places if side >= _MIN_NUMBER_PIXELS else [])

    def press(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._frames_at(event.position()):
            self._drag_start = self._place_near(event.position())
            self.move_pointer(event)

    def move_pointer(self, event: QMouseEvent) -> None:
        start, point = self._drag_start, event.position()
        self._pointed = self._block(start, self._place_near(point)) if start else self._frames_at(point)
        self.update()

    def release(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._drag_start:
            return
        frames, self._drag_start = self._pointed, None
        self.move_pointer(event)
        if len(frames) == 1:
            self.clicked.emit(frames[0])
        else:
            self.dragged_over.emit(frames)

    def leaveEvent(self, event: QEvent) -> None:
        if not self._drag_start:
            self._pointed = []
            self.update()

    def _paint_picked(self, painter: QPainter, rect: QRectF, places: list[int]) -> None:
        """Outlines a frame, and numbers it with its places in the animation."""
        accent = QColor(COLORS["accent"])
        painter.setPen(QPen(accent, 2))
        painter.drawRect(rect.adjusted(1, 1, -1, -1))
        if places:
            metrics = painter.fontMetrics()
            text = metrics.elidedText(", ".join(map(str, places)), Qt.TextElideMode.ElideRight, int(rect.width()) - 6)
            badge = QRectF(rect.topLeft(), QSizeF(metrics.horizontalAdvance(text) + 6, metrics.height()))
            painter.fillRect(badge, accent)
            painter.setPen(QColor(COLORS["field"]))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)

    def _frames_at(self, position: QPointF) -> list[int]:
        if not self._sheet:
            return []
        place = self._place_near(position)
        return [it for it in self._block(place, place) if self.frame_rect(it).contains(position)]

    def _place_near(self, position: QPointF) -> Place:
        assert self._sheet
        point, (width, height) = self.to_content(position), self._sheet.cell
        column, row = int(point.x() // width), int(point.y() // height)
        return min(max(column, 0), self._columns - 1), min(max(row, 0), self._rows - 1)

    def _block(self, start: Place, end: Place) -> list[int]:
        columns, rows = (
            range(first, last + 1) if last >= first else range(first, last - 1, -1)
            for first, last in zip(start, end, strict=True)
        )
        frames = (row * self._columns + column for row, column in itertools.product(rows, columns))
        return [frame for frame in frames if frame < self._count]
