"""The AnimationPlayer node, which plays keyframed clips on the fixed step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.keyframes.calls import calls_between, make_call
from diorama.runtime.nodes.keyframes.checks import clip_diagnostics, missing_clip_message
from diorama.runtime.nodes.keyframes.clip_fields import CLIP, PlayerClipName
from diorama.runtime.nodes.keyframes.clips import TIME_EPSILON, Clip, clips_from_values
from diorama.runtime.nodes.keyframes.poser import ClipPoser
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import MapOf
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import as_choice
from diorama.runtime.scene.json_text import Json

MAX_SPEED = 100.0

_CLIP = PlayerClipName("", "The clip. With none, it is the one that played last, or else the first.")
_SECONDS = Number(0.0, "The time in the clip.", unit="s", minimum=0)


class AnimationPlayer(Node, incanto=Incanto.NO):
    """Plays clips of keyframes, which move other nodes, change their props and call their handlers."""

    icon = "mdi6.animation-play-outline"
    signals = extension_signals = ("finished", "started", "looped")

    clips = MapOf(CLIP, "Its animations, by name. The Animation panel edits them.", affects=Affects.NOTHING)
    autoplay = PlayerClipName("", "The clip that starts with the game.", affects=Affects.NOTHING)
    speed = Number(1.0, "How fast it plays. 1 is as keyed.", minimum=0, maximum=MAX_SPEED, affects=Affects.NOTHING)

    current_clip = ""
    time = 0.0
    is_playing = False
    is_backwards = False

    _parsed: tuple[Any, dict[str, Clip]] = (None, {})
    _is_key_here_due = False  # a call at the very time that it plays from has not been made yet
    _commands = 0  # counts the handlers' calls, so that a step can tell when a key or signal has taken over

    @property
    def parsed_clips(self) -> dict[str, Clip]:
        """Its clips as objects that can be sampled. They are the same objects until `clips` changes."""
        values = self.get("clips")
        if self._parsed[0] is not values:
            self._parsed = (values, clips_from_values(values))
        return self._parsed[1]

    @cached_property
    def clip_times(self) -> dict[str, float]:
        """The time at which each clip that has played was left, with the latest clip last."""
        return {}

    @cached_property
    def _poser(self) -> ClipPoser:
        return ClipPoser(self)

    @handler("play", _CLIP, optional=1, incanto=Incanto.NO)
    def play(self, clip: str = "") -> None:
        """Plays a clip forwards from where it is, or from its start if it has ended."""
        self._play(clip, backwards=False, again=True)

    @handler("playBackwards", _CLIP, optional=1, incanto=Incanto.NO)
    def play_backwards(self, clip: str = "") -> None:
        """Plays a clip backwards from where it is, or from its end if it is at its start."""
        self._play(clip, backwards=True, again=True)

    @handler("playToEnd", _CLIP, optional=1, incanto=Incanto.NO)
    def play_to_end(self, clip: str = "") -> None:
        """Plays a clip forwards, unless it has ended. A door that is open stays open."""
        self._play(clip, backwards=False, again=False)

    @handler("playToStart", _CLIP, optional=1, incanto=Incanto.NO)
    def play_to_start(self, clip: str = "") -> None:
        """Plays a clip backwards, unless it is at its start. A door that is shut stays shut."""
        self._play(clip, backwards=True, again=False)

    @handler("toggle", _CLIP, optional=1, incanto=Incanto.NO)
    def toggle(self, clip: str = "") -> None:
        """Plays a clip forwards, and at the next call backwards, from where it is."""
        name = self._named(clip)
        time = self.clip_times.get(name, 0.0)
        if name == self.current_clip and (self.is_playing or 0 < time < self.parsed_clips[name].length):
            self.is_playing = False  # so that a ping-pong clip turns round too
            self._play(name, backwards=not self.is_backwards, again=False)
        else:
            self._play(name, backwards=time > 0, again=False)

    @handler("restart", _CLIP, optional=1, incanto=Incanto.NO)
    def restart(self, clip: str = "") -> None:
        """Plays a clip from its start, even if it is playing."""
        name = self._named(clip)
        self.clip_times[name], self.is_playing = 0.0, False
        self.play(name)

    @handler("pause", incanto=Incanto.NO)
    def pause(self) -> None:
        """Stops where it is."""
        self._commands += 1
        self.is_playing = False

    @handler("stop", incanto=Incanto.NO)
    def stop(self) -> None:
        """Stops, and jumps back to the clip's start."""
        self.pause()
        self.is_backwards = False
        if self.current_clip in self.parsed_clips:
            self.seek(0.0)

    @handler("seek", _SECONDS, incanto=Incanto.NO)
    def seek(self, seconds: float) -> None:
        """Jumps to a time in the clip, without making the calls on the way."""
        self._commands += 1
        self.current_clip = self._named("")
        self.time = min(max(0.0, seconds), self.parsed_clips[self.current_clip].length)
        self._is_key_here_due = True
        self._pose()

    def readonly_props(self) -> dict[str, Any]:
        return {"currentClip": self.current_clip, "time": self.time, "isPlaying": self.is_playing}

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        return as_choice(field, self.autoplay, list(self.get("clips"))) if field.name == "autoplay" else field

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if self.autoplay and (message := missing_clip_message(self, self.autoplay)):
            yield Diagnostic("warning", "unknown-clip", message, ("props", "autoplay"))
        for name, clip in self.parsed_clips.items():
            yield from clip_diagnostics(self, name, clip)

    def saved_state(self) -> Json:
        """Returns what a saved game keeps of it."""
        return {
            "times": [[name, time] for name, time in self.clip_times.items()],
            "isPlaying": self.is_playing,
            "isBackwards": self.is_backwards,
        }

    def restore_state(self, state: Json) -> None:
        """Poses the nodes as each clip had left them, in the same order. What no longer fits is skipped."""
        if not isinstance(state, dict) or not isinstance(state.get("times"), list):
            return
        for entry in state["times"]:
            match entry:
                case [str(name), int(time) | float(time)] if name in self.parsed_clips:
                    self.current_clip = name
                    self.seek(time)
                    self._is_key_here_due = time == 0
                    self.is_playing = state.get("isPlaying") is True and entry is state["times"][-1]
                    self.is_backwards = state.get("isBackwards") is True

    def ready(self, game: GameContext) -> None:
        if self.autoplay and self.autoplay in self.parsed_clips:
            self.play(self.autoplay)

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_playing:
            return
        if not (clip := self.parsed_clips.get(self.current_clip)):
            self.pause()
            return
        commands = self._commands
        left = game.dt * min(max(self.speed, 0.0), MAX_SPEED)
        while left > TIME_EPSILON and commands == self._commands:
            start, end = min(self.time, clip.length), 0.0 if self.is_backwards else clip.length
            has_ended = left >= abs(end - start) - TIME_EPSILON
            self.time = end if has_ended else start + (-left if self.is_backwards else left)
            left -= abs(self.time - start)
            self._pose()
            due = calls_between(clip, start, self.time, self.is_backwards, self._is_key_here_due)
            self._is_key_here_due = False
            for path, key in due:
                make_call(self, path, key)
            if has_ended and commands == self._commands:
                self._reach_end(clip)

    def _named(self, name: str) -> str:
        if message := missing_clip_message(self, name):
            raise ValueError(message)
        clips = self.parsed_clips
        return name or next(it for it in (self.current_clip, self.autoplay, *clips) if it in clips)

    def _play(self, name: str, backwards: bool, again: bool) -> None:
        name = self._named(name)
        clip = self.parsed_clips[name]
        start, end = (clip.length, 0.0) if backwards else (0.0, clip.length)
        is_running = self.is_playing and name == self.current_clip
        if is_running and (backwards == self.is_backwards or clip.loop == "pingPong"):
            return
        time = self.clip_times.get(name, 0.0)
        if again and not is_running and (time == end or name != self.current_clip):
            time = start
        elif time == end and not is_running:
            return
        self._commands += 1
        self._is_key_here_due = time == start or (self._is_key_here_due and name == self.current_clip)
        self.current_clip, self.time, self.is_playing, self.is_backwards = name, time, True, backwards
        self._pose()
        self.emit("started", name)

    def _pose(self) -> None:
        self.clip_times.pop(self.current_clip, None)
        self.clip_times[self.current_clip] = self.time
        self._poser.apply(self.parsed_clips[self.current_clip], self.time)

    def _reach_end(self, clip: Clip) -> None:
        if clip.loop == "none":
            self.pause()
            self.emit("finished", self.current_clip)
            return
        if clip.loop == "pingPong":
            self.is_backwards = not self.is_backwards
        else:
            self.time, self._is_key_here_due = clip.length - self.time, True
            self.clip_times[self.current_clip] = self.time
        self.emit("looped", self.current_clip)
