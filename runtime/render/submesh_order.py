"""Orders the submeshes of a model, so that a nearer clear one is drawn over a farther one."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.rotations import Array, transform_points

_MAX_SEPARATE_DRAWS = 256  # past this, a run's instances all take the order of the nearest


def back_to_front(model: Model, matrices: Array, forward: Array) -> list[tuple[slice, Sequence[int]]]:
    """Splits instances, farthest first, into those that are drawn together, each with the order of its submeshes."""
    is_clear = np.array([it.is_transparent for it in model.submeshes])

    def order_for(matrix: Array) -> list[int]:
        depths = transform_points(matrix, model.submesh_centres) @ forward
        return np.lexsort((-depths, is_clear)).tolist()

    if len(matrices) * is_clear.sum() > _MAX_SEPARATE_DRAWS:
        return [(slice(None), order_for(matrices[-1]))]
    return [(slice(index, index + 1), order_for(matrix)) for index, matrix in enumerate(matrices)]
