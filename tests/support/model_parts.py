"""Models with several parts."""

import numpy as np
import trimesh

from tests.support.models import save


def save_cart(path):
    """A 2 m Body at x = 10, with two 1 m cubes under it: Lamp at y = 3, and Crate at z = 4, doubled and mirrored."""
    model, at = trimesh.Scene(), trimesh.transformations.translation_matrix
    model.add_geometry(trimesh.creation.box([2, 2, 2]), "Body", transform=at([10, 0, 0]))
    for name, matrix in (("Lamp", at([0, 3, 0])), ("Crate", at([0, 0, 4]) @ np.diag([-2, 2, 2, 1]))):
        model.add_geometry(trimesh.creation.box([1, 1, 1]), name, parent_node_name="Body", transform=matrix)
    save(path, model)
    return path
