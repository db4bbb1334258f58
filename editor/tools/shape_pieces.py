"""The shapes of a collider that have handles, and where in the scene file a change to each is written."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from editor.checks.colliders import COLLIDER
from editor.placement import local_position, put, tidy
from editor.resizing import turn_of
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.geometry import rotations
from runtime.geometry.poses import compose
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body
from runtime.nodes.fitting import frame_within
from runtime.nodes.shape_records import part_frame
from runtime.nodes.visuals import MeshInstance3D
from runtime.scene.addresses import Address
from runtime.scene.containers import Values

_MESH_SIZE_PARTS = {"size": [0, 1, 2], "radius": [0], "height": [1]}


@dataclass
class Piece:
    """A collider or one part of a compound, as it was when its handles were made."""

    body: Body
    at: Address
    values: Values
    pose: Array  # in world space

    @property
    def axes(self) -> Array:
        return rotations.to_matrix(self.pose[3:]).T

    @property
    def body_axes(self) -> Array:
        return turn_of(self.body).T

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        self._write(transaction, key, value)

    def move(self, transaction: Transaction, shift: Array) -> None:
        self.shift_offset(transaction, shift)

    def shift_offset(self, transaction: Transaction, shift: Array) -> Array:
        """Moves the shape's offset by a world displacement, and returns the new offset."""
        offset = self.values["offset"] + (self.body_axes @ shift)[: self.body.tree.dimension]
        self._write(transaction, "offset", offset)
        return offset

    def _write(self, transaction: Transaction, key: str, value: Array | float) -> None:
        if np.shape(value) != np.shape(self.values[key]) or not np.allclose(value, self.values[key]):
            write(transaction, self.body, (*self.at, key), tidy(value, self.body.tree.dimension))


@dataclass
class MeshPiece(Piece):
    """An auto collider, which is resized by resizing its mesh so that the two still match."""

    mesh: MeshInstance3D

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        size = np.array(self.mesh.size)
        scale = frame_within(self.body, self.mesh)[2]
        indices = _MESH_SIZE_PARTS[key]
        size[indices] += np.subtract(value, self.values[key]) / np.maximum(np.abs(scale[indices]), 1e-6)
        if not np.allclose(size, self.mesh.size):
            write(transaction, self.mesh, ("props", "size"), tidy(size.clip(0)))

    def move(self, transaction: Transaction, shift: Array) -> None:
        position = local_position(self.mesh.parent, self.mesh.world_matrix[:3, 3] + shift, 3)
        put(transaction, self.mesh, "position", position)


def pieces_of(workspace: Workspace, body: Body) -> Iterator[Piece]:
    collider = body.collider
    pose = compose(body.rigid_pose, np.concatenate(part_frame(collider)))
    geometry = body.auto_figure
    if "parts" in collider:
        for index, part in enumerate(collider["parts"]):
            yield Piece(body, (*COLLIDER, "parts", index), part, compose(pose, np.concatenate(part_frame(part))))
    elif isinstance(geometry, MeshInstance3D):
        yield _mesh_piece(workspace, body, geometry)
    else:
        yield Piece(body, COLLIDER, collider, pose)


def _mesh_piece(workspace: Workspace, body: Body, mesh: MeshInstance3D) -> MeshPiece:
    """Returns an auto collider's editable shape, with the values of the shape that the physics engine holds."""
    colliders = workspace.physics.colliders
    shape = colliders.by_node[body].placed.shape
    keys = _MESH_SIZE_PARTS.keys() & type(body).collider.shapes[shape.name].fields.keys()
    values = body.collider | {"shape": shape.name} | {key: getattr(shape, key) for key in keys}
    rotation = rotations.multiply(body.rigid_pose[3:], frame_within(body, mesh)[1])
    position = colliders.pose_of(colliders.by_node[body])[:3]
    return MeshPiece(body, COLLIDER, values, np.concatenate([position, rotation]), mesh)
