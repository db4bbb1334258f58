"""Large textures, whose pixels wait in a temporary file. Once one is on the GPU, they are seldom read again."""

import tempfile
import threading
import weakref
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array

MIN_STORED_PIXELS = 512 * 512


class _PixelFile:
    """One file for all images. It has no name, so the system removes it however the process ends."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._end = 0
        self._free: defaultdict[int, list[int]] = defaultdict(list)  # offsets, by the size of the space

    @cached_property
    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(prefix="diorama-")

    def write(self, pixels: Array) -> int:
        """Returns the offset of the pixels. Raises OSError."""
        with self._lock:
            free = self._free[pixels.nbytes]
            offset = free.pop() if free else self._end
            self._file.seek(offset)
            self._file.write(np.ascontiguousarray(pixels).data)
            self._file.flush()
            self._end = max(self._end, offset + pixels.nbytes)
        return offset

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)

    def release(self, offset: int, size: int) -> None:
        """It takes no lock, since the collector may call it in the middle of `write`."""
        self._free[size].append(offset)


_pixel_file = _PixelFile()


class StoredImage(ImageData):
    """Each use of `pixels` reads them from the file."""

    def __init__(self, pixels: Array, source: Path | str) -> None:
        self._shape, self._size = pixels.shape, pixels.nbytes
        self._offset = _pixel_file.write(pixels)
        weakref.finalize(self, _pixel_file.release, self._offset, self._size)
        fields: dict[str, Any] = {"source": source, "derived_cache": weakref.WeakValueDictionary()}
        vars(self).update(fields)  # the class is frozen

    @property
    def pixels(self) -> Array:
        return np.frombuffer(_pixel_file.read(self._offset, self._size), np.uint8).reshape(self._shape)

    @property
    def size(self) -> tuple[int, int]:
        return self._shape[1], self._shape[0]


def texture_image(pixels: Array, source: Path | str = "") -> ImageData:
    """Returns an image for a 3D surface. It stays in memory if it is small, or if the disk is full."""
    if pixels.shape[0] * pixels.shape[1] < MIN_STORED_PIXELS:
        return ImageData(pixels, source=source)
    try:
        return StoredImage(pixels, source)
    except OSError:
        return ImageData(pixels, source=source)
