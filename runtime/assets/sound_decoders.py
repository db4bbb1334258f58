"""Decodes sound files. It needs no audio device, and any thread may use it.

It takes two libraries. miniaudio crashes on damaged Ogg files, and libsndfile ends some MP3 files early.
"""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from diorama.runtime.assets.model import AssetError

_BLOCK_FRAMES = 65536
_UNREADABLE = "It is damaged, or is not an MP3, an Ogg Vorbis or Opus file, or a WAV file in a common encoding."


class Stream(NamedTuple):
    codec: str  # "wav", "mp3", "vorbis" or "opus"
    rate: int
    blocks: Iterator[NDArray[np.int16]]  # a row for each frame, up to the end or to damage that can't be passed


def open_stream(data: bytes) -> AbstractContextManager[Stream]:
    """Goes by the file's content, and not by its name. Raises AssetError if no decoder takes it."""
    return _open_ogg(data) if data.startswith(b"OggS") else _open_wav_or_mp3(data)


@contextmanager
def _open_ogg(data: bytes) -> Iterator[Stream]:
    import soundfile  # slow to import

    def blocks(file: soundfile.SoundFile) -> Iterator[NDArray[np.int16]]:
        # libsndfile's own 16-bit samples would wrap around where a loud sound overshoots.
        with suppress(soundfile.SoundFileError):
            while len(block := file.read(_BLOCK_FRAMES, "float32", always_2d=True)):
                yield (32767 * np.nan_to_num(block, copy=False).clip(-1, 1)).astype(np.int16)

    try:
        file = soundfile.SoundFile(io.BytesIO(data))
    except soundfile.SoundFileError:
        raise AssetError(_UNREADABLE) from None
    with file:
        yield Stream(file.subtype.lower(), file.samplerate, blocks(file))


@contextmanager
def _open_wav_or_mp3(data: bytes) -> Iterator[Stream]:
    """It calls miniaudio's C functions, because the Python ones don't tell a stream's own rate."""
    from miniaudio import FileFormat, SampleFormat, ffi, lib  # slow to import

    def blocks(decoder: Any) -> Iterator[NDArray[np.int16]]:
        frames = ffi.new("ma_uint64 *")
        while True:
            block = np.empty((_BLOCK_FRAMES, decoder.outputChannels), np.int16)
            lib.ma_decoder_read_pcm_frames(decoder, ffi.from_buffer(block), _BLOCK_FRAMES, frames)
            if not frames[0]:
                return
            yield block[: frames[0]]

    decoder = ffi.new("ma_decoder *")
    config = lib.ma_decoder_config_init(SampleFormat.SIGNED16.value, 0, 0)  # the file's own channels and rate
    for codec in (FileFormat.WAV, FileFormat.MP3):  # the MP3 decoder would search a WAV file for frames
        config.encodingFormat = codec.value
        if lib.ma_decoder_init_memory(data, len(data), ffi.addressof(config), decoder) == lib.MA_SUCCESS:
            break
    else:
        raise AssetError(_UNREADABLE)
    try:
        yield Stream(codec.name.lower(), decoder.outputSampleRate, blocks(decoder))
    finally:
        lib.ma_decoder_uninit(decoder)
