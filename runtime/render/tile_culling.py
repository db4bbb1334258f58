"""Leaves out the parts of tile maps that are out of view, so that a frame costs the same on a map of any size."""

import numpy as np

from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.drawing import TileMesh
from diorama.runtime.tree.drawing.draw_list import MeshKey

_MARGIN_PIXELS = 8  # the selection's outline reaches past a mesh


def cull_tiles(batches: dict[MeshKey, Array], matrices: Array, view: View) -> dict[MeshKey, Array]:
    """Returns the batches of a 2D scene, without the tile meshes that the view does not show."""
    keys = [key for key in batches if isinstance(key.mesh, TileMesh)]
    if not keys:
        return batches
    owners = np.arange(len(keys)).repeat([len(batches[key]) for key in keys])
    to_clip = (view.matrix @ np.concatenate([instance_matrices(batches[key], matrices) for key in keys]))[:, :2]
    bounds = np.array([key.mesh.bounds for key in keys])[owners]
    centres = np.einsum("nij,nj->ni", to_clip[..., :3], bounds.mean(axis=1)) + to_clip[..., 3]
    half_sizes = np.einsum("nij,nj->ni", np.abs(to_clip[..., :3]), np.ptp(bounds, axis=1) / 2)
    is_shown = (np.abs(centres) - half_sizes <= 1 + np.divide(2 * _MARGIN_PIXELS, view.size)).all(axis=1)
    hidden = set(keys) - {keys[index] for index in owners[is_shown].tolist()}
    return {key: rows for key, rows in batches.items() if key not in hidden}
