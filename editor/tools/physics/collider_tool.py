"""The Collider tool, whose handles on a wireframe resize the collider, offset it and move its vertices."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.scene_access import EditError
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
from diorama.editor.tools.tool import AXIS_NAMES, Handle, OverlayItem, Tool, ViewportPointer
from diorama.runtime.geometry import mesh_colliders, polygons
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.bodies import body_of
from diorama.runtime.nodes.physics.shape_fields import points_of

_DOT_COLOR = (1.0, 0.55, 0.16)
_MIN_SIZE_METRES = 0.01
_MAX_POINTS_SHOWN = 128
_MAX_FULL_SIZE_POINTS = 24
_BACKTRACK_STEPS = 40


class ColliderTool(Tool):
    id = "collider"
    name = "Collider"
    icon = "vector-square"
    shortcut = "C"
    hint = "Drag a dot to resize (Shift: both sides), or an arrow to offset. Shift+click removes a corner. Ctrl snaps."
    menu = "Physics"
    order = 300
    yields_to_joint_handles = True

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        node = edited_scene.selection.primary
        body = body_of(node) if node else None
        if body is None or not body.collider or edited_scene.is_locked(body):
            return []
        if body not in edited_scene.physics.colliders.by_node:
            return []
        marks: list[OverlayItem] = []
        for index, shape in enumerate(editable_shapes(edited_scene, body)):
            prefix = f"part {index} " if "parts" in body.collider else ""
            marks += [*_size_handles(shape, view, prefix), *_vertex_handles(edited_scene, shape, view, prefix)]
            offset = partial(_drag_offset, shape)
            marks += translation_handles(
                view, f"{prefix}offset", "Offset Collider", shape.pose[:3], shape.body_axes, offset
            )
        return marks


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


def _vertex_handles(edited_scene: EditedScene, shape: EditableShape, view: View, prefix: str) -> Iterator[OverlayItem]:
    """Yields a dot for each vertex. A polygon also has a hollow dot on each edge, which adds a vertex when dragged."""
    dimension = shape.body.tree.dimension
    if "indices" in shape.values or not 0 < len(shape.values.get("vertices", ())) <= dimension * _MAX_POINTS_SHOWN:
        return
    points = points_of(shape.values, dimension)
    plane = view.camera[:3, :2].T

    def dot(name: str, vertices: Array, index: int, is_real: bool) -> Handle:
        position = shape.pose[:3] + in_3d(vertices[index]) @ shape.axes
        start = partial(SlideDrag, "Move Point", position, plane, partial(_move_point, shape, vertices, index))
        remove = partial(_remove_point, edited_scene, shape, index) if is_real else None
        radius = 5.5 if is_real else 4.0
        if len(points) > _MAX_FULL_SIZE_POINTS:
            radius *= 0.6
        outline = circle_points(view.project(position), radius)
        return Handle(_DOT_COLOR, polygon=outline, is_filled=is_real, name=name, start_drag=start, remove=remove)

    for index in range(len(points)):
        yield dot(f"{prefix}point {index}", points, index, is_real=True)
    if dimension != 2:
        return
    for index in range(len(points)):
        middle = (points[index] + points[(index + 1) % len(points)]) / 2
        yield dot(f"{prefix}edge {index}", np.insert(points, index + 1, middle, axis=0), index + 1, is_real=False)


def _move_point(
    shape: EditableShape, points: Array, index: int, shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    """Moves one vertex, stopping short of where a polygon would cross itself or a hull would be flat."""
    moved = points.copy()
    local = (shape.axes @ shift)[: points.shape[1]]
    for fraction in np.linspace(1, 0, _BACKTRACK_STEPS):
        moved[index] = round_length(points[index] + local * fraction, pointer)
        if _is_valid_shape(moved):
            shape.set(transaction, "vertices", moved.ravel())
            break
    if fraction < 1:
        return "Edges can't cross" if pointer.view.is_2d else "The shape can't be flat"
    return format_lengths(moved[index], pointer.view)


def _remove_point(edited_scene: EditedScene, shape: EditableShape, index: int) -> None:
    remaining = np.delete(points_of(shape.values, edited_scene.tree.dimension), index, axis=0)
    if not _is_valid_shape(remaining):
        raise EditError("The shape needs that point")
    with edited_scene.document.begin("Remove Point") as transaction:
        shape.set(transaction, "vertices", remaining.ravel())


def _is_valid_shape(points: Array) -> bool:
    return polygons.is_simple(points) if points.shape[1] == 2 else mesh_colliders.has_volume(points)


def _dot_handle(view: View, name: str, label: str, point: Array, directions: Array, on_slide: SlideCallback) -> Handle:
    start = partial(SlideDrag, label, point, directions, on_slide)
    return Handle(_DOT_COLOR, polygon=circle_points(view.project(point)), name=name, start_drag=start)
