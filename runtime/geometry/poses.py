"""A hierarchy of transforms in NumPy arrays, so that no frame loops over nodes."""

from collections.abc import Sequence

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.rotations import Array

WORLD = 0  # the slot that every top-level slot hangs from

_AT_REST = (0.0, 0.0, 0.0, *rotations.IDENTITY)
_COLUMNS = np.dtype(
    [
        ("local", "f8", 7),  # position, then rotation
        ("before", "f8", 7),  # `local` when the current step began
        ("scale", "f8", 3),
        ("rigid", "f8", 7),  # in the world, ignoring every scale: where physics has it
        ("matrix", "f8", (4, 4)),  # in the world: where it is drawn
        ("parent", "i8"),
        ("depth", "i8"),
        ("stamp", "i8"),  # the `version` at which it last moved
        ("dirty", "?"),
        ("placed", "?"),  # `place` wrote it last
    ],
    align=True,
)


class Poses:
    """Writes are cheap and only mark a slot. The next read brings the marked subtrees up to date."""

    def __init__(self) -> None:
        self._rows = np.zeros(64, _COLUMNS)
        self._rows["local"][WORLD] = self._rows["before"][WORLD] = self._rows["rigid"][WORLD] = _AT_REST
        self._rows["matrix"][WORLD] = np.eye(4)
        self._free = list(range(len(self._rows) - 1, WORLD, -1))
        self._levels: list[Array] | None = None
        self._stale = False
        self._stepping = False
        self._version = 0

    def allocate(self, parent: int = WORLD) -> int:
        if not self._free:
            self._free = list(range(2 * len(self._rows) - 1, len(self._rows) - 1, -1))
            self._rows = np.concatenate([self._rows, np.zeros(len(self._rows), _COLUMNS)])
        slot = self._free.pop()
        self._rows["local"][slot] = self._rows["before"][slot] = _AT_REST
        self._rows["scale"][slot] = 1
        self._rows["placed"][slot] = False
        self.hang(slot, parent)
        return slot

    def hang(self, slot: int, parent: int) -> None:
        """Call it for a moved subtree's every slot, parents first."""
        self._rows["parent"][slot] = parent
        self._rows["depth"][slot] = self._rows["depth"][parent] + 1
        self._rows["dirty"][slot] = self._stale = True
        self._levels = None

    def release(self, slot: int) -> None:
        self._rows["depth"][slot] = 0
        self._free.append(slot)
        self._levels = None

    def set_position(self, slot: int, position: Sequence[float]) -> None:
        self._rows["local"][slot, :3] = position
        self._rows["dirty"][slot] = self._stale = True

    def set_rotation(self, slot: int, rotation: Sequence[float]) -> None:
        self._rows["local"][slot, 3:] = rotation
        self._rows["dirty"][slot] = self._stale = True

    def set_scale(self, slot: int, scale: Sequence[float]) -> None:
        self._rows["scale"][slot] = scale
        self._rows["dirty"][slot] = self._stale = True

    def place(self, slots: Array, poses: Array) -> None:
        """Puts slots at rigid world poses, by working out their local ones."""
        depths = self._rows["depth"][slots]
        for depth in np.unique(depths):
            level, wanted = slots[depths == depth], poses[depths == depth]
            if depth > 1:
                parent = self.rigid[self._rows["parent"][level]]
                back = rotations.inverse(parent[:, 3:])
                position = rotations.rotate(back, wanted[:, :3] - parent[:, :3])
                wanted = np.hstack([position, rotations.multiply(back, wanted[:, 3:])])
            self._rows["local"][level] = wanted
            self._rows["dirty"][level] = self._rows["placed"][level] = self._stale = True

    def was_placed(self, slot: int) -> bool:
        return bool(self._rows["placed"][slot])

    def local(self, slot: int) -> Array:
        return self._rows["local"][slot]

    @property
    def rigid(self) -> Array:
        self._refresh()
        return self._rows["rigid"]

    @property
    def matrices(self) -> Array:
        self._refresh()
        return self._rows["matrix"]

    @property
    def version(self) -> int:
        """Grows whenever anything has moved."""
        self._refresh()
        return self._version

    def moved_since(self, version: int) -> Array:
        self._refresh()
        return self._rows["stamp"] > version

    def begin_step(self) -> None:
        self._rows["before"] = self._rows["local"]
        self._stepping = True

    def skip_blend(self, slot: int | Array) -> None:
        """After a teleport, so that it is not drawn on its way."""
        self._rows["before"][slot] = self._rows["local"][slot]

    def blended(self, amount: float) -> Array:
        """World matrices `amount` of the way through the current step."""
        if amount >= 1 or not self._stepping:
            return self.matrices
        self._refresh()
        moving = np.flatnonzero((self._rows["before"] != self._rows["local"]).any(axis=1))
        if not len(moving):
            return self.matrices
        rows = self._rows.copy()
        rows["dirty"][moving] = True
        start, end = rows["before"][moving], rows["local"][moving]
        rows["local"][moving, :3] = start[:, :3] + (end[:, :3] - start[:, :3]) * amount
        rows["local"][moving, 3:] = rotations.slerp(start[:, 3:], end[:, 3:], amount)
        self._compose(rows)
        return rows["matrix"]

    def _refresh(self) -> None:
        if self._stale:
            self._compose(self._rows)
            self._version += 1
            self._rows["stamp"][self._rows["dirty"]] = self._version
            self._rows["dirty"] = self._stale = False

    def _compose(self, rows: Array) -> None:
        if self._levels is None:
            self._levels = [np.flatnonzero(rows["depth"] == depth) for depth in range(1, rows["depth"].max() + 1)]
        dirty, rigid, matrix = rows["dirty"], rows["rigid"], rows["matrix"]
        for level in self._levels:
            slots = level[dirty[level] | dirty[rows["parent"][level]]]
            if len(slots):
                dirty[slots] = True
                parents, local = rows["parent"][slots], rows["local"][slots]
                rigid[slots] = compose(rigid[parents], local)
                matrix[slots] = matrix[parents] @ rotations.transform(local[:, :3], local[:, 3:], rows["scale"][slots])


def compose(outer: Array, inner: Array) -> Array:
    """Rigid poses, each a position then a rotation: `inner` as seen from outside `outer`."""
    position = outer[..., :3] + rotations.rotate(outer[..., 3:], inner[..., :3])
    return np.concatenate([position, rotations.multiply(outer[..., 3:], inner[..., 3:])], axis=-1)


def invert(pose: Array) -> Array:
    back = rotations.inverse(pose[..., 3:])
    return np.concatenate([-rotations.rotate(back, pose[..., :3]), back], axis=-1)
