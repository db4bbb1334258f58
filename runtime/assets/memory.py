"""The limit on the memory of all the assets in this process together."""

import gc
import math
import os
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from diorama.runtime.assets.model import AssetError

T = TypeVar("T")

DEFAULT_MEGABYTES = 3072
LIMIT_VARIABLE = "DIORAMA_ASSET_MEGABYTES"

_MEGABYTE = 2**20
_COLLECTION_SECONDS = 2  # between collections, so that many refusals stay quick


@dataclass
class Tally:
    """What one load asked for."""

    reserved: int = 0
    refused: float = math.inf  # the smallest amount that there was no room for


class Reservation:
    """Counts towards the limit until it is freed."""

    def keep_with(self, owner: T) -> T:
        weakref.finalize(owner, lambda _: None, self)
        return owner


class AssetMemory:
    def __init__(self) -> None:
        self.used = 0
        self._lock = threading.RLock()  # the collector may free a reservation while this thread holds it
        self._thread = threading.local()
        self._last_collection = -math.inf

    @property
    def limit(self) -> int:
        """Raises AssetError if the environment gives one that is not a number."""
        megabytes = os.environ.get(LIMIT_VARIABLE) or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise AssetError(f"The environment variable {LIMIT_VARIABLE} is not a whole number.")
        return int(megabytes) * _MEGABYTE

    def reserve(self, size: int) -> Reservation:
        """Raises AssetError if there is no room for this many bytes."""
        tally: Tally = getattr(self._thread, "tally", None) or Tally()
        with self._lock:
            if self.used + size > self.limit:
                tally.refused = min(tally.refused, size)
                raise AssetError(
                    f"It needs {math.ceil(size / _MEGABYTE):,} MB of memory, and all assets together may take"
                    f" {self.limit // _MEGABYTE:,} MB. Use smaller images, close other scenes, or set {LIMIT_VARIABLE}."
                )
            self.used += size
        tally.reserved += size
        reservation = Reservation()
        weakref.finalize(reservation, self._release, size)
        return reservation

    def has_room_for(self, size: float) -> bool:
        """Frees the assets of closed scenes if it must. Call it on the main thread, since that frees widgets too."""
        if size == math.inf:
            return False
        if self.used + size > self.limit and time.monotonic() - self._last_collection > _COLLECTION_SECONDS:
            gc.collect()
            self._last_collection = time.monotonic()
        return self.used + size <= self.limit

    @contextmanager
    def tally(self) -> Iterator[Tally]:
        """Counts what this thread asks for inside the block."""
        self._thread.tally = tally = Tally()
        try:
            yield tally
        finally:
            self._thread.tally = None

    def _release(self, size: int) -> None:
        with self._lock:
            self.used -= size


def texture_bytes(size: tuple[int, int]) -> int:
    """Returns the memory of an image on the GPU, with its mipmaps."""
    return size[0] * size[1] * 4 * 4 // 3


asset_memory = AssetMemory()
