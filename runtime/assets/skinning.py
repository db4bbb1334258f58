"""Skinned models, whose vertices follow bones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.skeleton import AnimationClip, Skeleton


class SkinBinding(NamedTuple):
    """The skin weights of a mesh. Each vertex follows up to four joints: a bone, and its inverse bind matrix."""

    joints: Array
    weights: Array
    bones: Array
    inverse_bind_matrices: Array

    @classmethod
    def joined(cls, parts: list["SkinBinding"]) -> "SkinBinding":
        starts = np.cumsum([0] + [len(part.bones) for part in parts])
        shifted = [part._replace(joints=part.joints + start) for part, start in zip(parts, starts, strict=False)]
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def posed(self, mesh: Mesh, matrices: Array) -> tuple[Array, Array]:
        """Returns the mesh's skinned vertices and normals, given the matrix of each bone."""
        palette = (matrices[self.bones] @ self.inverse_bind_matrices)[:, :3].reshape(-1, 12)
        blended = (self.weights[:, None] @ palette[self.joints]).reshape(-1, 3, 4)
        vertices, normals = (np.einsum("nij,nj->ni", blended[..., :3], it) for it in (mesh.vertices, mesh.normals))
        return vertices + blended[..., 3], normalized(normals)


@dataclass(frozen=True, eq=False)
class RiggedModel(Model):
    """A model with a skeleton and animation clips. Its own vertices are those of the rest pose."""

    skeleton: Skeleton
    clips: Mapping[str, AnimationClip]
    bind_pose_mesh: Mesh
    binding: SkinBinding

    def posed(self, matrices: Array) -> Model:
        return Model(
            *self.binding.posed(self.bind_pose_mesh, matrices),
            self.triangles,
            self.vertex_attributes,
            self.submeshes,
            self.missing_textures,
            second_uvs=self.second_uvs,
        )
