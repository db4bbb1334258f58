"""The strip at the bottom of the Assets panel that plays the selected sound."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from diorama.editor.session import Session
from diorama.panels.assets.waveform import Waveform, draw_waveform, length_text, read_waveform
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.panels.widgets.common import configured, hbox, icon_button
from diorama.runtime.assets.library import Asset

if TYPE_CHECKING:
    from diorama.runtime.host.audio.audio_device import AudioDevice

_CHANNEL = 0
_FRAME_MILLISECONDS = 40


class SoundPreview(QWidget):
    """It holds the audio device only while it plays, and gives it up before a game starts."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asset: Asset[Waveform] | None = None
        self._device: AudioDevice | None = None
        self._start_time = 0.0
        self._plays_when_loaded = False
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._follow_playback)
        self.button = icon_button("play", "", self.toggle, 20)
        self.length = configured(QLabel(), objectName="dim")
        self._plot = QWidget()
        layout = hbox(self.button, self._plot, self.length, spacing=6)
        layout.setContentsMargins(0, 2, 4, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFixedHeight(36)
        self.hide()
        session.assets.loaded.connect(self._on_loaded)
        session.play_mode.about_to_start.connect(self.stop)
        session.play_mode.changed.connect(self._refresh)

    @property
    def is_playing(self) -> bool:
        return self._device is not None

    @property
    def waveform(self) -> Waveform | None:
        return self._asset.value if self._asset else None

    def show_sound(self, file: Path | None) -> None:
        asset = self._session.assets.library.get(read_waveform, f"./{file.name}", file.parent) if file else None
        if asset is not self._asset:
            self._asset = asset
            self.stop()
            self.setVisible(asset is not None)

    def toggle(self) -> None:
        if self.is_playing:
            self.stop()
        elif not self._session.play_mode.run:
            self._plays_when_loaded = True
            self._on_loaded()

    def stop(self) -> None:
        self._plays_when_loaded = False
        self._timer.stop()
        if self._device:
            self._device.close()
        self._device = None
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            rect = self._plot.geometry()
            if waveform := self.waveform:
                played = (time.perf_counter() - self._start_time) / waveform.seconds if self.is_playing else 1
                draw_waveform(painter, rect, waveform, pitch=2, played=played)
            elif self._asset:
                painter.setPen(QColor(COLORS["warning" if self._asset.error else "dim"]))
                painter.drawText(
                    rect, Qt.AlignmentFlag.AlignVCenter, "Can't be played" if self._asset.error else "Loading…"
                )

    def _on_loaded(self) -> None:
        if self._plays_when_loaded and (waveform := self.waveform):
            self._plays_when_loaded = False
            self._play(waveform)
        if self._asset:
            self._refresh()

    def _play(self, waveform: Waveform) -> None:
        from diorama.runtime.host.audio.audio_device import AudioDevice

        try:
            self._device = AudioDevice(1)
        except OSError:
            self._session.messages.warned.emit("The sound can't be played, since no audio device could be opened.")
            return
        self._device.play(_CHANNEL, waveform.samples, loop=False)
        self._start_time = time.perf_counter()
        self._timer.start()

    def _follow_playback(self) -> None:
        if self._device and self._device.is_playing(_CHANNEL):
            self.update()
        else:
            self.stop()

    def _refresh(self) -> None:
        waveform, error = self.waveform, self._asset.error if self._asset else ""
        self.button.setEnabled(not error and not self._session.play_mode.run)
        self.button.setIcon(icon("mdi6.stop") if self.is_playing else icon("mdi6.play", "go"))
        self.button.setToolTip("Stop" if self.is_playing else "Play the sound")
        self.length.setText(length_text(waveform.seconds) if waveform else "")
        self.setToolTip(plain_tooltip(error) if error else "")
        self.update()
