"""The time that the Animation panel is at, and whether the scene shows, plays or records the clip there."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from diorama.editor.animation.draft import DECIMALS
from diorama.editor.animation.preview import ClipPreview
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.keyframes.clip_fields import MAX_LENGTH
from diorama.runtime.nodes.keyframes.player import AnimationPlayer

_FRAME_MILLISECONDS = 16


class Playhead(QObject):
    moved = Signal()
    changed = Signal()  # previewing, playing or recording began or ended

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self.time = 0.0
        self.preview: ClipPreview | None = None
        self._scenes = scenes
        self._player: AnimationPlayer | None = None
        self._clip_name = ""
        self._direction = 1
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self.advance(self._clock.restart() / 1000))

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_recording(self) -> bool:
        return self.preview is not None and self.preview.is_recording

    def follow(self, player: AnimationPlayer | None, clip_name: str) -> None:
        """Goes to the start of another clip, with the scene at rest."""
        self.stop()
        self._player, self._clip_name, self.time = player, clip_name, 0.0
        self.moved.emit()

    def snapped(self, time: float, inverts: bool = False) -> float:
        """Returns the nearest snap step if snapping is on, or with `inverts` if it is off."""
        options = self._scene.options
        step = options.key_snap_seconds if options.key_snaps != inverts else 0.001
        return round(round(time / step) * step, DECIMALS)

    def seek(self, time: float) -> None:
        """Shows the clip at a time, which may be past its end."""
        if not (self._player and self._clip_name):
            return
        document, self.time = self._scene.document, min(max(time, 0.0), MAX_LENGTH)
        if self.preview:
            self.preview.time = self.time
            if document.shows_preview:
                with document.batch():
                    self.preview.show()
        else:
            self.preview = ClipPreview(self._scene, self._player.key, self._clip_name, self.pause)
            self.preview.time = self.time
            document.set_preview(self.preview)
            self.changed.emit()
        self._scene.previewed.emit()
        self.moved.emit()

    def play(self) -> None:
        """Plays from where it is, or from the start if that is at the end."""
        if self._player and (clip := self._player.parsed_clips.get(self._clip_name)):
            self._direction = 1
            self.seek(self.time if self.time < clip.length else 0.0)
            self._clock.start()
            self._timer.start()
            self.changed.emit()

    def pause(self) -> None:
        """Stops playing at the nearest snap step, which is where a key would go."""
        if self.is_playing:
            self._timer.stop()
            self.seek(self.snapped(self.time))
            self.changed.emit()

    def toggle_playing(self) -> None:
        if self.is_playing:
            self.pause()
        else:
            self.play()

    def advance(self, seconds: float) -> None:
        """Plays on for a while, looping as the game would."""
        assert self._player
        clip = self._player.parsed_clips[self._clip_name]
        time = self.time + self._direction * seconds * self._player.speed
        if clip.loop == "loop":
            time %= clip.length
        elif clip.loop == "pingPong":
            turns, time = divmod(time, clip.length)
            if turns % 2:
                time, self._direction = clip.length - time, -self._direction
        elif not 0 <= time < clip.length:
            time = min(time, clip.length)
            self._timer.stop()
            self.changed.emit()
        self.seek(time)

    def set_recording(self, is_on: bool) -> None:
        self._scenes.commit_requested.emit()
        self.pause()
        self.seek(self.time)
        if self.preview:
            self.preview.is_recording = is_on
            self.changed.emit()

    def stop(self) -> None:
        """Ends the preview, so that the scene shows its own values again."""
        if self.preview:
            self.preview = None
            self._timer.stop()
            self._scene.document.set_preview(None)
            self._scene.previewed.emit()
            self.changed.emit()

    @property
    def _scene(self) -> EditedScene:
        return self._scenes.current
