"""Keeps a solid's cuts in their walls while it is resized."""

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.transform.world_pose import WorldPositions, round_for_file
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.solids.solid import PLAN_SHAPES, Cut3D, Solid3D

_ALONG_COSINE = 0.7


def holds_cuts(node: Node) -> bool:
    """Returns whether the node is a cut, or a group of them, directly under a solid."""
    return isinstance(node.parent, Solid3D) and any(
        isinstance(it, Cut3D) and it.solid is node.parent for it in node.walk()
    )


class SolidResize:
    """Create it before the solid's size, thickness or position change, and call `finish` afterwards."""

    def __init__(self, solid: Solid3D) -> None:
        self._solid = solid
        self._size = np.array(solid.size)
        self._floor = _floor_thickness(solid)
        self._origin = solid.world_matrix[:3, 3]
        self._cuts = {
            it: np.array(it.spec.matrix) for it in solid.walk() if isinstance(it, Cut3D) and it.solid is solid
        }

    def finish(self, transaction: Transaction) -> None:
        """An even scale applies to the cuts and the thickness too. Otherwise they keep their sizes."""
        solid, matrix = self._solid, self._solid.world_matrix
        factors = np.divide(solid.size, self._size, out=np.ones(3), where=self._size > 0)
        is_even = np.allclose(factors, factors[0], rtol=1e-3) and factors[0] != 1
        if is_even and solid.has_thickness:
            write_value(transaction, solid, ("props", "thickness"), round_for_file(solid.thickness * factors[0]))
        shift = np.linalg.pinv(matrix[:3, :3]) @ (matrix[:3, 3] - self._origin)
        lift = _floor_thickness(solid) - self._floor
        if not self._cuts:
            return
        poses = self._cuts.values()
        points = [it[:3, 3] * factors if is_even else self._kept_in_wall(it, factors, shift, lift) for it in poses]
        WorldPositions(list(self._cuts)).move_to(transaction, transform_points(matrix, np.array(points)))
        for cut in self._cuts:
            for name in ("size", "depth") if is_even else ():
                if np.any(cut.get(name)):
                    write_value(
                        transaction, cut, ("props", name), round_for_file(np.multiply(cut.get(name), factors[0]))
                    )

    def _kept_in_wall(self, pose: Array, factors: Array, shift: Array, lift: float) -> Array:
        """A cut moves with its wall, keeps its height above the floor, and otherwise stays where it is in the world."""
        point, growth = pose[:3, 3], self._size * (factors - 1) / 2
        half = self._size * factors / 2
        kept = np.clip(point - np.clip(shift, -np.abs(growth), np.abs(growth)), -half, half)
        kept[1] = point[1] - growth[1]
        moved = np.where(np.abs(normalized(pose[:3, 2])) > _ALONG_COSINE, point + np.sign(point) * growth, kept)
        if self._solid.shape in (*PLAN_SHAPES, "cylinder"):  # their walls lie anywhere, and are stretched
            moved[::2] = (point * factors)[::2]
        moved = np.where(growth == 0, point, moved)
        if abs(normalized(pose[:3, 2])[1]) <= _ALONG_COSINE:
            moved[1] += lift
        return moved


def _floor_thickness(solid: Solid3D) -> float:
    return spec.inner_levels[0] + spec.size[1] / 2 if (spec := solid.spec) else 0.0
