"""Skinned models, whose vertices follow bones and morph targets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.meshes import Mesh, flat_shaded_mesh
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.skeleton import MORPH_WEIGHTS, AnimationClip, Skeleton

_POSED_AT_ONCE = 4096  # vertices, each of which takes a matrix for each of its joints


class SkinBinding(NamedTuple):
    """The skin weights of a mesh. Each vertex follows some joints, each a bone and its inverse bind matrix."""

    joints: Array
    weights: Array
    bones: Array
    inverse_bind_matrices: Array

    def posed(self, mesh: Mesh, matrices: Array) -> tuple[Array, Array]:
        """Returns the mesh's skinned vertices and normals, given the matrix of each bone."""
        palette = matrices[self.bones, :3] @ self.inverse_bind_matrices
        normal_palette = normal_matrices(palette[..., :3]) if _stretches(palette[..., :3]) else None
        vertices, normals = np.empty_like(mesh.vertices), np.empty_like(mesh.normals)
        for start in range(0, len(vertices), _POSED_AT_ONCE):
            span = slice(start, start + _POSED_AT_ONCE)
            blended = self._blended(palette, span)
            turns = blended[..., :3] if normal_palette is None else self._blended(normal_palette, span)
            vertices[span] = np.einsum("nij,nj->ni", blended[..., :3], mesh.vertices[span]) + blended[..., 3]
            normals[span] = normalized(np.einsum("nij,nj->ni", turns, mesh.normals[span]))
        return vertices, normals

    def _blended(self, palette: Array, span: slice) -> Array:
        if self.joints.shape[1] == 1:
            return palette.take(self.joints[span, 0], axis=0)
        chosen = palette.reshape(len(palette), -1).take(self.joints[span], axis=0)
        return (self.weights[span, None] @ chosen).reshape(-1, *palette.shape[1:])


def normal_matrices(linear: Array) -> Array:
    """Returns the 3×3 matrices that turn normals as these turn surfaces. They do not keep a normal's length."""
    # Cofactors are the inverse transpose but for a factor, and they exist even where a scale is 0.
    rows = linear / np.maximum(np.abs(linear).max(axis=(1, 2), keepdims=True), 1e-300)
    cofactors = np.cross(rows[:, [1, 2, 0]], rows[:, [2, 0, 1]])
    return np.where(np.linalg.det(rows)[:, None, None] < 0, -cofactors, cofactors)


def _stretches(linear: Array) -> bool:
    """Returns whether any of these 3×3 matrices scales one direction more than another."""
    squares = linear @ linear.transpose(0, 2, 1)
    return bool((np.abs(squares - squares[:, :1, :1] * np.eye(3)) > 0.02 * squares[:, :1, :1]).any())


class MorphTargets(NamedTuple):
    """The shapes that a run of vertices can blend towards. The run may hold several copies of one mesh."""

    bone: int  # the one whose pose holds the weights
    span: slice
    position_offsets: Array  # for each target, a row for each vertex of one copy
    normal_offsets: Array | None  # None for a flat-shaded mesh, whose normals follow from its triangles

    def apply(self, mesh: Mesh, weights: Array) -> None:
        """Moves the run's vertices in place."""
        if not len(active := np.flatnonzero(weights[: len(self.position_offsets)])):
            return
        for rows, offsets in ((mesh.vertices, self.position_offsets), (mesh.normals, self.normal_offsets)):
            if offsets is not None:
                copies = rows[self.span].reshape(-1, *offsets.shape[1:])
                copies += np.tensordot(weights[active].astype(offsets.dtype), offsets[active], 1)
        if self.normal_offsets is None:
            mesh.normals[self.span] = flat_shaded_mesh(mesh.vertices[self.span].reshape(-1, 3, 3)).normals


def morphed(mesh: Mesh, morphs: tuple[MorphTargets, ...], pose: Array) -> Mesh:
    if not morphs:
        return mesh
    copy = Mesh(mesh.vertices.copy(), mesh.normals.copy(), mesh.triangles)
    for morph in morphs:
        morph.apply(copy, pose[morph.bone, MORPH_WEIGHTS])
    return copy


@dataclass(frozen=True, eq=False)
class RiggedModel(Model):
    """A model with a skeleton and animation clips. Its own vertices are those of the rest pose."""

    skeleton: Skeleton
    clips: Mapping[str, AnimationClip]
    bind_pose_mesh: Mesh
    binding: SkinBinding
    morphs: tuple[MorphTargets, ...] = ()

    def posed(self, pose: Array, matrices: Array) -> Model:
        """`pose` gives the morph weights, and `matrices` the bones."""
        return Model(
            *self.binding.posed(morphed(self.bind_pose_mesh, self.morphs, pose), matrices),
            self.triangles,
            self.vertex_attributes,
            self.submeshes,
            self.missing_textures,
            second_uvs=self.second_uvs,
            parts=self.parts,
        )
