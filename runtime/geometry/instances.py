"""Instances of shared geometry, kept as rows of arrays that are ready for one instanced draw call."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from diorama.runtime.geometry.rotations import Array

Key = TypeVar("Key", bound=Hashable)
Owner = TypeVar("Owner", bound=Hashable)

# An instance is a pose slot, a size, and twelve numbers that its shader interprets.
_ROW = np.dtype([("slot", "i8"), ("size", "f8", 3), ("paint", "f4", 12)])
# A copy has a whole matrix instead of a size. `part` and `middle` are the draw order and the centre of its block.
_COPY_ROW = np.dtype(
    [("slot", "i8"), ("local", "f8", (4, 4)), ("paint", "f4", 12), ("part", "i4"), ("middle", "f4", 3), ("free", "?")],
    align=True,
)


@dataclass(frozen=True, eq=False)
class MultiMesh:
    """The transforms and colours with which one mesh is drawn many times."""

    matrices: Array  # (n, 4, 4), in the node's space
    colors: Array | None = None  # (n, 3), or (n, 4) with opacity; each multiplies the visual's own
    in_world: bool = False  # the matrices are in world space, so the copies stay behind when the node moves


SINGLE_COPY = MultiMesh(np.eye(4)[None])


def instance_transforms(positions: Array, scales: Array | float = 1.0, yaws: Array | float = 0.0) -> Array:
    """Returns matrices from (n, 3) positions, (n,) or (n, 3) scales, and rotations about y in radians."""
    matrices = np.zeros((len(positions), 4, 4))
    matrices[:, 0, 0] = matrices[:, 2, 2] = np.cos(yaws)
    matrices[:, 0, 2] = np.sin(yaws)
    matrices[:, 2, 0] = -matrices[:, 0, 2]
    matrices[:, 1, 1] = matrices[:, 3, 3] = 1
    matrices[:, :3, :3] *= np.reshape(scales, (-1, 1, 3 if np.ndim(scales) == 2 else 1))
    matrices[:, :3, 3] = positions
    return matrices


def copy_rows(copies: MultiMesh, slot: int, part: int, size: Sequence[float], paint: Sequence[float]) -> Array:
    """Returns the block of rows that draws the copies. `paint` starts with a colour and an opacity."""
    rows = np.zeros(len(copies.matrices), _COPY_ROW)
    rows["slot"] = slot
    rows["part"] = part
    rows["free"] = copies.in_world
    rows["local"] = copies.matrices * (*size, 1)
    rows["middle"] = copies.matrices[:, :3, 3].mean(axis=0)
    rows["paint"][:, : len(paint)] = paint
    if copies.colors is not None:
        rows["paint"][:, : copies.colors.shape[1]] *= copies.colors
    return rows


def world_copies(rows: Array, matrices: Array) -> Array:
    """Returns rows that are drawn with these world matrices, and otherwise as `rows` are."""
    copies = np.zeros(len(rows), _COPY_ROW)
    for column in {"slot", "paint", "part"}.intersection(rows.dtype.names or ()):
        copies[column] = rows[column]
    copies["local"] = matrices
    copies["free"] = True
    return copies


class InstanceBatch(Generic[Owner]):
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


class MultiMeshBatch(Generic[Owner]):
    """A batch in which each owner has many rows. They are concatenated only when they are read."""

    def __init__(self) -> None:
        self.blocks: dict[Owner, Array] = {}
        self._rows: Array | None = None
        self._owners: list[Owner] | None = None

    @property
    def rows(self) -> Array:
        if self._rows is None:
            self._rows = _concatenate(list(self.blocks.values()))
        return self._rows

    @property
    def owners(self) -> list[Owner]:
        """The owner of each row."""
        if self._owners is None:
            self._owners = []
            for owner, rows in self.blocks.items():
                self._owners += [owner] * len(rows)
        return self._owners

    def put(self, owner: Owner, rows: Array) -> None:
        self.blocks[owner] = rows
        self._rows = self._owners = None

    def remove(self, owner: Owner) -> None:
        del self.blocks[owner]
        self._rows = self._owners = None


class InstanceTable(Generic[Key, Owner]):
    """Instance rows, batched by key. Each owner has either one row or blocks of copies, and no key serves both.

    Adding, changing and removing an owner cost the same however many others there are.
    """

    def __init__(self) -> None:
        self._singles: dict[Key, InstanceBatch[Owner]] = {}
        self._locations: dict[Owner, tuple[Key, int]] = {}
        self._multi_batches: dict[Key, MultiMeshBatch[Owner]] = {}
        self._multi_keys: dict[Owner, list[Key]] = {}

    @property
    def batches(self) -> dict[Key, InstanceBatch[Owner] | MultiMeshBatch[Owner]]:
        return {**self._singles, **self._multi_batches}

    def put(self, owner: Owner, key: Key, slot: int, size: Sequence[float], paint: Sequence[float]) -> None:
        self.discard(owner)
        if key not in self._singles:
            self._singles[key] = InstanceBatch()
        self._locations[owner] = (key, len(self._singles[key].owners))
        self._singles[key].append(owner, (slot, size, (*paint, *[0] * (12 - len(paint)))))

    def put_copies(self, owner: Owner, blocks: Iterable[tuple[Key, Array]]) -> None:
        """Replaces an owner's rows with blocks from `copy_rows`."""
        self.discard(owner)
        by_key: dict[Key, list[Array]] = {}
        for key, rows in blocks:
            by_key.setdefault(key, []).append(rows)
        for key, alike in by_key.items():
            self._multi_batches.setdefault(key, MultiMeshBatch()).put(owner, _concatenate(alike))
        self._multi_keys[owner] = list(by_key)

    def discard(self, owner: Owner) -> None:
        for key in self._multi_keys.pop(owner, ()):
            self._multi_batches[key].remove(owner)
            if not self._multi_batches[key].blocks:
                del self._multi_batches[key]
        if owner not in self._locations:
            return
        key, index = self._locations.pop(owner)
        batch = self._singles[key]
        batch.rows[index] = batch.rows[-1]
        last = batch.owners.pop()
        if last != owner:
            batch.owners[index] = last
            self._locations[last] = (key, index)
        if not batch.owners:
            del self._singles[key]

    def rows(self, owners: Iterable[Owner] | None = None) -> dict[Key, Array]:
        """Returns the rows of each batch: all of them, or just those of `owners`."""
        if owners is None:
            return {key: batch.rows for key, batch in self.batches.items()}
        indices: dict[Key, list[int]] = {}
        blocks: dict[Key, list[Array]] = {}
        for owner in owners:
            for key in self._multi_keys.get(owner, ()):
                blocks.setdefault(key, []).append(self._multi_batches[key].blocks[owner])
            if owner in self._locations:
                key, index = self._locations[owner]
                indices.setdefault(key, []).append(index)
        singles = {key: self._singles[key].rows[chosen] for key, chosen in indices.items()}
        return singles | {key: _concatenate(alike) for key, alike in blocks.items()}


def instance_matrices(rows: Array, matrices: Array) -> Array:
    """Returns each row's world matrix, given the matrices of the pose slots."""
    if rows.dtype == _COPY_ROW:
        return _parent_matrices(rows, matrices) @ np.asarray(rows["local"])
    result: Array = matrices[rows["slot"]]
    result[:, :3, :3] *= rows["size"][:, None, :]
    return result


def block_centres(rows: Array, matrices: Array) -> Array:
    """Returns, for each copy, the world position of the centre of its block."""
    frames = _parent_matrices(rows, matrices)
    return np.asarray(np.einsum("nij,nj->ni", frames[:, :3, :3], rows["middle"]) + frames[:, :3, 3])


def _parent_matrices(rows: Array, matrices: Array) -> Array:
    frames: Array = matrices[rows["slot"]]
    frames[rows["free"]] = np.eye(4)
    return frames


def _concatenate(blocks: list[Array]) -> Array:
    return blocks[0] if len(blocks) == 1 else np.concatenate(blocks, dtype=_COPY_ROW)
