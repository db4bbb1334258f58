"""A hierarchy of transforms in NumPy arrays, so that no frame loops over nodes."""

from collections.abc import Iterator, Sequence

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array

WORLD = 0  # the parent of every top-level slot

_IDENTITY_POSE = (0.0, 0.0, 0.0, *rotations.IDENTITY)
_IDENTITY_BYTES = np.array(rotations.IDENTITY).tobytes()
_WHOLE_POSE = np.dtype("V56")  # rows are scattered several times faster as single items
_COLUMNS = {
    "_local": ((7,), float),
    "_before": ((7,), float),
    "_scale": ((3,), float),
    "_rigid": ((7,), float),
    "_matrix": ((4, 4), float),
    "_parent": ((), int),
    "_depth": ((), int),
    "_written": ((), int),
    "_placed": ((), bool),
}


class PoseTable:
    """A table of transforms, with one slot for each.

    A write is cheap and only marks its slot dirty. A read updates what it asks for, in the dirty subtrees.
    """

    _local: Array  # position, then rotation
    _before: Array  # `_local` when the current step began
    _scale: Array
    _rigid: Array
    _matrix: Array
    _parent: Array
    _depth: Array
    _written: Array  # the `version` at which it was last written
    _placed: Array  # whether `place_in_world` wrote it last

    def __init__(self) -> None:
        for name, (shape, kind) in _COLUMNS.items():
            setattr(self, name, np.zeros((64, *shape), kind))
        self._reset(slice(None))
        self._rigid[WORLD] = _IDENTITY_POSE
        self._matrix[WORLD] = np.eye(4)
        self._released: list[int] = []
        self._first_unused = WORLD + 1  # from here on, slots already hold the identity
        self._levels: list[Array] | None = None
        self._last_placed: tuple[Array, set[int] | None] | None = None  # a solver places the same slots each step
        self._stepping = False
        self.version = self._rigid_version = self._matrix_version = 0  # increases with each write

    @property
    def capacity(self) -> int:
        """Every slot is below this number."""
        return len(self._local)

    def allocate(self, parent: int = WORLD) -> int:
        if self._released:
            slot = self._released.pop()
            self._reset(slot)
        else:
            slot = self._first_unused
            self._first_unused += 1
            if slot == len(self._local):
                self._grow()
        self.set_parent(slot, parent)
        return slot

    def set_parent(self, slot: int, parent: int) -> None:
        """Sets a slot's parent. When a subtree moves, call it for each of its slots, parents first."""
        self._parent[slot] = parent
        self._depth[slot] = self._depth.item(parent) + 1
        self._levels = self._last_placed = None
        self._mark(slot)

    def release(self, slot: int) -> None:
        self._depth[slot] = 0
        self._released.append(slot)
        self._levels = self._last_placed = None

    def set_position(self, slot: int, position: Sequence[float]) -> None:
        self._local[slot, :3] = position
        self._mark(slot)

    def set_rotation(self, slot: int, rotation: Sequence[float]) -> None:
        self._local[slot, 3:] = rotation
        self._mark(slot)

    def place_rotation(self, slot: int, rotation: Sequence[float]) -> None:
        """Sets a rotation like `set_rotation`, and marks the slot so that its node's props follow its pose."""
        self._placed[slot] = True
        self.set_rotation(slot, rotation)

    def set_scale(self, slot: int, scale: Sequence[float]) -> None:
        self._scale[slot] = scale
        self._mark(slot)

    def place_in_world(self, slots: Array, poses: Array) -> None:
        """Moves slots to unscaled world poses, by working out their local poses."""
        if len(slots) == 1 and self.has_plain_ancestors(slot := slots.item(0)):
            self._local[slot], self._placed[slot] = poses[0], True
            self._mark(slot)
            return
        if self._last_placed is None or slots is not self._last_placed[0]:
            self._last_placed = (slots, self._ancestors(slots))
            self._placed[slots] = True
        above = self._last_placed[1]
        if above is None:
            depths = self._depth[slots]
            for depth in np.unique(depths):
                self.place_in_world(slots[depths == depth], poses[depths == depth])
            return
        if any(any(self._local[slot, :6]) for slot in above):  # plain groups need no arithmetic
            poses = compose(invert(self.rigid.take(self._parent.take(slots), axis=0)), poses)
        self._local.view(_WHOLE_POSE).put(slots, np.ascontiguousarray(poses, float).view(_WHOLE_POSE))
        self._mark(slots)

    def has_plain_ancestors(self, slot: int) -> bool:
        """Returns whether no ancestor is moved or turned, so that the slot's local pose is its world pose."""
        while (slot := self._parent.item(slot)) != WORLD:
            if any(self._local[slot, :6].tolist()):
                return False
        return True

    def was_placed(self, slot: int) -> bool:
        return bool(self._placed[slot])

    def local(self, slot: int | Array) -> Array:
        """Returns a copy of the local pose."""
        return self._local.take(slot, axis=0)

    def local_position(self, slot: int) -> list[float]:
        position: list[float] = self._local[slot, :3].tolist()
        return position

    def local_before_step(self, slots: Array) -> Array:
        """Returns the local poses from which the current step is interpolated."""
        return self._before.take(slots, axis=0)

    def local_scale(self, slot: int | Array) -> Array:
        return self._scale.take(slot, axis=0)

    @property
    def rigid(self) -> Array:
        """The world poses with every scale ignored, which is how physics sees each slot."""
        if self._rigid_version != self.version:
            for slots, parents in self._marked_subtrees(self._written > self._rigid_version):
                self._rigid[slots] = compose(self._rigid.take(parents, axis=0), self._local.take(slots, axis=0))
            self._rigid_version = self.version
        return self._rigid

    def rigid_of(self, slot: int) -> Array:
        """Returns a copy of one row of `rigid`. Writes to other subtrees cause no update."""
        above = slot if self._rigid_version != self.version else WORLD
        while above != WORLD and self._written.item(above) <= self._rigid_version:
            above = self._parent.item(above)
        return (self._rigid if above == WORLD else self.rigid)[slot].copy()

    @property
    def matrices(self) -> Array:
        """The world matrices, with which each slot is drawn."""
        if self._matrix_version != self.version:
            self._compose_matrices(self._matrix, self._local, self._written > self._matrix_version)
            self._matrix_version = self.version
        return self._matrix

    def ancestor_rows(self, slots: Array) -> Array:
        """Returns a row for each slot, of the slot and its ancestors, padded with `WORLD`."""
        columns = [slots]
        while columns[-1].any():
            columns.append(self._parent[columns[-1]])
        return np.stack(columns, axis=1)

    def version_of(self, slot: int) -> int:
        """Returns the `version` at which a slot was last written."""
        version: int = self._written.item(slot)
        return version

    def written_since(self, slots: Array, version: int) -> Array:
        return self._written.take(slots) > version

    def written_after(self, version: int) -> Array:
        """Returns the slots written after `version`. For version 0, those are all that were ever in use."""
        return (self._written > version).nonzero()[0]

    def set_local(self, slots: Array, local: Array) -> None:
        self._local[slots] = local
        self._mark(slots)

    def begin_step(self) -> None:
        self._before[:] = self._local
        self._stepping = True

    def reset_interpolation(self, slot: int | Array) -> None:
        """Keeps a slot from being drawn between its old and new pose after a teleport."""
        self._before[slot] = self._local[slot]

    def interpolated(self, amount: float) -> Array:
        """Returns the world matrices `amount` of the way through the current step."""
        moving = (self._before != self._local).any(axis=1) if amount < 1 and self._stepping else np.zeros(0, bool)
        if not moving.any():
            return self.matrices
        matrices, local = self.matrices.copy(), self._local.copy()
        start, end = self._before[moving], local[moving]
        local[moving, :3] = start[:, :3] + (end[:, :3] - start[:, :3]) * amount
        local[moving, 3:] = rotations.slerp(start[:, 3:], end[:, 3:], amount)
        self._compose_matrices(matrices, local, moving)
        return matrices

    def _grow(self) -> None:
        length = len(self._local)
        for name in _COLUMNS:
            column = getattr(self, name)
            setattr(self, name, np.concatenate([column, np.zeros_like(column)]))
        self._reset(slice(length, None))

    def _reset(self, slots: int | slice) -> None:
        self._local[slots] = self._before[slots] = _IDENTITY_POSE
        self._scale[slots] = 1
        self._placed[slots] = False

    def _mark(self, slots: int | Array) -> None:
        self.version += 1
        self._written[slots] = self.version

    def _ancestors(self, slots: Array) -> set[int] | None:
        """Returns all ancestors of the slots, or None if one of the slots is an ancestor of another."""
        above: set[int] = set()
        level = set(slots.tolist())
        while level := set(self._parent.take(list(level)).tolist()) - above:
            above |= level
        return above if above.isdisjoint(slots.tolist()) else None

    def _marked_subtrees(self, marked: Array) -> Iterator[tuple[Array, Array]]:
        """Yields the marked slots and their descendants with their parents, by depth. It adds them to `marked`."""
        if self._levels is None:
            self._levels = [np.flatnonzero(self._depth == depth) for depth in range(1, self._depth.max() + 1)]
        for level in self._levels:
            slots = level[marked.take(level) | marked.take(self._parent.take(level))]
            if len(slots):
                marked[slots] = True
                yield slots, self._parent.take(slots)

    def _compose_matrices(self, matrices: Array, local: Array, marked: Array) -> None:
        for slots, parents in self._marked_subtrees(marked):
            own = local.take(slots, axis=0)
            scale = self._scale.take(slots, axis=0)
            matrices[slots] = matrices.take(parents, axis=0) @ rotations.transform(own[:, :3], own[:, 3:], scale)


def compose(outer: Array, inner: Array) -> Array:
    """Returns the pose `inner`, given relative to `outer`, in the space that `outer` is in.

    A pose is a position and then a quaternion.
    """
    if outer.shape == inner.shape and _is_unrotated(outer):  # as most parents and characters are
        shifted = inner + 0.0
        shifted[..., :3] += outer[..., :3]
        return shifted
    position = outer[..., :3] + rotations.rotate(outer[..., 3:], inner[..., :3])
    return np.concatenate([position, rotations.multiply(outer[..., 3:], inner[..., 3:])], axis=-1)


def _is_unrotated(poses: Array) -> bool:
    return poses[..., 3:].tobytes() == _IDENTITY_BYTES * (poses.size // 7)


def invert(pose: Array) -> Array:
    back = rotations.inverse(pose[..., 3:])
    return np.concatenate([-rotations.rotate(back, pose[..., :3]), back], axis=-1)
