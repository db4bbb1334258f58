"""Inspector edits that resize a body's mesh and collider together, as the Scale tool does."""

from collections.abc import Callable, Sequence

import numpy as np

from diorama.editor.document.property_edit import DocumentEdit
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import PropertyEdit, resolve_value
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.visual_rows import visual_child
from diorama.editor.operations.relative_edit import RelativeEdit, is_relative_flag
from diorama.editor.transform.resize import MIN_SCALE_FACTOR, Resizer, resize_collider, world_basis
from diorama.editor.transform.solid_resize import SolidResize
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes
from diorama.runtime.nodes.solids.solid import Solid3D
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json

SCALE_ADDRESS: Address = ("props", "scale")
SIZE_ADDRESS: Address = ("props", "size")

_WALL_ADDRESSES = (SIZE_ADDRESS, ("props", "thickness"), ("props", "floor"))


def is_resized_by_scale(node: Node) -> bool:
    """Returns whether a node is a body with a collider or a visual. One that has a scale already keeps that."""
    if not isinstance(node, Body) or isinstance(node, GeneratedShapeBody) or set(node.scale) != {1}:
        return False
    return bool(node.collider) or any(it.visuals() for it in attached_nodes(node))


class _ResizeEdit:
    def __init__(self, edited_scene: EditedScene, nodes: Sequence[Node], label: str) -> None:
        self._transaction = edited_scene.document.begin(label, is_direct=True)
        self._tree = edited_scene.tree
        self._nodes = nodes

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()


class ScaleEdit(_ResizeEdit):
    """A scale that is typed for bodies. Physics ignores scale, so they are resized, and their scale stays 1."""

    def __init__(self, edited_scene: EditedScene, nodes: Sequence[Node], explain: Callable[[str], object]) -> None:
        super().__init__(edited_scene, nodes, "Resize")
        self._explain = explain

    def update(self, value: Json) -> None:
        with self._transaction.batch():
            self._transaction.rollback()
            resized = set(top_level_nodes(filter(is_resized_by_scale, self._nodes)))
            for node in self._nodes:
                scale = resolve_value(self._tree, node, SCALE_ADDRESS, value)
                if scale is MISSING or min(scale) < 0 or not is_resized_by_scale(node):  # no size can mirror
                    write_value(self._transaction, node, SCALE_ADDRESS, scale)
                elif node in resized and isinstance(node, Body):
                    self._resize(node, np.maximum(in_3d(scale, 1.0), MIN_SCALE_FACTOR))

    def commit(self) -> None:
        super().commit()
        if any(map(is_resized_by_scale, self._nodes)):
            self._explain("Physics ignores scale, so the body and its collider were resized, and Scale stays 1.")

    def _resize(self, body: Body, factors: Array) -> None:
        resizer = Resizer([body], world_basis(body))
        for axis in np.flatnonzero(factors != 1).tolist():
            factors[resizer.linked_axes([axis])[0]] = factors[axis]
        resizer.apply(self._transaction, factors, body.world_matrix[:3, 3])


class SizeEdit(_ResizeEdit):
    """A block's size, or a solid's thickness or floor. Its cuts follow, and so does a collider that is not auto."""

    def __init__(self, edited_scene: EditedScene, nodes: Sequence[Node], address: Address, label: str) -> None:
        super().__init__(edited_scene, nodes, label)
        self._plain_edit = DocumentEdit(self._transaction, self._tree, nodes, address)
        self._extents = {node: _extent(node) for node in nodes if _has_own_collider(node)}

    def update(self, value: Json) -> None:
        with self._transaction.batch():
            self._transaction.rollback()
            solids = [SolidResize(node) for node in self._nodes if isinstance(node, Solid3D)]
            self._plain_edit.update(value)
            for solid in solids:
                solid.finish(self._transaction)
            for node, before in self._extents.items():
                after = _extent(node)
                factors = np.divide(after, before, out=np.ones(3), where=(before > 0) & (after > 0))
                assert isinstance(node.parent, Body)
                resize_collider(self._transaction, node.parent, world_basis(node) * factors @ world_basis(node).T)


def begin_block_edit(
    edited_scene: EditedScene,
    nodes: Sequence[Node],
    address: Address,
    label: str,
    is_of_visual: bool,
    explain: Callable[[str], object],
) -> PropertyEdit:
    """Returns the edit for a row of the inspector, which for most rows is the plain one.

    `explain` gets a message for the user if the row will not keep the value that was entered.
    """
    if address == SCALE_ADDRESS and any(map(is_resized_by_scale, nodes)):
        return ScaleEdit(edited_scene, nodes, explain)
    if is_relative_flag(nodes, address):
        return RelativeEdit(edited_scene, nodes, address, label)
    moves_walls = address in _WALL_ADDRESSES and any(isinstance(node, Solid3D) for node in nodes)
    if moves_walls or (address == SIZE_ADDRESS and is_of_visual):
        return SizeEdit(edited_scene, nodes, address, label)
    return edited_scene.edit(nodes, address, label)


def _has_own_collider(mesh: Node) -> bool:
    body = mesh.parent
    return (
        isinstance(body, Body) and visual_child(body) is mesh and bool(body.collider) and not body.auto_collider_source
    )


def _extent(node: Node) -> Array:
    visual = node.visual()
    return np.ptp(visual.mesh.bounds, axis=0) * visual.size if visual else np.zeros(3)
