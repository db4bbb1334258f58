"""Keeps a box around every body, in arrays, so that one call finds what is near thousands of them."""

import numpy as np

from diorama.runtime.geometry.box_pairs import overlapping_pairs
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.physics.rounded_box import RADIUS_MARGIN
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_MARGIN_METRES = 0.02  # more than a character's skins and the engines' own margins
_OUTWARD = np.array([[-1.0], [1.0]])

_ROW = np.dtype(
    [
        ("pose", float, 7),
        ("extent", float, (2, 3)),  # the box, relative to the position
        ("has_turned", bool),
        ("is_used", bool),
        ("is_area", bool),
        ("is_character", bool),
    ],
    align=True,
)


class Broadphase:
    """Bodies are known by their slots in the registry's `poses`. A disabled body has no box.

    The engine is asked for a box only when a body is new or altered. After that, the box moves with the body, and
    grows to hold its bounding sphere once it turns.
    """

    def __init__(self, colliders: BodyRegistry) -> None:
        self.boxes = np.zeros((0, 2, 3))
        self.used_slots = np.zeros(0, dtype=int)
        self._colliders = colliders
        self._rows = np.zeros(0, _ROW)
        self._version = 0

    @property
    def is_area(self) -> Array:
        return self._rows["is_area"]

    @property
    def is_character(self) -> Array:
        return self._rows["is_character"]

    def update(self, altered: set[int]) -> Array:
        """Catches up with the registry, and returns the slots that moved, turned or are among `altered`."""
        poses = self._colliders.poses
        if altered:
            self._read_from_engine(sorted(altered))
        rows = self._rows
        written, self._version = poses.written_after(self._version), poses.version
        now = poses.local(written)
        differs = now != rows["pose"][written]
        rows["pose"][written] = now
        turned = written[differs[:, 3:].any(axis=1)]
        for slot in turned[~rows["has_turned"][turned]].tolist():
            self._grow_to_sphere(slot)
        changed = written[differs.any(axis=1)]
        if altered:
            changed = np.union1d(changed, list(altered))
        self.boxes[changed] = rows["pose"][changed, None, :3] + rows["extent"][changed]
        return changed

    def used_among(self, slots: Array) -> Array:
        return slots[self._rows["is_used"][slots]]

    def pairs(self, slots: Array, among: Array, boxes: Array | None = None) -> tuple[Array, Array]:
        """Returns each pair of one of `slots` and another of `among` whose boxes overlap.

        `boxes` has a box for every slot, to use in place of their own.
        """
        if not (len(slots) and len(among)):
            return slots[:0], among[:0]
        boxes = self.boxes if boxes is None else boxes
        rows, columns = overlapping_pairs(boxes.take(slots, axis=0), boxes.take(among, axis=0))
        firsts, seconds = slots.take(rows), among.take(columns)
        differ = firsts != seconds
        return firsts[differ], seconds[differ]

    def _grow_to_sphere(self, slot: int) -> None:
        collider = self._colliders.by_slot[slot]
        margin = _MARGIN_METRES * collider.node.scene_units_per_metre
        self._rows["extent"][slot] = (collider.placed.shape.bounding_radius * RADIUS_MARGIN + margin) * _OUTWARD
        self._rows["has_turned"][slot] = True

    def _read_from_engine(self, slots: list[int]) -> None:
        colliders = self._colliders
        if (missing := slots[-1] + 1 - len(self._rows)) > 0:
            self._rows = np.concatenate([self._rows, np.zeros(missing, _ROW)])
            self.boxes = np.pad(self.boxes, ((0, missing), (0, 0), (0, 0)))
        rows = self._rows
        rows["is_used"][slots] = rows["has_turned"][slots] = False
        rows["pose"][slots] = colliders.poses.local(np.array(slots))
        if held := [it for slot in slots if (it := colliders.by_slot.get(slot)) and it.params.enabled]:
            used = np.array([it.slot for it in held])
            margin = _MARGIN_METRES * held[0].node.scene_units_per_metre
            bounds = np.array([colliders.backend.bounds(it.body) for it in held])
            rows["extent"][used] = bounds - rows["pose"][used, None, :3] + margin * _OUTWARD
            rows["is_area"][used] = [it.node.kind is BodyKind.AREA for it in held]
            rows["is_character"][used] = [it.node.kind is BodyKind.CHARACTER for it in held]
            rows["is_used"][used] = True
        self.used_slots = np.flatnonzero(rows["is_used"])
