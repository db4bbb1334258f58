"""Plays a game's AudioPlayers. It only reads the game, so a run is the same without an audio device."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import rotate
from diorama.runtime.nodes.audio import PLAYING_PROP, AudioPlayer
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.observer import TreeObserver

if TYPE_CHECKING:
    from diorama.runtime.host.audio.audio_device import AudioDevice

MAX_VOICES = 64

_RIGHT = np.array([1.0, 0.0, 0.0])
_STEREO_WIDTH = 0.8  # the fraction of volume that the far ear loses when a sound is directly to one side


@dataclass
class _Voice:
    channel: int
    loops: bool
    spatial_gains: tuple[float, float] = (1.0, 1.0)  # the gain of each ear, kept after the node is freed
    volumes: tuple[float, float] | None = None


class Mixer(TreeObserver):
    """Gives each playing AudioPlayer a channel. The device is opened only for a scene that has an AudioPlayer."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._tree = game.tree
        self._device: AudioDevice | None = None
        self._has_tried_device = False
        self._is_paused = False
        self._voices: dict[AudioPlayer, _Voice] = {}  # the oldest first
        self._pending_playback: dict[AudioPlayer, bool] = {}  # players started or stopped since the last `sync`
        self._tree.add_observer(self)
        game.after_load.append(self._observe_new_tree)

    def close(self) -> None:
        if self in self._tree.observers:
            self._tree.observers.remove(self)
            self._game.after_load.remove(self._observe_new_tree)
        if self._device:
            self._device.close()
        self._device = None
        self._voices = {}

    def set_paused(self, paused: bool) -> None:
        self._is_paused = paused
        if self._device:
            self._device.set_paused(paused)

    def sync(self) -> None:
        """Starts, stops and pans the voices to match the game. Call it after each tick."""
        switched, self._pending_playback = self._pending_playback, {}
        device = self._device
        if not device:
            return
        for player, voice in list(self._voices.items()):
            if player in switched or self._should_stop(player, voice) or not device.is_playing(voice.channel):
                device.stop(self._voices.pop(player).channel)
            else:
                self._update_volumes(device, player, voice)
        for player, is_playing in switched.items():
            if is_playing and (player in self._tree or not player.loop):
                self._start(device, player)

    def added(self, top: Node) -> None:
        """Decodes the new players' files now, so that none delays the frame in which it first plays."""
        for player in (it for it in top.walk() if isinstance(it, AudioPlayer)):
            self._open_device()
            if self._device and (sound := player.sound):
                self._device.samples(sound, player.playback_rate)
            if player.is_playing:
                self._pending_playback[player] = True

    def about_to_remove(self, top: Node) -> None:
        """Starts pending sounds before their node is removed, so that they play from the right position."""
        if any(top in player.self_and_ancestors() for player in self._pending_playback):
            self.sync()

    def changed(self, node: Node, prop: str) -> None:
        if isinstance(node, AudioPlayer) and (prop == PLAYING_PROP or (prop == "loop" and node.is_playing)):
            self._pending_playback[node] = node.is_playing

    def _observe_new_tree(self) -> None:
        self._tree.observers.remove(self)
        self._tree = self._game.tree
        self._tree.add_observer(self)

    def _open_device(self) -> None:
        if not self._has_tried_device:
            from diorama.runtime.host.audio.audio_device import AudioDevice

            self._has_tried_device = True
            with suppress(OSError):
                self._device = AudioDevice(MAX_VOICES)
            self.set_paused(self._is_paused)

    def _should_stop(self, player: AudioPlayer, voice: _Voice) -> bool:
        """Returns whether a voice must stop. Sounds that a paused game steps past are dropped, not played late."""
        if player not in self._tree:
            return voice.loops or self._is_paused or (player.bus == "music" and player.tree is not self._tree)
        return self._is_paused and not player.is_playing

    def _start(self, device: AudioDevice, player: AudioPlayer) -> None:
        if not player.sound:
            return
        samples = device.samples(player.sound, player.playback_rate)
        if not samples:
            return
        if len(self._voices) == MAX_VOICES:
            least_important = min(self._voices, key=lambda it: (self._voices[it].loops, it.bus == "music"))
            device.stop(self._voices.pop(least_important).channel)
        channel = min(set(range(MAX_VOICES)) - {it.channel for it in self._voices.values()})
        voice = self._voices[player] = _Voice(channel, player.loop)
        self._update_volumes(device, player, voice)
        device.play(channel, samples, voice.loops)

    def _update_volumes(self, device: AudioDevice, player: AudioPlayer, voice: _Voice) -> None:
        if player in self._tree:
            voice.spatial_gains = _spatial_gains(player)
        volume = _clamp_volume(player.volume) * _bus_volume(self._game.stored, player.bus)
        levels = (volume * voice.spatial_gains[0], volume * voice.spatial_gains[1])
        if levels != voice.volumes:
            voice.volumes = levels
            device.set_volumes(voice.channel, *levels)


def _spatial_gains(player: AudioPlayer) -> tuple[float, float]:
    camera = player.tree.camera if player.spatial else None
    if not camera:
        return 1.0, 1.0
    listener = camera.rigid_pose
    offset = (player.tree.poses.rigid[player.pose_slot, :3] - listener[:3]) / player.units_per_metre
    metres = math.hypot(*offset.tolist())
    loudness = _clamp_volume(player.attenuation_at(metres))
    if not loudness:
        return 0.0, 0.0
    rightward = offset @ rotate(listener[3:], _RIGHT) if camera.dimension == 3 else offset[0]
    side = _STEREO_WIDTH * float(rightward) / max(metres, player.ref_distance, 1e-9)
    return loudness * min(1 - side, 1.0), loudness * min(1 + side, 1.0)


def _bus_volume(stored: Mapping[str, Json], bus: str) -> float:
    written = (stored.get(f"volume.{name}", 1) for name in dict.fromkeys(("master", bus)))
    volumes = [_clamp_volume(it) for it in written if is_number(it)]
    return 0.0 if stored.get("muted") is True else math.prod(volumes)


def _clamp_volume(value: float) -> float:
    """Clamps a volume to 0 to 1, whatever a script or a settings file holds. NaN becomes 0."""
    return min(value, 1.0) if value > 0 else 0.0
