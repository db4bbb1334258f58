"""The Collider tool, whose handles on a wireframe resize the collider, offset it and move its vertices."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from editor.access import Refused
from editor.tools.parts import Slid, Slide, ring, rounded, say_lengths, small_arrows
from editor.tools.shape_pieces import MeshPiece, Piece, pieces_of
from editor.tools.tool import AXIS_NAMES, Handle, Mark, Pointer, Tool
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry import polygons, solids
from runtime.geometry.rotations import Array, in_3d
from runtime.geometry.view import View
from runtime.nodes.bodies import body_of
from runtime.nodes.shape_records import MAX_POLYGON_CORNERS, points_of

_DOT_COLOR = (1.0, 0.55, 0.16)
_THINNEST_METRES = 0.01
_MOST_POINTS_SHOWN = 128
_FEW_POINTS = 24
_RETREATS = 40


class ShapeTool(Tool):
    name = "Collider"
    icon = "vector-square"
    shortcut = "C"
    hint = "Drag a dot to resize (Shift: both sides), or an arrow to offset. Shift+click removes a corner. Ctrl snaps."

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        node = workspace.selection.primary
        body = body_of(node) if node else None
        if body is None or not body.collider or workspace.is_locked(body):
            return []
        if body not in workspace.physics.colliders.by_node:
            return []
        marks: list[Mark] = []
        for index, shape in enumerate(pieces_of(workspace, body)):
            prefix = f"part {index} " if "parts" in body.collider else ""
            marks += [*_size_dots(shape, view, prefix), *_point_dots(workspace, shape, view, prefix)]
            offset = partial(_offset, shape)
            marks += small_arrows(view, f"{prefix}offset", "Offset Collider", shape.pose[:3], shape.body_axes, offset)
        return marks


def _offset(shape: Piece, shift: Array, pointer: Pointer, transaction: Transaction) -> str:
    axes = shape.body_axes
    offset = shape.shift_offset(transaction, rounded(axes @ shift, pointer) @ axes)
    return f"Offset {say_lengths(offset, pointer.view)}"


def _size_dots(shape: Piece, view: View, prefix: str) -> Iterator[Mark]:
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
            yield _dot(view, f"{prefix}{side}{AXIS_NAMES[axis]}", "Resize Collider", point, outward[None], resize)


def _resize(
    shape: Piece, key: str, axis: int, outward: Array, shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    """Resizes the shape. One side moves, or both with Shift. A radius always grows about the centre."""
    old = shape.values[key][axis] if key == "size" else shape.values[key]
    sides = 2 if pointer.extends and key != "radius" else 1
    minimum = 0 if (key, shape.values["shape"]) == ("height", "capsule") else _THINNEST_METRES * shape.body.metre
    new = max(float(rounded(old + sides * (shift @ outward), pointer)), minimum)
    value = np.where(np.arange(len(shape.values[key])) == axis, new, shape.values[key]) if key == "size" else new
    shape.set(transaction, key, value)
    if key != "radius" and sides == 1:
        shape.move(transaction, outward * (new - old) / 2)
    prefix = "Mesh " if isinstance(shape, MeshPiece) else ""
    return f"{prefix}{key.title()} {say_lengths(value, pointer.view)}"


def _point_dots(workspace: Workspace, shape: Piece, view: View, prefix: str) -> Iterator[Mark]:
    """Yields a dot for each vertex. A polygon also has a hollow dot on each edge, which adds a vertex when dragged."""
    dimension = shape.body.tree.dimension
    if "indices" in shape.values or not 0 < len(shape.values.get("vertices", ())) <= dimension * _MOST_POINTS_SHOWN:
        return
    points = points_of(shape.values, dimension)
    plane = view.camera[:3, :2].T

    def dot(name: str, vertices: Array, index: int, is_real: bool) -> Handle:
        position = shape.pose[:3] + in_3d(vertices[index]) @ shape.axes
        start = partial(Slide, "Move Point", position, plane, partial(_move_point, shape, vertices, index))
        remove = partial(_remove_point, workspace, shape, index) if is_real else None
        radius = 5.5 if is_real else 4.0
        if len(points) > _FEW_POINTS:
            radius *= 0.6
        outline = ring(view.project(position), radius)
        return Handle(_DOT_COLOR, polygon=outline, is_solid=is_real, name=name, start=start, remove=remove)

    for index in range(len(points)):
        yield dot(f"{prefix}point {index}", points, index, is_real=True)
    if dimension != 2 or len(points) >= MAX_POLYGON_CORNERS:
        return
    for index in range(len(points)):
        middle = (points[index] + points[(index + 1) % len(points)]) / 2
        yield dot(f"{prefix}edge {index}", np.insert(points, index + 1, middle, axis=0), index + 1, is_real=False)


def _move_point(
    shape: Piece, points: Array, index: int, shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    """Moves one vertex, stopping short of where a polygon would cross itself or a hull would be flat."""
    moved = points.copy()
    local = (shape.axes @ shift)[: points.shape[1]]
    for fraction in np.linspace(1, 0, _RETREATS):
        moved[index] = rounded(points[index] + local * fraction, pointer)
        if _makes_a_shape(moved):
            shape.set(transaction, "vertices", moved.ravel())
            break
    if fraction < 1:
        return "Edges can't cross" if pointer.view.is_flat else "The shape can't be flat"
    return say_lengths(moved[index], pointer.view)


def _remove_point(workspace: Workspace, shape: Piece, index: int) -> None:
    remaining = np.delete(points_of(shape.values, workspace.tree.dimension), index, axis=0)
    if not _makes_a_shape(remaining):
        raise Refused("The shape needs that point")
    with workspace.document.begin("Remove Point") as transaction:
        shape.set(transaction, "vertices", remaining.ravel())


def _makes_a_shape(points: Array) -> bool:
    return polygons.is_simple(points) if points.shape[1] == 2 else solids.is_solid(points)


def _dot(view: View, name: str, label: str, point: Array, directions: Array, on_slide: Slid) -> Handle:
    start = partial(Slide, label, point, directions, on_slide)
    return Handle(_DOT_COLOR, polygon=ring(view.project(point)), name=name, start=start)
