"""The collider tool: handles on a wireframe that resize it, offset it and move its points."""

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
        for index, piece in enumerate(pieces_of(workspace, body)):
            prefix = f"part {index} " if "parts" in body.collider else ""
            marks += [*_size_dots(piece, view, prefix), *_point_dots(workspace, piece, view, prefix)]
            offset = partial(_offset, piece)
            marks += small_arrows(view, f"{prefix}offset", "Offset Collider", piece.pose[:3], piece.body_axes, offset)
        return marks


def _offset(piece: Piece, shift: Array, pointer: Pointer, transaction: Transaction) -> str:
    axes = piece.body_axes
    offset = piece.shift_offset(transaction, rounded(axes @ shift, pointer) @ axes)
    return f"Offset {say_lengths(offset, pointer.view)}"


def _size_dots(piece: Piece, view: View, prefix: str) -> Iterator[Mark]:
    values = piece.values
    for axis in range(piece.body.tree.dimension) if "size" in values or "radius" in values else ():
        if "size" in values:
            key, reach = "size", values["size"][axis] / 2
        elif axis == 1 and "height" in values:
            key, reach = "height", values["height"] / 2 + values["radius"] * (values["shape"] == "capsule")
        else:
            key, reach = "radius", values["radius"]
        for sign, side in ((1, "+"), (-1, "-")):
            outward = piece.axes[axis] * sign
            point, resize = piece.pose[:3] + outward * reach, partial(_resize, piece, key, axis, outward)
            yield _dot(view, f"{prefix}{side}{AXIS_NAMES[axis]}", "Resize Collider", point, outward[None], resize)


def _resize(
    piece: Piece, key: str, axis: int, outward: Array, shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    """A side moves alone unless Shift is held. A radius always grows about the centre."""
    old = piece.values[key][axis] if key == "size" else piece.values[key]
    sides = 2 if pointer.extends and key != "radius" else 1
    least = 0 if (key, piece.values["shape"]) == ("height", "capsule") else _THINNEST_METRES * piece.body.metre
    new = max(float(rounded(old + sides * (shift @ outward), pointer)), least)
    value = np.where(np.arange(len(piece.values[key])) == axis, new, piece.values[key]) if key == "size" else new
    piece.set(transaction, key, value)
    if key != "radius" and sides == 1:
        piece.move(transaction, outward * (new - old) / 2)
    return f"{'Mesh ' * isinstance(piece, MeshPiece)}{key.title()} {say_lengths(value, pointer.view)}"


def _point_dots(workspace: Workspace, piece: Piece, view: View, prefix: str) -> Iterator[Mark]:
    """A polygon also has a hollow dot on each edge, which becomes a new corner when it is dragged."""
    dimension = piece.body.tree.dimension
    if "indices" in piece.values or not 0 < len(piece.values.get("vertices", ())) <= dimension * _MOST_POINTS_SHOWN:
        return
    points, plane = points_of(piece.values, dimension), view.camera[:3, :2].T

    def dot(name: str, among: Array, index: int, is_real: bool) -> Handle:
        place = piece.pose[:3] + in_3d(among[index]) @ piece.axes
        start = partial(Slide, "Move Point", place, plane, partial(_move_point, piece, among, index))
        remove = partial(_remove_point, workspace, piece, index) if is_real else None
        outline = ring(view.project(place), (5.5 if is_real else 4) * (1 if len(points) <= _FEW_POINTS else 0.6))
        return Handle(_DOT_COLOR, polygon=outline, is_solid=is_real, name=name, start=start, remove=remove)

    for index in range(len(points)):
        yield dot(f"{prefix}point {index}", points, index, is_real=True)
    for index in range(len(points)) if dimension == 2 and len(points) < MAX_POLYGON_CORNERS else ():
        middle = (points[index] + points[(index + 1) % len(points)]) / 2
        yield dot(f"{prefix}edge {index}", np.insert(points, index + 1, middle, axis=0), index + 1, is_real=False)


def _move_point(
    piece: Piece, points: Array, index: int, shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    """It stops short of where the shape would fold."""
    moved, local = points.copy(), (piece.axes @ shift)[: points.shape[1]]
    for share in np.linspace(1, 0, _RETREATS):
        moved[index] = rounded(points[index] + local * share, pointer)
        if _makes_a_shape(moved):
            piece.set(transaction, "vertices", moved.ravel())
            break
    if share < 1:
        return "Edges can't cross" if pointer.view.is_flat else "The shape can't be flat"
    return say_lengths(moved[index], pointer.view)


def _remove_point(workspace: Workspace, piece: Piece, index: int) -> None:
    left = np.delete(points_of(piece.values, workspace.tree.dimension), index, axis=0)
    if not _makes_a_shape(left):
        raise Refused("The shape needs that point")
    with workspace.document.begin("Remove Point") as transaction:
        piece.set(transaction, "vertices", left.ravel())


def _makes_a_shape(points: Array) -> bool:
    return polygons.is_simple(points) if points.shape[1] == 2 else solids.is_solid(points)


def _dot(view: View, name: str, label: str, point: Array, directions: Array, slid: Slid) -> Handle:
    start = partial(Slide, label, point, directions, slid)
    return Handle(_DOT_COLOR, polygon=ring(view.project(point)), name=name, start=start)
