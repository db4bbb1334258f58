"""Limits on what a glTF file expands to. Each amount is counted before it is allocated."""

from collections import Counter
from enum import Enum

from diorama.runtime.assets.model import AssetError

MAX_NODES = 100_000
MAX_DEPTH = 256

_MEGABYTE = 2**20
_MAX_COUNTED_MEGABYTES = 64  # the limits grow no further
_MAX_BYTES = 512 * _MEGABYTE


class Limit(Enum):
    """What any model may have, what it may have for each megabyte of its files if that is more, and the unit.

    So a large model loads, and a tiny file can't ask for as much.
    """

    VERTICES = (1_000_000, 500_000, "vertices")
    TRIANGLES = (1_000_000, 500_000, "triangles")
    PRIMITIVES = (10_000, 10_000, "primitives and morph targets")
    JOINT_WEIGHTS = (2_000_000, 1_000_000, "joint weights")
    NUMBERS = (24_000_000, 12_000_000, "numbers of mesh, morph and animation data")
    COMPRESSED_BYTES = (4_000_000, 4_000_000, "bytes of compressed data")  # passed only by decoding it many times
    MESHOPT_BYTES = (16_000_000, 8_000_000, "bytes of decompressed meshopt data")
    PIXELS = (8192 * 8192, 16_000_000, "pixels of textures")


class Budget:
    def __init__(self) -> None:
        self._bytes = 0
        self._spent: Counter[Limit] = Counter()

    def add_file(self, size: int) -> None:
        self._bytes += size
        if self._bytes > _MAX_BYTES:
            raise AssetError(f"The model's files hold more than {_MAX_BYTES // _MEGABYTE} MB in all.")

    def spend(self, limit: Limit, amount: int) -> None:
        """Raises AssetError, and spends nothing, if the amount would pass the limit."""
        least, per_megabyte, unit = limit.value
        allowed = max(least, int(per_megabyte * min(self._bytes / _MEGABYTE, _MAX_COUNTED_MEGABYTES)))
        if self._spent[limit] + amount > allowed:
            raise AssetError(f"The model expands to more than {allowed:,} {unit}, the limit for a file of its size.")
        self._spent[limit] += amount
