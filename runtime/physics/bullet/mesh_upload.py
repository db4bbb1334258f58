"""Hands meshes and heightfields to Bullet, whatever their size.

What one call can carry is limited, most of all on macOS, whose limits are used everywhere. Anything larger goes through
a temporary file, which has no limit. So a large mesh is still one shape, with no cuts for bodies to catch on.
"""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.bullet.client import BoundClient
from diorama.runtime.platforms.bullet_limits import MACOS_LIMITS
from diorama.runtime.platforms.process import utf8_file_names

_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_STL_HEADER_BYTES = 80

# pybullet never releases a vertex that it is given, so it is always given the same ones, with new values.
_vertex_rows: list[list[float]] = []
_lock = threading.Lock()


def create_hull(client: BoundClient, points: Array) -> int:
    return _upload(client, points, [], flags=0)


def create_triangle_mesh(client: BoundClient, points: Array, triangles: Array, smooths_edges: bool = True) -> int:
    """Smoothing keeps bodies from catching on the edges between triangles. It takes most of the time."""
    flags = client.GEOM_CONCAVE_INTERNAL_EDGE if smooths_edges else 0
    if len(points) <= MACOS_LIMITS.vertices and triangles.size <= MACOS_LIMITS.indices:
        return _upload(client, points, triangles.ravel().tolist(), flags)
    records = np.zeros(len(triangles), _STL_TRIANGLE)
    records["corners"] = points.astype(np.float32)[triangles]
    with _temporary_file("mesh.stl") as path:
        with path.open("wb") as file:
            file.write(bytes(_STL_HEADER_BYTES) + len(records).to_bytes(4, "little"))
            records.tofile(file)
        flags |= client.GEOM_FORCE_CONCAVE_TRIMESH
        return client.createCollisionShape(client.GEOM_MESH, fileName=str(path), flags=flags)


def create_heightfield(client: BoundClient, heights: Array, cell_size: Array) -> int:
    scale = [*cell_size.tolist(), 1]
    heights = heights.astype(np.float32)
    if heights.nbytes <= MACOS_LIMITS.upload_bytes:
        return client.createCollisionShape(
            client.GEOM_HEIGHTFIELD,
            meshScale=scale,
            heightfieldData=heights.ravel().tolist(),
            numHeightfieldRows=heights.shape[1],
            numHeightfieldColumns=heights.shape[0],
        )
    # Bullet reads the numbers by the C locale, whose decimal mark may be a comma. So these have none.
    row = "%de-6," * heights.shape[0]
    with _temporary_file("heights.txt") as path:
        np.savetxt(path, (heights.T.astype(float) * 1e6).round(), fmt=row)
        return client.createCollisionShape(client.GEOM_HEIGHTFIELD, meshScale=scale, fileName=str(path))


def _upload(client: BoundClient, points: Array, indices: list[int], flags: int) -> int:
    with _lock:
        _vertex_rows.extend([] for _ in range(len(points) - len(_vertex_rows)))
        vertices = _vertex_rows[: len(points)]
        for row, point in zip(vertices, points.tolist(), strict=True):
            row[:] = point
        shape_id = client.createCollisionShape(client.GEOM_MESH, vertices=vertices, indices=indices, flags=flags)
    vertices.clear()  # nor does it release these two lists
    indices.clear()
    return shape_id


@contextlib.contextmanager
def _temporary_file(name: str) -> Iterator[Path]:
    """Yields a path for Bullet to read."""
    with _lock, tempfile.TemporaryDirectory(prefix="diorama-") as folder, utf8_file_names():
        yield Path(folder, name)
