"""The base class of plant nodes, which scatters them over an area from a seed and stands them on the terrain."""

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
    """Returns points on the xz plane, each jittered in its own grid cell so that they neither line up nor pile up."""
    width, depth = (max(side, 1e-6) for side in area)
    columns = min(max(round(math.sqrt(count * width / depth)), 1), max(count, 1))
    rows = max(math.ceil(count / columns), 1)
    cells = np.sort(random.permutation(columns * rows)[:count])
    positions = np.column_stack([cells % columns, cells // columns]) + random.uniform(0.1, 0.9, (count, 2))
    return np.insert((positions / (columns, rows) - 0.5) * area, 1, 0, axis=1)


class Planting(Node3D):
    category = "World"
    is_guessed = True

    seed = Integer(1, "The same seed always grows the same plants.", step=0.1)

    def grow(self, random: Generator) -> list[Visual]:
        """Returns the plants as instanced visuals, as they would stand on flat ground."""
        raise NotImplementedError

    @cached_property
    def _flat_visuals(self) -> list[Visual]:
        return self.grow(np.random.default_rng(int(self.seed) % 2**32))

    def apply(self, name: str) -> None:
        super().apply(name)
        if name not in TRANSFORM_PROPS:
            vars(self).pop("_flat_visuals", None)
            vars(self).pop("_terrain_visuals", None)

    @property
    def is_anchored(self) -> bool:
        """Whether the plants follow the terrain. Those at a height of 0 do so even without `snapToGround`."""
        return super().is_anchored or not self.position[1]

    def settle(self) -> None:
        super().settle()
        vars(self).pop("_terrain_visuals", None)
        self.redraw()

    def visuals(self) -> Sequence[Visual]:
        return self._terrain_visuals

    @cached_property
    def _terrain_visuals(self) -> list[Visual]:
        if not (self.is_anchored and self.tree.grounds):
            return self._flat_visuals
        matrix = self.world_matrix
        visuals = []
        for visual in self._flat_visuals:
            assert visual.copies
            matrices = visual.copies.matrices.copy()
            feet = transform_points(matrix, matrices[:, :3, 3])
            height_offsets = np.nan_to_num(self.heights_under(feet) - feet[:, 1])
            matrices[:, :3, 3] += height_offsets[:, None] * np.linalg.pinv(matrix)[:3, 1]
            visuals.append(visual._replace(copies=replace(visual.copies, matrices=matrices)))
        return visuals
