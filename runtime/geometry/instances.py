"""Things that share geometry, kept as rows of arrays that are ready for one instanced draw."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np

from runtime.geometry.rotations import Array

Key = TypeVar("Key", bound=Hashable)
Owner = TypeVar("Owner", bound=Hashable)

# An instance is a pose slot, a size, and twelve numbers that its shader gives meaning to.
_ROW = np.dtype([("slot", "i8"), ("size", "f8", 3), ("paint", "f4", 12)])


class Batch(Generic[Owner]):
    def __init__(self) -> None:
        self.owners: list[Owner] = []
        self._rows = np.zeros(4, _ROW)

    @property
    def rows(self) -> Array:
        return self._rows[: len(self.owners)]

    def append(self, owner: Owner, row: tuple[object, ...]) -> None:
        if len(self.owners) == len(self._rows):
            self._rows = np.concatenate([self._rows, self._rows])
        self._rows[len(self.owners)] = row
        self.owners.append(owner)


class Instances(Generic[Key, Owner]):
    """Each owner has at most one row. Adding, changing and removing one cost the same at any size."""

    def __init__(self) -> None:
        self.batches: dict[Key, Batch[Owner]] = {}
        self._places: dict[Owner, tuple[Key, int]] = {}

    def put(self, owner: Owner, key: Key, slot: int, size: Sequence[float], paint: Sequence[float]) -> None:
        self.discard(owner)
        if key not in self.batches:
            self.batches[key] = Batch()
        self._places[owner] = (key, len(self.batches[key].owners))
        self.batches[key].append(owner, (slot, size, (*paint, *[0] * (12 - len(paint)))))

    def discard(self, owner: Owner) -> None:
        if owner not in self._places:
            return
        key, index = self._places.pop(owner)
        batch = self.batches[key]
        batch.rows[index] = batch.rows[-1]
        last = batch.owners.pop()
        if last != owner:
            batch.owners[index] = last
            self._places[last] = (key, index)
        if not batch.owners:
            del self.batches[key]

    def rows(self, owners: Iterable[Owner] | None = None) -> dict[Key, Array]:
        """The rows of each batch: all of them, or just those of `owners`."""
        if owners is None:
            return {key: batch.rows for key, batch in self.batches.items()}
        indices: dict[Key, list[int]] = {}
        for owner in owners:
            if place := self._places.get(owner):
                indices.setdefault(place[0], []).append(place[1])
        return {key: self.batches[key].rows[chosen] for key, chosen in indices.items()}


def instance_matrices(rows: Array, matrices: Array) -> Array:
    """Each row's own matrix, given those of the pose slots."""
    result: Array = matrices[rows["slot"]]
    result[:, :3, :3] *= rows["size"][:, None, :]
    return result
