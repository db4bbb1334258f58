"""Reads sound files. The decoder that gives a sound's samples also decides whether it is good, and how long it is."""

import io
import wave
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.memory import asset_memory
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.assets.sound_decoders import open_stream

SOUND_SUFFIXES = (".wav", ".ogg", ".mp3")
MAX_SOUND_MINUTES = 10
MIN_SAMPLE_RATE = 1000
MAX_SAMPLE_RATE = 384_000
MAX_SAMPLES = 120_000_000  # in all channels together, which is ten minutes of stereo at 100 kHz


class Samples(NamedTuple):
    data: bytes  # 16 bits each, with the channels interleaved
    channels: int
    rate: int


@dataclass(frozen=True, eq=False)
class Sound:
    data: bytes  # a whole file
    codec: str  # "wav", "mp3", "vorbis" or "opus"
    seconds: float

    def decode(self) -> Samples:
        """Mixes more than two channels into one."""
        with open_stream(self.data) as stream:
            blocks = [it if it.shape[1] <= 2 else it.mean(1, keepdims=True).astype(np.int16) for it in stream.blocks]
        return Samples(b"".join(it.data for it in blocks), blocks[0].shape[1], stream.rate)


def read_sound(content: AssetContent) -> Sound:
    """Decodes the whole file to count its samples, since a header's length is often wrong or missing."""
    frames = samples = 0
    with open_stream(content.data) as stream:
        if not MIN_SAMPLE_RATE <= stream.rate <= MAX_SAMPLE_RATE:
            raise AssetError(
                f"Its sample rate is {stream.rate:,} Hz, and must be from {MIN_SAMPLE_RATE:,} to {MAX_SAMPLE_RATE:,}."
            )
        for block in stream.blocks:
            frames += len(block)
            samples += block.size
            if frames > 60 * MAX_SOUND_MINUTES * stream.rate:
                raise AssetError(f"It is longer than {MAX_SOUND_MINUTES} minutes.")
            if samples > MAX_SAMPLES:
                raise AssetError(f"It has more than {MAX_SAMPLES:,} samples. Use fewer channels, or a lower rate.")
    if not frames:
        raise AssetError("It is empty, or its samples are damaged or in an encoding that Diorama can't read.")
    return asset_memory.reserve(len(content.data)).keep_with(Sound(content.data, stream.codec, frames / stream.rate))


def encode_wav(samples: bytes, channels: int, rate: int) -> bytes:
    """Returns a WAV file that holds these 16-bit samples."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()
