"""Shows an animation as it will play."""

import math

from PySide6.QtCore import QElapsedTimer, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from diorama.panels.theme import COLORS
from diorama.panels.widgets.pictures import checker_brush, qimage_of
from diorama.runtime.assets.sprite_clip import SpriteClip
from diorama.runtime.assets.sprite_sheet import SpriteSheet

_TICK_MILLISECONDS = 16


def paint_frame(painter: QPainter, area: QRectF, sheet: SpriteSheet, frame: int) -> None:
    """Draws a frame in the middle of an area, enlarged by a whole number so that its pixels stay even."""
    source = QRectF(*sheet.region(min(frame, len(sheet) - 1)))
    scale = min(area.width() / source.width(), area.height() / source.height())
    target = QRectF(area.topLeft(), source.size() * (math.floor(scale) or scale))
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < 1)
    painter.fillRect(target.toRect(), checker_brush())
    painter.drawImage(QRectF(target.toRect()), qimage_of(sheet.image), source)


class AnimationPreview(QWidget):
    playing_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.place = 0  # in the clip's frames
        self._sheet: SpriteSheet | None = None
        self._clip: SpriteClip | None = None
        self._is_paused = False
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        self.setFixedHeight(200)

    def sizeHint(self) -> QSize:
        return QSize(200, 200)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def show_clip(self, sheet: SpriteSheet | None, clip: SpriteClip | None) -> None:
        """A clip that differs from the last starts to play, unless the user has paused."""
        is_new, self._sheet, self._clip = clip != self._clip, sheet, clip
        if is_new and not self._is_paused:
            self._start()
        self.place = min(self.place, len(clip.frames) - 1) if clip else 0
        self.update()

    def toggle(self) -> None:
        self._is_paused = self.is_playing
        if self._is_paused:
            self._stop()
        else:
            self._start()

    def show_place(self, place: int) -> None:
        """Shows one of the clip's frames, if it is not playing."""
        if not self.is_playing:
            self.place = place
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLORS["field"]))
            if self._sheet and self._clip:
                paint_frame(painter, QRectF(self.rect()), self._sheet, self._clip.frames[self.place])

    def _start(self) -> None:
        self.place = 0
        self._clock.start()
        self._timer.start()
        self.playing_changed.emit()
        self.update()

    def _stop(self) -> None:
        self._timer.stop()
        self.playing_changed.emit()

    def _tick(self) -> None:
        place, has_finished = self._clip.step_at(self._clock.elapsed() / 1000) if self._clip else (0, True)
        if place != self.place:
            self.place = place
            self.update()
        if has_finished:
            self._stop()
