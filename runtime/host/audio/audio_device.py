"""The audio output device, through SDL_mixer."""

import ctypes
import threading
import warnings
from functools import lru_cache
from typing import Any

from diorama.runtime.assets.sounds import Sound, encode_wav

with warnings.catch_warnings(action="ignore"):  # the import warns that it uses pysdl2-dll
    import sdl2
    from sdl2 import sdlmixer as mix

_SAMPLE_RATE = 44100
_BUFFER_FRAMES = 1024
_SOUND_CACHE_SIZE = 128

_opening_lock = threading.Lock()


class AudioDevice:
    """Keeps the audio device open until `close`. The constructor raises OSError if there is none."""

    def __init__(self, channels: int) -> None:
        with _opening_lock:
            _open_mixer()
        mix.Mix_AllocateChannels(channels)
        self._chunks: dict[int, tuple[Any, bytes]] = {}  # SDL does not copy the bytes, so they are kept with the chunk
        self.samples = lru_cache(_SOUND_CACHE_SIZE)(self._load_samples)

    def close(self) -> None:
        for channel in list(self._chunks):
            self.stop(channel)
        self.samples.cache_clear()
        with _opening_lock:
            _close_mixer()

    def play(self, channel: int, samples: bytes, loop: bool) -> None:
        """Plays the samples on a channel, which must be stopped."""
        chunk = mix.Mix_QuickLoad_RAW(
            ctypes.cast(ctypes.c_char_p(samples), ctypes.POINTER(ctypes.c_uint8)), len(samples)
        )
        self._chunks[channel] = chunk, samples
        mix.Mix_PlayChannel(channel, chunk, -1 if loop else 0)

    def stop(self, channel: int) -> None:
        mix.Mix_HaltChannel(channel)
        mix.Mix_FreeChunk(self._chunks.pop(channel)[0])

    def is_playing(self, channel: int) -> bool:
        return bool(mix.Mix_Playing(channel))

    def set_volumes(self, channel: int, left: float, right: float) -> None:
        """Sets a channel's left and right volumes, each from 0 to 1."""
        loudest = max(left, right)
        mix.Mix_Volume(channel, round(mix.MIX_MAX_VOLUME * loudest))
        mix.Mix_SetPanning(channel, *(round(255 * side / (loudest or 1)) for side in (left, right)))

    def set_paused(self, paused: bool) -> None:
        mix.Mix_PauseAudio(int(paused))

    def _load_samples(self, sound: Sound, pitch: float) -> bytes:
        """Returns the samples in the device's format, or no bytes if SDL can't decode the file.

        The pitch is changed by having SDL resample them.
        """
        if pitch == 1:
            return _decode(sound.data)
        return _decode(encode_wav(self.samples(sound, 1.0), 2, round(_SAMPLE_RATE * pitch)))


def decode_without_device(sound: Sound) -> bytes:
    """Returns the samples that `AudioDevice.play` takes, or none if SDL can't decode the file. Any thread may call it.

    SDL_mixer decodes only while it is open. Unless a device is open already, it is opened on SDL's silent driver.
    """
    with _opening_lock:
        sdl2.SDL_SetHintWithPriority(sdl2.SDL_HINT_AUDIODRIVER, b"dummy", sdl2.SDL_HINT_OVERRIDE)
        try:
            _open_mixer()
        finally:
            sdl2.SDL_ResetHint(sdl2.SDL_HINT_AUDIODRIVER)
        samples = _decode(sound.data)
        _close_mixer()
    return samples


def _open_mixer() -> None:
    """SDL counts how often it has been opened, and stays open until as many calls of `_close_mixer`."""
    sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO):
        raise OSError(sdl2.SDL_GetError())
    if mix.Mix_OpenAudioDevice(_SAMPLE_RATE, sdl2.AUDIO_S16SYS, 2, _BUFFER_FRAMES, None, 0):
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
        raise OSError(sdl2.SDL_GetError())


def _close_mixer() -> None:
    mix.Mix_CloseAudio()
    sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


def _decode(file: bytes) -> bytes:
    chunk = mix.Mix_LoadWAV_RW(sdl2.SDL_RWFromConstMem(file, len(file)), 1)
    if not chunk:
        return b""
    samples = ctypes.string_at(chunk.contents.abuf, chunk.contents.alen)
    mix.Mix_FreeChunk(chunk)
    return samples
