"""Meshes and outlines on the GPU. All calls need their context to be current."""

import ctypes
from functools import cached_property

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.simplify import Simplified
from diorama.runtime.geometry.wireframes import MeshWireframe, Wireframe, edges_of
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.gl import delete_names, new_name, pointer_to

_POSITION, _NORMAL, _SECOND_UV = 0, 1, 11
_INSTANCE_ATTRIBUTES = range(2, 8)
_MODEL_ATTRIBUTES = range(8, 11)
_MIN_SHARED_TRIANGLES = 500


class _MeshBuffers:
    """The vertices and indices of a mesh or an outline. Unlike a vertex array, they can serve several contexts."""

    def __init__(self, source: Mesh | Wireframe) -> None:
        self.users = 0
        self._source = source
        self._buffers: list[int] = []
        self._index_buffers: dict[Simplified | None, tuple[int, int]] = {}
        if isinstance(source, Mesh):
            self._vertices = self._upload(np.hstack([source.vertices, source.normals], dtype=np.float32))
        else:
            points = source.points if isinstance(source, MeshWireframe) else self._outline[0]
            self._vertices = self._upload(points.astype(np.float32))
        if isinstance(source, Model):
            self._attributes = self._upload(np.asarray(source.vertex_attributes, np.float32))
            if source.second_uvs is not None:
                self._second_uvs = self._upload(np.asarray(source.second_uvs, np.float32))

    def set_attributes(self) -> None:
        """Points the bound vertex array to the vertices."""
        source = self._source
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        if isinstance(source, Mesh):
            _set_vertex_attributes(range(_POSITION, _NORMAL + 1), width=3)
        else:
            for location in (_POSITION, _NORMAL):
                _set_vertex_attributes(range(location, location + 1), width=3)
        if isinstance(source, Model):
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._attributes)
            _set_vertex_attributes(_MODEL_ATTRIBUTES, width=4)
            if source.second_uvs is not None:
                GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._second_uvs)
                _set_vertex_attributes(range(_SECOND_UV, _SECOND_UV + 1), width=2)

    def bind_indices(self, coarse: Simplified | None) -> int:
        """Gives the bound vertex array the indices of a coarse version, or of the whole. Returns how many there are."""
        if coarse not in self._index_buffers:
            indices = coarse.indices if coarse else self._all_indices()
            self._index_buffers[coarse] = self._upload(np.asarray(indices, np.uint32)), indices.size
        buffer, count = self._index_buffers[coarse]
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, buffer)
        return count

    def release(self) -> None:
        delete_names(GL.glDeleteBuffers, *self._buffers)

    @cached_property
    def _outline(self) -> tuple[Array, Array]:
        assert isinstance(self._source, Wireframe)
        points, indices = np.unique(self._source.segments.reshape(-1, 3), axis=0, return_inverse=True)
        return points, indices

    def _all_indices(self) -> Array:
        if isinstance(self._source, Mesh):
            return self._source.triangles
        return edges_of(self._source.triangles) if isinstance(self._source, MeshWireframe) else self._outline[1]

    def _upload(self, data: Array) -> int:
        self._buffers.append(buffer := new_name(GL.glGenBuffers))
        _upload_buffer(buffer, data, GL.GL_STATIC_DRAW)
        return buffer


_shared_buffers: dict[Mesh | Wireframe, _MeshBuffers] = {}  # of large models and colliders, for all views together


class GpuGeometry:
    """A mesh or an outline in one context, drawn many times in one call."""

    def __init__(self, source: Mesh | Wireframe) -> None:
        self._source = source
        self._mode = GL.GL_TRIANGLES if isinstance(source, Mesh) else GL.GL_LINES
        self._buffers = _shared_buffers.get(source) or _MeshBuffers(source)
        self._buffers.users += 1
        if isinstance(source, Model | MeshWireframe) and len(source.triangles) >= _MIN_SHARED_TRIANGLES:
            _shared_buffers[source] = self._buffers
        self._coarse: Simplified | None = None
        self._index_count: int | None = None  # until indices are bound
        self._instances = b""
        self._instance_count = 0
        self._vertex_array = new_name(GL.glGenVertexArrays)
        self._instance_buffer = new_name(GL.glGenBuffers)
        GL.glBindVertexArray(self._vertex_array)
        self._buffers.set_attributes()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._instance_buffer)
        _set_vertex_attributes(_INSTANCE_ATTRIBUTES, width=4)
        for location in _INSTANCE_ATTRIBUTES:
            GL.glVertexAttribDivisor(location, 1)

    def bind(self, matrices: Array, paints: Array, coarse: Simplified | None) -> None:
        """Sets each instance's matrix and material values, and the version of the mesh, for the draws that follow."""
        GL.glBindVertexArray(self._vertex_array)
        instances = np.concatenate([matrices[:, :3].reshape(-1, 12), paints], axis=1, dtype=np.float32)
        self._instance_count = len(instances)
        if (content := instances.tobytes()) != self._instances:
            self._instances = content
            _upload_buffer(self._instance_buffer, instances, GL.GL_STREAM_DRAW)
        if coarse is not self._coarse or self._index_count is None:
            self._coarse, self._index_count = coarse, self._buffers.bind_indices(coarse)

    def draw(self, first_triangle: int = 0, triangles: int | None = None) -> None:
        """The triangles are counted in the whole mesh, even if a coarse version is drawn."""
        if self._coarse and triangles is not None:
            first_triangle, end = self._coarse.kept.searchsorted((first_triangle, first_triangle + triangles)).tolist()
            triangles = end - first_triangle
        count = self._index_count if triangles is None else 3 * triangles
        start = ctypes.c_void_p(12 * first_triangle)
        GL.glDrawElementsInstanced(self._mode, count, GL.GL_UNSIGNED_INT, start, self._instance_count)

    def release(self) -> None:
        delete_names(GL.glDeleteVertexArrays, self._vertex_array)
        delete_names(GL.glDeleteBuffers, self._instance_buffer)
        self._buffers.users -= 1
        if not self._buffers.users:
            self._buffers.release()
            _shared_buffers.pop(self._source, None)


def _upload_buffer(buffer: int, data: Array, usage: int) -> None:
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, data.nbytes, pointer_to(data), usage)


def _set_vertex_attributes(locations: range, width: int) -> None:
    """Points the attributes at `locations` to interleaved float vectors in the bound buffer."""
    for index, location in enumerate(locations):
        GL.glEnableVertexAttribArray(location)
        offset = ctypes.c_void_p(4 * width * index)
        GL.glVertexAttribPointer(location, width, GL.GL_FLOAT, False, 4 * width * len(locations), offset)
