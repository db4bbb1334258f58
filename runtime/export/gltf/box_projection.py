"""Bakes a material's box projection into UVs and tangents, since glTF has no such mapping."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.scene.json_text import Json

# These two are those of `box_projected` in surface.glsl.
_AXIS_WEIGHTS = (1.01, 1.02, 1.0)
_RIGHT_AND_DOWN = np.array(  # of a face that looks along +x, +y and +z, and then along −x, −y and −z
    [
        [(0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, 0, 1)],
        [(1, 0, 0), (0, -1, 0)],
        [(0, 0, 1), (0, -1, 0)],
        [(-1, 0, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0)],
    ]
)


class ProjectedMesh(NamedTuple):
    vertices: Array
    triangles: Array
    normals: Array
    uvs: Array
    tangents: Array


def box_projected(mesh: Json, matrix: Array, uv_transform: Array) -> ProjectedMesh:
    """Returns a level's mesh with UVs. `matrix` takes it to the space in which the material tiles.

    A vertex whose triangles face different planes is repeated for each.
    """
    vertices, normals, triangles = (np.array(mesh[name]) for name in ("vertices", "normals", "triangles"))
    facing = normalized(normals @ np.linalg.pinv(matrix[:3, :3]))[triangles].sum(axis=1)
    axes = (np.abs(facing) * _AXIS_WEIGHTS).argmax(axis=1)
    planes = axes + 3 * (facing[np.arange(len(axes)), axes] < 0)
    pairs, corners = np.unique(triangles * 6 + planes[:, None], return_inverse=True)
    vertices, normals = vertices[pairs // 6], normalized(normals[pairs // 6])
    to_uv = (uv_transform[:, :2] @ _RIGHT_AND_DOWN @ matrix[:3])[pairs % 6]
    # Whole tiles are dropped from the offset, which keeps the UVs of a far mesh precise.
    uvs = np.einsum("nij,nj->ni", to_uv[:, :, :3], vertices) + (to_uv[:, :, 3] + uv_transform[:, 2]) % 1
    along_u = np.cross(to_uv[:, 1, :3], normals)
    handedness = np.where(np.einsum("ni,ni->n", along_u, to_uv[:, 0, :3]) < 0, -1.0, 1.0)[:, None]
    tangents = np.hstack([along_u * handedness, -handedness])
    return ProjectedMesh(vertices, corners.reshape(-1, 3), normals, uvs, tangents)
