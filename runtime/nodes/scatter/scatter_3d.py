"""The Scatter3D node, which holds models and prefabs that were scattered over surfaces."""

from __future__ import annotations

import numpy as np

from diorama.runtime.geometry.instances import instance_transforms
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.scatter.model_copies import MAX_COPIES, ModelCopies
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import NumberRows


class Scatter3D(ModelCopies, incanto=Incanto.NO):
    """Models and prefabs that a brush scatters over surfaces. Each copy of a prefab is a child of its own."""

    icon = "mdi6.spray"
    rows_prop = "copies"

    copies = NumberRows(
        "For each: x, y, z, the model's place in `models` from 0, its turn about y in degrees, and its scale.",
        (0, 0, 0, 0, 0, 1),
        MAX_COPIES,
        affects=Affects.GEOMETRY,
    )
    solid = Flag(
        False,
        "Whether the models collide, by their triangles. Prefabs have their own bodies.",
        group="Collision",
        affects=Affects.SHAPE,
    )

    def matrices_of(self, rows: Array) -> Array:
        return instance_transforms(rows[:, :3], rows[:, 5], np.radians(rows[:, 4]))
