"""Reads sound files and their durations. Only headers are parsed, so a game knows durations without a mixer."""

import io
import re
import struct
import wave
from dataclasses import dataclass

from diorama.runtime.assets.memory import asset_memory
from diorama.runtime.assets.model import AssetContent, AssetError

SOUND_SUFFIXES = (".wav", ".ogg", ".mp3")
MAX_SOUND_MINUTES = 10

_MP3_KILOBITS = {  # by whether it is MPEG-1
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
_MP3_FRAME = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]..", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Sound:
    data: bytes  # a whole file
    seconds: float


def read_sound(content: AssetContent) -> Sound:
    data = content.data
    measure = {b"RIFF": _wav_seconds, b"OggS": _ogg_seconds}.get(data[:4], _mp3_seconds)
    try:
        seconds = measure(data)
    except (struct.error, ArithmeticError, LookupError, ValueError):
        seconds = 0.0
    if seconds <= 0:
        raise AssetError("It is not a WAV, Ogg Vorbis or MP3 sound, or it is empty or damaged.")
    if seconds > 60 * MAX_SOUND_MINUTES:
        raise AssetError(f"It is longer than {MAX_SOUND_MINUTES} minutes.")
    return asset_memory.reserve(len(data)).keep_with(Sound(data, seconds))


def encode_wav(samples: bytes, channels: int, rate: int) -> bytes:
    """Returns a WAV file that holds these 16-bit samples."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()


def _wav_seconds(data: bytes) -> float:
    """Returns a WAV file's duration. The `wave` module rejects the floating-point files that sound editors write."""
    offset = 12
    byte_rate = 0
    while True:
        kind, size = struct.unpack_from("<4sI", data, offset)
        if kind == b"data":
            return min(size, len(data) - offset - 8) / byte_rate
        if kind == b"fmt ":
            (byte_rate,) = struct.unpack_from("<I", data, offset + 16)
        if not size:
            return 0.0
        offset += 8 + size + size % 2


def _ogg_seconds(data: bytes) -> float:
    """Returns an Ogg Vorbis file's duration, from the sample count in its last page."""
    (rate,) = struct.unpack_from("<I", data, data.index(b"\x01vorbis", 0, 300) + 12)
    (samples,) = struct.unpack_from("<q", data, data.rindex(b"OggS\0") + 6)
    return samples / rate


def _mp3_seconds(data: bytes) -> float:
    """Returns an MP3 file's duration. Each frame has its own bit rate, so every frame is counted."""
    offset = 0
    seconds = 0.0
    if data.startswith(b"ID3"):
        offset = 10 + sum(part << 7 * place for place, part in enumerate(reversed(data[6:10])))
    while _MP3_FRAME.match(data, offset):
        version = data[offset + 1] >> 3 & 3
        rate_bits = data[offset + 2]  # the bit rate index, the sample rate index and the padding bit
        rate = (44100, 48000, 32000)[rate_bits >> 2 & 3] >> {3: 0, 2: 1, 0: 2}[version]
        is_mpeg1 = version == 3
        samples = 1152 if is_mpeg1 else 576
        kilobits = _MP3_KILOBITS[is_mpeg1][rate_bits >> 4]
        if not kilobits:
            break
        offset += samples * 125 * kilobits // rate + (rate_bits >> 1 & 1)
        seconds += samples / rate
    return seconds
