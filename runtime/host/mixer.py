"""Makes a game's AudioPlayers heard. It only reads the game, so a run is the same with no sound device."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from runtime.game import Game
from runtime.geometry.rotations import rotate
from runtime.nodes.audio import PLAYING, AudioPlayer
from runtime.nodes.node import Node
from runtime.scene.fields import is_number
from runtime.scene.jsontext import Json
from runtime.tree.observer import TreeObserver

if TYPE_CHECKING:
    from runtime.host.speaker import Speaker

MOST_VOICES = 64

_RIGHT = np.array([1.0, 0.0, 0.0])
_WIDTH = 0.8  # how much the far ear loses of a sound that is right beside the listener


@dataclass
class _Voice:
    channel: int
    loops: bool
    placing: tuple[float, float] = (1.0, 1.0)  # how much of it reaches each ear. It outlasts the node.
    levels: tuple[float, float] | None = None


class Mixer(TreeObserver):
    """The device is opened only for a scene that has an AudioPlayer."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._tree = game.tree
        self._speaker: Speaker | None = None
        self._has_asked_for_device = False
        self._is_paused = False
        self._voices: dict[AudioPlayer, _Voice] = {}  # the oldest first
        self._switched: dict[AudioPlayer, bool] = {}  # since the last `sync`
        self._tree.observe(self)
        game.after_load.append(self._follow_new_tree)

    def close(self) -> None:
        if self in self._tree.observers:
            self._tree.observers.remove(self)
            self._game.after_load.remove(self._follow_new_tree)
        if self._speaker:
            self._speaker.close()
        self._speaker, self._voices = None, {}

    def set_paused(self, paused: bool) -> None:
        self._is_paused = paused
        if self._speaker:
            self._speaker.set_paused(paused)

    def sync(self) -> None:
        """Call it after each tick."""
        switched, self._switched = self._switched, {}
        if not (speaker := self._speaker):
            return
        for player, voice in list(self._voices.items()):
            if player in switched or self._is_over(player, voice) or not speaker.is_playing(voice.channel):
                speaker.stop(self._voices.pop(player).channel)
            else:
                self._balance(speaker, player, voice)
        for player, is_playing in switched.items():
            if is_playing and (player in self._tree or not player.loop):
                self._start(speaker, player)

    def added(self, top: Node) -> None:
        """Files are decoded now, so that none holds up the frame in which it first plays."""
        for player in (it for it in top.walk() if isinstance(it, AudioPlayer)):
            self._open_device()
            if self._speaker and (sound := player.sound):
                self._speaker.samples(sound, player.playback_rate)
            if player.is_playing:
                self._switched[player] = True

    def about_to_remove(self, top: Node) -> None:
        """A sound that starts as its node goes is still heard from the right place."""
        if any(top in player.lineage() for player in self._switched):
            self.sync()

    def changed(self, node: Node, prop: str) -> None:
        if isinstance(node, AudioPlayer) and (prop == PLAYING or (prop == "loop" and node.is_playing)):
            self._switched[node] = node.is_playing

    def _follow_new_tree(self) -> None:
        self._tree.observers.remove(self)
        self._tree = self._game.tree
        self._tree.observe(self)

    def _open_device(self) -> None:
        if not self._has_asked_for_device:
            from runtime.host.speaker import Speaker

            self._has_asked_for_device = True
            with suppress(OSError):
                self._speaker = Speaker(MOST_VOICES)
            self.set_paused(self._is_paused)

    def _is_over(self, player: AudioPlayer, voice: _Voice) -> bool:
        """What a paused game steps past is dropped, and not heard late."""
        if player not in self._tree:
            return voice.loops or self._is_paused or (player.bus == "music" and player.tree is not self._tree)
        return self._is_paused and not player.is_playing

    def _start(self, speaker: Speaker, player: AudioPlayer) -> None:
        if not (player.sound and (samples := speaker.samples(player.sound, player.playback_rate))):
            return
        if len(self._voices) == MOST_VOICES:
            least_missed = min(self._voices, key=lambda it: (self._voices[it].loops, it.bus == "music"))
            speaker.stop(self._voices.pop(least_missed).channel)
        channel = min(set(range(MOST_VOICES)) - {it.channel for it in self._voices.values()})
        voice = self._voices[player] = _Voice(channel, player.loop)
        self._balance(speaker, player, voice)
        speaker.play(channel, samples, voice.loops)

    def _balance(self, speaker: Speaker, player: AudioPlayer, voice: _Voice) -> None:
        if player in self._tree:
            voice.placing = _placing(player)
        volume = _share(player.volume) * _bus_volume(self._game.stored, player.bus)
        if (levels := (volume * voice.placing[0], volume * voice.placing[1])) != voice.levels:
            voice.levels = levels
            speaker.set_levels(voice.channel, *levels)


def _placing(player: AudioPlayer) -> tuple[float, float]:
    if not (player.spatial and (camera := player.tree.camera)):
        return 1.0, 1.0
    ear = camera.rigid_pose
    offset = (player.tree.poses.rigid[player.slot, :3] - ear[:3]) / player.metre
    metres = math.hypot(*offset.tolist())
    if not (loudness := _share(player.loudness_at(metres))):
        return 0.0, 0.0
    rightward = offset @ rotate(ear[3:], _RIGHT) if camera.dimension == 3 else offset[0]
    side = _WIDTH * float(rightward) / max(metres, player.ref_distance, 1e-9)
    return loudness * min(1 - side, 1.0), loudness * min(1 + side, 1.0)


def _bus_volume(stored: Mapping[str, Json], bus: str) -> float:
    written = (stored.get(f"volume.{name}", 1) for name in dict.fromkeys(("master", bus)))
    volumes = [_share(it) for it in written if is_number(it)]
    return 0.0 if stored.get("muted") is True else math.prod(volumes)


def _share(value: float) -> float:
    """From 0 to 1, whatever a script or a settings file holds."""
    return min(value, 1.0) if value > 0 else 0.0
