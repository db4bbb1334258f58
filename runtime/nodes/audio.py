"""The AudioPlayer node, which tracks what plays and for how long. The host's mixer produces the actual sound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from diorama.runtime.assets.sounds import SOUND_SUFFIXES, Sound, read_sound
from diorama.runtime.assets.synth import PRESETS, synthesise
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.timer import TIME_EPSILON
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Choice

PLAYING_PROP = "isPlaying"  # announced to the tree's observers by each `play` and `stop`

_FADE_OUT_FRACTION = 0.2  # an inverse fall-off fades to silence over this last part of the range


def _distance_field(metres: float, help: str) -> Number:
    help = f"{help} In 2D, a metre is 100 px."
    return Number(
        metres, help, unit="m", positive=True, zero_in_code=True, step=0.05, group="Distance", when=_is_spatial
    )


def _is_spatial(player: AudioPlayer) -> bool:
    return player.spatial


class AudioPlayer(Node):
    """Plays a sound file, or a built-in effect. It is wherever its parent is."""

    icon = "mdi6.volume-high"
    signals = ("finished",)

    src = FileReference("audio", SOUND_SUFFIXES, "The sound.")
    preset = Choice(
        "blip", list(PRESETS), "The built-in effect that plays without a file.", False, when=lambda it: not it.src
    )
    volume = Number(1.0, "How loud.", minimum=0, maximum=1, step=0.005)
    pitch = Number(1.0, "2 is an octave higher, and twice as fast.", minimum=0.25, maximum=4, step=0.005)
    loop = Flag(False, "Repeats until it is stopped.")
    autoplay = Flag(False, "Plays as soon as it is in the game.")
    bus = Choice(
        "sfx", ["sfx", "music", "master"], "Which of the player's volumes it follows.", False, incanto=Incanto.UNKNOWN
    )
    spatial = Flag(False, "Comes from one side, and is quieter the farther it is from the camera.", group="Distance")
    ref_distance = _distance_field(5.0, "Within this it is at full volume.")
    max_distance = _distance_field(50.0, "Beyond this it is silent.")
    rolloff = Choice(
        "inverse", ["inverse", "linear"], "How it fades between the two.", False, group="Distance", when=_is_spatial
    )

    is_playing = False
    _seconds_left = 0.0

    @cached_property
    def file(self) -> AssetRef[Sound]:
        return AssetRef(self, "src", read_sound)

    @property
    def sound(self) -> Sound | None:
        return self.file.value if self.src else synthesise(self.preset)

    @property
    def playback_rate(self) -> float:
        """The pitch, clamped to its range in case a script set it outside."""
        return AudioPlayer.pitch.clamp(self.pitch) if self.pitch > 0 else AudioPlayer.pitch.minimum

    @handler("play")
    def play(self) -> None:
        """Plays the sound from its beginning.

        A file that did not load finishes at once, so `finished` is still emitted.
        """
        self._seconds_left = sound.seconds / self.playback_rate if (sound := self.sound) else 0.0
        self._set_playing(True)

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        """Stops the sound."""
        self._set_playing(False)

    def finish_loading(self) -> None:
        self.file.wait_until_loaded()

    def attenuation_at(self, metres: float) -> float:
        """Returns the fraction of the volume that is heard at this distance."""
        near, far = self.ref_distance, self.max_distance
        if metres >= far:
            return 0.0
        if metres <= near:
            return 1.0
        remaining = (far - metres) / (far - near)
        if self.rolloff == "linear":
            return remaining
        return near / metres * min(remaining / _FADE_OUT_FRACTION, 1.0)

    @property
    def units_per_metre(self) -> float:
        return Node2D.scene_units_per_metre if self.tree.dimension == 2 else 1.0

    def guide(self) -> Array | None:
        if not self.spatial:
            return None
        centre = self.world_matrix[:3, 3]
        radii = (self.ref_distance, self.max_distance)
        return np.concatenate([wireframes.ring(centre, it * self.units_per_metre, self.tree.dimension) for it in radii])

    def readonly_props(self) -> dict[str, Any]:
        return {PLAYING_PROP: self.is_playing}

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if (asset := self.file.asset) and asset.error:
            yield Diagnostic(
                "warning", "placeholder-sound", f"{self.file.name} is not heard. {asset.error}", ("props", "src")
            )

    def ready(self, game: GameContext) -> None:
        if self.autoplay:
            self.play()

    def update(self, game: GameContext) -> None:
        if self.is_playing and not self.loop:
            self._seconds_left -= game.dt
            if self._seconds_left < TIME_EPSILON:
                self.is_playing = False  # not announced, so that a lagging audio device still plays the end
                self.emit("finished")

    def _set_playing(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        self.tree.notify_changed(self, PLAYING_PROP)
