"""Cuts an OBJ file's faces into triangles. A face may be concave, and may reach a hole along a doubled edge."""

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.triangulation import triangulate

MAX_CONCAVE_CORNERS = 200_000  # in all the faces of five corners or more, which are cut one by one
MAX_FACE_CORNERS = 10_000

_SPAN = 1000.0  # a face is scaled to this size, which suits the tolerances of `triangulate`
_SLIT_WIDTH = 1e-3


class Polygons:
    """`points` holds the corners of each face in turn, and `sizes` how many each has: three or more."""

    def __init__(self, points: Array, sizes: Array) -> None:
        self._points = points
        self._sizes = sizes
        self._starts = np.cumsum(sizes) - sizes
        self._first_triangles = self._starts - 2 * np.arange(len(sizes))
        self.faces = np.arange(len(sizes)).repeat(sizes - 2)  # of each triangle
        second = np.arange(len(self.faces)) + 2 * self.faces + 1
        self.triangles = np.column_stack([self._starts[self.faces], second, second + 1])  # fans, to begin with
        apexes = points[self.triangles[:, 0]]
        spans = np.cross(points[second] - apexes, points[second + 1] - apexes)
        self.normals = np.add.reduceat(spans, self._first_triangles)  # of each face, and twice as long as its area
        # A fan covers its face exactly if none of its triangles is turned over.
        is_turned = np.einsum("ij,ij->i", spans, self.normals[self.faces]) < 0
        concave = np.unique(self.faces[is_turned])
        self._flip_diagonals(concave[sizes[concave] == 4])
        larger = concave[sizes[concave] > 4]
        affordable = larger[sizes[larger] <= MAX_FACE_CORNERS]
        affordable = affordable[np.cumsum(sizes[affordable]) <= MAX_CONCAVE_CORNERS]
        self.uncut_count = len(larger) - sum(map(self._clip_ears, affordable.tolist()))  # those that stay fans

    def _flip_diagonals(self, quads: Array) -> None:
        for number, corners in enumerate(([1, 2, 3], [1, 3, 0])):
            self.triangles[self._first_triangles[quads] + number] = self._starts[quads, None] + corners

    def _clip_ears(self, face: int) -> bool:
        """Returns whether the face could be cut, which one that crosses itself can't."""
        start, size, normal = self._starts[face], self._sizes[face], self.normals[face]
        axis = int(np.abs(normal).argmax())
        columns = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if normal[axis] > 0 else -1]  # so that it runs anticlockwise
        flat = self._points[start : start + size, columns]
        scale = _SPAN / np.ptp(flat, axis=0).max()
        flat = (flat - flat[0]) * scale
        kept = np.flatnonzero((flat != np.roll(flat, 1, axis=0)).any(axis=1))
        if len(kept) < 3 or not (ears := triangulate(_with_slits_opened(flat[kept]))):
            return False
        cut = kept[ears]
        first, second = (flat[cut[:, it]] - flat[cut[:, 0]] for it in (1, 2))
        area = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]).sum()
        if not np.isclose(area, abs(normal[axis]) * scale**2, rtol=1e-3):
            return False
        own = self.triangles[self._first_triangles[face] :][: size - 2]
        own[:], own[: len(cut)] = -1, start + cut  # corners on a straight edge need no triangle
        return True


def _with_slits_opened(outline: Array) -> Array:
    """Moves each corner that lies on another a little into the face, which makes the outline a simple one."""
    _, places, counts = np.unique(outline @ (1, 1j), return_inverse=True, return_counts=True)
    if counts.max() == 1:
        return outline
    edges = normalized(np.roll(outline, -1, axis=0) - outline)
    inward = normalized((edges + np.roll(edges, 1, axis=0)) @ [[0, 1], [-1, 0]])
    return outline + inward * _SLIT_WIDTH * (counts[places, None] > 1)
