"""Sound as plain state: what plays, and for how many more steps. The host's mixer makes it heard."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from runtime.assets.sounds import SOUND_SUFFIXES, Sound, read_sound
from runtime.assets.synth import PRESETS, synthesised
from runtime.geometry import outlines
from runtime.geometry.rotations import Array
from runtime.nodes.asset_slot import AssetSlot
from runtime.nodes.declared import handler
from runtime.nodes.node import Node
from runtime.nodes.spatial import Node2D
from runtime.nodes.timer import INSTANT
from runtime.scene.fields import Choice, Flag, Number
from runtime.scene.links import FileLink
from runtime.scene.notes import Fault, Incanto

if TYPE_CHECKING:
    from runtime.game import Game

PLAYING = "isPlaying"  # announced to the tree's observers by each `play` and `stop`

_FADING_SHARE = 0.2  # of the way between the two distances, over which an inverse fall-off is brought down to nothing


def _distance(metres: float, help: str) -> Number:
    help = f"{help} In 2D, a metre is 100 px."
    return Number(metres, help, unit="m", positive=True, step=0.05, group="Distance", when=_is_spatial)


def _is_spatial(player: AudioPlayer) -> bool:
    return player.spatial


class AudioPlayer(Node):
    """Plays a sound file, or a built-in effect. It is wherever its parent is."""

    icon = "mdi6.volume-high"
    signals = ("finished",)

    src = FileLink("audio", SOUND_SUFFIXES, "The sound.")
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
    ref_distance = _distance(5.0, "Within this it is at full volume.")
    max_distance = _distance(50.0, "Beyond this it is silent.")
    rolloff = Choice(
        "inverse", ["inverse", "linear"], "How it fades between the two.", False, group="Distance", when=_is_spatial
    )

    is_playing = False
    _seconds_left = 0.0

    @cached_property
    def file(self) -> AssetSlot[Sound]:
        return AssetSlot(self, "src", read_sound)

    @property
    def sound(self) -> Sound | None:
        return self.file.value if self.src else synthesised(self.preset)

    @property
    def playback_rate(self) -> float:
        """The pitch, within its range even if a script set it."""
        return AudioPlayer.pitch.clamp(self.pitch) if self.pitch > 0 else AudioPlayer.pitch.minimum

    @handler("play")
    def play(self) -> None:
        """From the beginning. A file that did not load is over at once, so what waits for it goes on."""
        self._seconds_left = sound.seconds / self.playback_rate if (sound := self.sound) else 0.0
        self._switch(True)

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        self._switch(False)

    def finish_loading(self) -> None:
        self.file.finish()

    def loudness_at(self, metres: float) -> float:
        """The share of its volume that carries so far."""
        near, far = self.ref_distance, self.max_distance
        if metres >= far or metres <= near:
            return float(metres < far)
        left = (far - metres) / (far - near)
        return left if self.rolloff == "linear" else near / metres * min(left / _FADING_SHARE, 1.0)

    @property
    def metre(self) -> float:
        return Node2D.metre if self.tree.dimension == 2 else 1.0

    def guide(self) -> Array | None:
        if not self.spatial:
            return None
        centre, radii = self.world_matrix[:3, 3], (self.ref_distance, self.max_distance)
        return np.concatenate([outlines.ring(centre, it * self.metre, self.tree.dimension) for it in radii])

    def readbacks(self) -> dict[str, Any]:
        return {PLAYING: self.is_playing}

    def check(self) -> Iterator[Fault]:
        if (asset := self.file.asset) and asset.failure:
            yield Fault(
                "warning", "placeholder-sound", f"{self.file.name} is not heard. {asset.failure}", ("props", "src")
            )

    def ready(self, game: Game) -> None:
        if self.autoplay:
            self.play()

    def update(self, game: Game) -> None:
        if self.is_playing and not self.loop:
            self._seconds_left -= game.dt
            if self._seconds_left < INSTANT:
                self.is_playing = False  # unannounced, so a device that is a little behind does not lose the end
                self.emit("finished")

    def _switch(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        self.tree.announce_change(self, PLAYING)
