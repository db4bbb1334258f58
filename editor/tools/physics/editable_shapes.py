"""The shapes of a collider that have handles, and where in the scene file a change to each is written."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import round_length
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.resize import world_basis
from diorama.editor.transform.world_pose import local_position, round_for_file, set_transform_prop
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.collider_fitting import relative_transform
from diorama.runtime.nodes.physics.shape_fields import part_pose
from diorama.runtime.nodes.visual.meshes import MeshInstance3D
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_address import Address

_MESH_SIZE_INDICES = {"size": [0, 1, 2], "radius": [0], "height": [1]}


@dataclass
class EditableShape:
    """A collider or one part of a compound, as it was when its handles were made."""

    body: Body
    address: Address
    values: Values
    pose: Array  # in world space

    @property
    def dimension(self) -> int:
        return self.body.tree.dimension

    @property
    def matrix(self) -> Array:
        return rotations.transform(self.pose[:3], self.pose[3:])

    @property
    def axes(self) -> Array:
        return rotations.to_matrix(self.pose[3:]).T

    @property
    def body_axes(self) -> Array:
        return world_basis(self.body).T

    def rounded(self, point: Array, pointer: ViewportPointer) -> Array:
        return round_length(point, pointer)

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        self._write(transaction, key, value)

    def move(self, transaction: Transaction, shift: Array) -> None:
        self.move_offset(transaction, shift)

    def move_offset(self, transaction: Transaction, shift: Array) -> Array:
        """Moves the shape's offset by a world displacement, and returns the new offset."""
        offset = self.values["offset"] + (self.body_axes @ shift)[: self.body.tree.dimension]
        self._write(transaction, "offset", offset)
        return offset

    def _write(self, transaction: Transaction, key: str, value: Array | float) -> None:
        if np.shape(value) != np.shape(self.values[key]) or not np.allclose(value, self.values[key]):
            write_value(transaction, self.body, (*self.address, key), round_for_file(value, self.body.tree.dimension))


@dataclass
class EditableMeshShape(EditableShape):
    """An auto collider, which is resized by resizing its mesh so that the two still match."""

    mesh: MeshInstance3D

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        size = np.array(self.mesh.size)
        scale = relative_transform(self.body, self.mesh)[2]
        indices = _MESH_SIZE_INDICES[key]
        size[indices] += np.subtract(value, self.values[key]) / np.maximum(np.abs(scale[indices]), 1e-6)
        if not np.allclose(size, self.mesh.size):
            write_value(transaction, self.mesh, ("props", "size"), round_for_file(size.clip(0)))

    def move(self, transaction: Transaction, shift: Array) -> None:
        position = local_position(self.mesh.parent, self.mesh.world_matrix[:3, 3] + shift, 3)
        set_transform_prop(transaction, self.mesh, "position", position)


def editable_shapes(edited_scene: EditedScene, body: Body) -> Iterator[EditableShape]:
    collider = body.collider
    pose = compose(body.rigid_pose, np.concatenate(part_pose(collider)))
    geometry = body.auto_collider_source
    if "parts" in collider:
        for index, part in enumerate(collider["parts"]):
            yield EditableShape(
                body, (*COLLIDER_ADDRESS, "parts", index), part, compose(pose, np.concatenate(part_pose(part)))
            )
    elif isinstance(geometry, MeshInstance3D):
        yield _editable_mesh_shape(edited_scene, body, geometry)
    else:
        yield EditableShape(body, COLLIDER_ADDRESS, collider, pose)


def _editable_mesh_shape(edited_scene: EditedScene, body: Body, mesh: MeshInstance3D) -> EditableMeshShape:
    """Returns an auto collider's editable shape, with the values of the shape that the physics engine holds."""
    colliders = edited_scene.physics.colliders
    shape = colliders.by_node[body].placed.shape
    keys = _MESH_SIZE_INDICES.keys() & type(body).collider.shapes[shape.name].fields.keys()
    values = body.collider | {"shape": shape.name} | {key: getattr(shape, key) for key in keys}
    rotation = rotations.multiply(body.rigid_pose[3:], relative_transform(body, mesh)[1])
    position = colliders.pose_of(colliders.by_node[body])[:3]
    return EditableMeshShape(body, COLLIDER_ADDRESS, values, np.concatenate([position, rotation]), mesh)
