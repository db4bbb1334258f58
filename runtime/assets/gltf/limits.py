"""Limits on what a glTF file expands to. Each amount is counted before it is allocated."""

from collections import Counter
from enum import Enum

from diorama.runtime.assets.model import AssetError

MAX_NODES = 100_000
MAX_DEPTH = 256

# The limits grow in proportion past this size, so that a large model loads and a tiny file can't ask for as much.
_SMALL_MODEL_BYTES = 4 * 2**20
_MAX_GROWTH = 16
_MAX_BYTES = 512 * 2**20


class Limit(Enum):
    VERTICES = (2_000_000, "vertices")
    TRIANGLES = (2_000_000, "triangles")
    PRIMITIVES = (20_000, "primitives and morph targets")
    JOINT_WEIGHTS = (2_000_000, "joint weights")
    NUMBERS = (32_000_000, "numbers of mesh, morph and animation data")
    COMPRESSED_BYTES = (2 * _SMALL_MODEL_BYTES, "bytes of compressed data")  # passed only by reading it many times
    MESHOPT_BYTES = (32_000_000, "bytes of decompressed meshopt data")
    PIXELS = (8192 * 8192, "pixels of textures")


class Budget:
    def __init__(self) -> None:
        self._bytes = 0
        self._spent: Counter[Limit] = Counter()

    def add_file(self, size: int) -> None:
        self._bytes += size
        if self._bytes > _MAX_BYTES:
            raise AssetError(f"The model's files hold more than {_MAX_BYTES // 2**20} MB in all.")

    def spend(self, limit: Limit, amount: int) -> None:
        """Raises AssetError, and spends nothing, if the amount would pass the limit."""
        base, unit = limit.value
        allowed = int(base * min(max(self._bytes / _SMALL_MODEL_BYTES, 1), _MAX_GROWTH))
        if self._spent[limit] + amount > allowed:
            raise AssetError(f"The model expands to more than {allowed:,} {unit}, the limit for a file of its size.")
        self._spent[limit] += amount
