"""What plants share: a seed, an even spread over an area, and standing on the terrain."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from runtime.geometry.rotations import Array, Vec, transform_points
from runtime.nodes.spatial import TRANSFORM_PROPS, Node3D
from runtime.nodes.visuals import Visual
from runtime.scene.fields import Integer


def spread(random: Generator, count: int, area: Vec) -> Array:
    """Level points, each somewhere in a cell of its own, so that they neither line up nor pile up."""
    width, depth = (max(side, 1e-6) for side in area)
    columns = min(max(round(math.sqrt(count * width / depth)), 1), max(count, 1))
    rows = max(math.ceil(count / columns), 1)
    cells = np.sort(random.permutation(columns * rows)[:count])
    places = np.column_stack([cells % columns, cells // columns]) + random.uniform(0.1, 0.9, (count, 2))
    return np.insert((places / (columns, rows) - 0.5) * area, 1, 0, axis=1)


class Planting(Node3D):
    category = "World"
    is_guessed = True

    seed = Integer(1, "The same seed always grows the same plants.", step=0.1)

    def grow(self, random: Generator) -> list[Visual]:
        """As they stand on level ground. Each has copies."""
        raise NotImplementedError

    @cached_property
    def _grown(self) -> list[Visual]:
        return self.grow(np.random.default_rng(int(self.seed) % 2**32))

    def apply(self, name: str) -> None:
        super().apply(name)
        if name not in TRANSFORM_PROPS:
            vars(self).pop("_grown", None)
            vars(self).pop("_draped", None)

    @property
    def is_anchored(self) -> bool:
        """Those at a height of 0 follow the terrain too, as a lawn would."""
        return super().is_anchored or not self.position[1]

    def settle(self) -> None:
        super().settle()
        vars(self).pop("_draped", None)
        self.redraw()

    def visuals(self) -> Sequence[Visual]:
        return self._draped

    @cached_property
    def _draped(self) -> list[Visual]:
        if not (self.is_anchored and self.tree.grounds):
            return self._grown
        matrix, draped = self.world_matrix, []
        for visual in self._grown:
            assert visual.copies
            matrices = visual.copies.matrices.copy()
            feet = transform_points(matrix, matrices[:, :3, 3])
            rises = np.nan_to_num(self.heights_under(feet) - feet[:, 1])
            matrices[:, :3, 3] += rises[:, None] * np.linalg.pinv(matrix)[:3, 1]
            draped.append(visual._replace(copies=replace(visual.copies, matrices=matrices)))
        return draped
