"""The Collider tool, whose handles on a wireframe resize the collider, offset it and move its vertices."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import (
    SlideCallback,
    SlideDrag,
    circle_points,
    format_lengths,
    round_length,
    translation_handles,
)
from diorama.editor.tools.physics.editable_shapes import EditableMeshShape, EditableShape, editable_shapes
from diorama.editor.tools.physics.vertex_handles import DOT_COLOR, MANY_POINTS, vertex_handles, world_points
from diorama.editor.tools.tool import AXIS_NAMES, Handle, Hover, OverlayItem, Tool, ViewportPointer
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.bodies import body_of

_MIN_SIZE_METRES = 0.01
_MANY_PARTS = 16  # with more, only the part under the mouse has handles


class ColliderTool(Tool):
    id = "collider"
    name = "Collider"
    icon = "vector-square"
    shortcut = "C"
    hint = "Drag a dot to resize (Shift: both sides), or an arrow to offset. Shift+click removes a corner. Ctrl snaps."
    menu = "Physics"
    order = 300
    yields_to_joint_handles = True

    def __init__(self) -> None:
        self._mouse = np.zeros(2)

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        self._mouse = (press or pointer).pixel
        return Hover()

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        node = edited_scene.selection.primary
        body = body_of(node) if node else None
        if body is None or not body.collider or edited_scene.is_locked(body):
            return []
        if body not in edited_scene.physics.colliders.by_node:
            return []
        marks: list[OverlayItem] = []
        for index, shape in self._shapes_with_handles(list(editable_shapes(edited_scene, body)), view):
            prefix = f"part {index} " if "parts" in body.collider else ""
            marks += [
                *_size_handles(shape, view, prefix),
                *vertex_handles(edited_scene, shape, view, prefix, self._mouse),
            ]
            offset = partial(_drag_offset, shape)
            marks += translation_handles(
                view, f"{prefix}offset", "Offset Collider", shape.pose[:3], shape.body_axes, offset
            )
        return marks

    def _shapes_with_handles(self, shapes: list[EditableShape], view: View) -> list[tuple[int, EditableShape]]:
        numbered = list(enumerate(shapes))
        point_count = sum(len(it.values.get("vertices", ())) for it in shapes) // shapes[0].body.tree.dimension
        if len(shapes) == 1 or (len(shapes) <= _MANY_PARTS and point_count <= MANY_POINTS):
            return numbered

        def distance_to_mouse(shape: EditableShape) -> float:
            points = world_points(shape) if "vertices" in shape.values else shape.pose[None, :3]
            return float(np.nan_to_num(np.linalg.norm(view.project(points) - self._mouse, axis=1), nan=np.inf).min())

        return [min(numbered, key=lambda it: distance_to_mouse(it[1]))]


def _drag_offset(shape: EditableShape, shift: Array, pointer: ViewportPointer, transaction: Transaction) -> str:
    axes = shape.body_axes
    offset = shape.move_offset(transaction, round_length(axes @ shift, pointer) @ axes)
    return f"Offset {format_lengths(offset, pointer.view)}"


def _size_handles(shape: EditableShape, view: View, prefix: str) -> Iterator[OverlayItem]:
    values = shape.values
    if "size" not in values and "radius" not in values:
        return
    for axis in range(shape.body.tree.dimension):
        if "size" in values:
            key, extent = "size", values["size"][axis] / 2
        elif axis == 1 and "height" in values:
            cap = values["radius"] if values["shape"] == "capsule" else 0
            key, extent = "height", values["height"] / 2 + cap
        else:
            key, extent = "radius", values["radius"]
        for sign, side in ((1, "+"), (-1, "-")):
            outward = shape.axes[axis] * sign
            point = shape.pose[:3] + outward * extent
            resize = partial(_resize, shape, key, axis, outward)
            yield _dot_handle(
                view, f"{prefix}{side}{AXIS_NAMES[axis]}", "Resize Collider", point, outward[None], resize
            )


def _resize(
    shape: EditableShape,
    key: str,
    axis: int,
    outward: Array,
    shift: Array,
    pointer: ViewportPointer,
    transaction: Transaction,
) -> str:
    """Resizes the shape. One side moves, or both with Shift. A radius always grows about the centre."""
    old = shape.values[key][axis] if key == "size" else shape.values[key]
    sides = 2 if pointer.shift_held and key != "radius" else 1
    minimum = (
        0
        if (key, shape.values["shape"]) == ("height", "capsule")
        else _MIN_SIZE_METRES * shape.body.scene_units_per_metre
    )
    new = max(float(round_length(old + sides * (shift @ outward), pointer)), minimum)
    value = np.where(np.arange(len(shape.values[key])) == axis, new, shape.values[key]) if key == "size" else new
    shape.set(transaction, key, value)
    if key != "radius" and sides == 1:
        shape.move(transaction, outward * (new - old) / 2)
    prefix = "Mesh " if isinstance(shape, EditableMeshShape) else ""
    return f"{prefix}{key.title()} {format_lengths(value, pointer.view)}"


def _dot_handle(view: View, name: str, label: str, point: Array, directions: Array, on_slide: SlideCallback) -> Handle:
    start = partial(SlideDrag, label, point, directions, on_slide)
    return Handle(DOT_COLOR, polygon=circle_points(view.project(point)), name=name, start_drag=start)
