"""The audio output device, through SDL_mixer."""

import ctypes
import warnings
from functools import lru_cache
from typing import Any

from diorama.runtime.assets.sounds import Sound

with warnings.catch_warnings(action="ignore"):  # the import warns that it uses pysdl2-dll
    import sdl2
    from sdl2 import sdlmixer as mix

_SAMPLE_RATE = 44100
_BUFFER_FRAMES = 1024
_SOUND_CACHE_SIZE = 128


class AudioDevice:
    """Keeps the audio device open until `close`. The constructor raises OSError if there is none."""

    def __init__(self, channels: int) -> None:
        _open_mixer()
        mix.Mix_AllocateChannels(channels)
        self._chunks: dict[int, tuple[Any, bytes]] = {}  # SDL does not copy the bytes, so they are kept with the chunk
        self.samples = lru_cache(_SOUND_CACHE_SIZE)(device_samples)

    def close(self) -> None:
        for channel in list(self._chunks):
            self.stop(channel)
        self.samples.cache_clear()
        mix.Mix_CloseAudio()
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)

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


def device_samples(sound: Sound, pitch: float = 1.0) -> bytes:
    """Returns the samples that `AudioDevice.play` takes. It needs no device, and any thread may call it."""
    data, channels, rate = sound.decode()
    rate = round(rate * pitch)
    frames = len(data) // (2 * channels) * _SAMPLE_RATE // rate
    data += bytes(2 * channels * (rate // 10 + 1024))  # silence, to push the end through the resampler's filter
    stream = sdl2.SDL_NewAudioStream(sdl2.AUDIO_S16SYS, channels, rate, sdl2.AUDIO_S16SYS, 2, _SAMPLE_RATE)
    sdl2.SDL_AudioStreamPut(stream, data, len(data))  # all at once, since SDL would click between parts
    samples = ctypes.create_string_buffer(4 * frames)
    sdl2.SDL_AudioStreamGet(stream, samples, len(samples))
    sdl2.SDL_FreeAudioStream(stream)
    return samples.raw


def _open_mixer() -> None:
    """SDL counts how often it has been opened, and stays open until it has been closed as often."""
    sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO):
        raise OSError(sdl2.SDL_GetError())
    if mix.Mix_OpenAudioDevice(_SAMPLE_RATE, sdl2.AUDIO_S16SYS, 2, _BUFFER_FRAMES, None, 0):
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
        raise OSError(sdl2.SDL_GetError())
