"""The base class of plant nodes, which scatters them over an area from a seed and stands them on the terrain."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from diorama.runtime.geometry.rotations import Array, Vec, transform_points
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS, Ground, Node3D
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.scene.fields.numbers import Integer


def scatter_points(random: Generator, count: int, area: Vec) -> Array:
    """Returns points on the xz plane, each jittered in its own grid cell so that they neither line up nor pile up."""
    width, depth = (max(side, 1e-6) for side in area)
    columns = min(max(round(math.sqrt(count * width / depth)), 1), max(count, 1))
    rows = max(math.ceil(count / columns), 1)
    cells = np.sort(random.permutation(columns * rows)[:count])
    positions = np.column_stack([cells % columns, cells // columns]) + random.uniform(0.1, 0.9, (count, 2))
    return np.insert((positions / (columns, rows) - 0.5) * area, 1, 0, axis=1)


class Vegetation(Node3D):
    category = "World"
    has_guessed_props = True

    seed = Integer(1, "The same seed always grows the same plants.", step=0.1)

    def generate_plants(self, random: Generator) -> list[Visual]:
        """Returns the plants as instanced visuals, as they would stand on flat ground."""
        raise NotImplementedError

    @cached_property
    def _flat_visuals(self) -> list[Visual]:
        return self.generate_plants(np.random.default_rng(int(self.seed) % 2**32))

    def sync_prop(self, name: str) -> None:
        super().sync_prop(name)
        if name not in TRANSFORM_PROPS:
            vars(self).pop("_flat_visuals", None)
            vars(self).pop("_terrain_visuals", None)

    @property
    def is_anchored(self) -> bool:
        """Whether the plants follow the terrain. Those at a height of 0 do so even without `snapToGround`."""
        return super().is_anchored or not self.position[1]

    def update_anchor(self) -> None:
        super().update_anchor()
        vars(self).pop("_terrain_visuals", None)
        self.invalidate_visuals()

    def visuals(self) -> Sequence[Visual]:
        return self._terrain_visuals

    @cached_property
    def _terrain_visuals(self) -> list[Visual]:
        if not (self.is_anchored and self.tree.of_type(Ground)):
            return self._flat_visuals
        matrix = self.world_matrix
        visuals = []
        for visual in self._flat_visuals:
            assert visual.instances
            matrices = visual.instances.matrices.copy()
            feet = transform_points(matrix, matrices[:, :3, 3])
            height_offsets = np.nan_to_num(self.terrain_heights_at(feet) - feet[:, 1])
            matrices[:, :3, 3] += height_offsets[:, None] * np.linalg.pinv(matrix)[:3, 1]
            visuals.append(visual._replace(instances=replace(visual.instances, matrices=matrices)))
        return visuals
