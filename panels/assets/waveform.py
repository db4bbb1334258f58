"""Decodes a sound for the Assets panel, and draws its waveform."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from diorama.panels.theme import COLORS
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.assets.sounds import read_sound
from diorama.runtime.geometry.rotations import Array

_PEAK_COUNT = 512


@dataclass(frozen=True, eq=False)
class Waveform:
    samples: bytes  # in the audio device's format
    seconds: float
    peaks: Array  # the loudness of each slice, where the loudest is 1


def read_waveform(content: AssetContent) -> Waveform:
    from diorama.runtime.host.audio.audio_device import device_samples  # SDL is slow to import

    sound = read_sound(content)
    if not (samples := device_samples(sound)):
        raise AssetError("It is too short to be heard.")
    values = np.frombuffer(samples, np.int16)
    starts = np.arange(_PEAK_COUNT) * len(values) // _PEAK_COUNT
    highest, lowest = (extreme.reduceat(values, starts).astype(float) for extreme in (np.maximum, np.minimum))
    peaks = np.maximum(highest, -lowest)
    return Waveform(samples, sound.seconds, peaks / max(peaks.max(), 1))


def length_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes else f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"


def draw_waveform(painter: QPainter, rect: QRect, waveform: Waveform, pitch: int, played: float = 1.0) -> None:
    """Draws a bar every `pitch` pixels. The bars past the share that has been `played` are grey."""
    count = max(rect.width() // pitch, 1)
    peaks = np.maximum.reduceat(waveform.peaks, np.arange(count) * _PEAK_COUNT // count)
    for index, peak in enumerate(peaks.tolist()):
        height = max(peak * rect.height(), pitch / 2)
        bar = QRectF(rect.left() + index * pitch, rect.top() + (rect.height() - height) / 2, pitch / 2, height)
        painter.fillRect(bar, QColor(COLORS["accent" if index < played * count else "off"]))


def waveform_thumbnail(waveform: Waveform, size: tuple[int, int]) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(QColor(COLORS["raised"]))
    with QPainter(image) as painter:
        draw_waveform(painter, image.rect().adjusted(8, 14, -8, -34), waveform, pitch=4)
        font = painter.font()
        font.setPixelSize(18)
        painter.setFont(font)
        painter.setPen(QColor(COLORS["dim"]))
        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        painter.drawText(image.rect().adjusted(0, 0, -6, -4), corner, length_text(waveform.seconds))
    return image
