"""The dots on the points of a hull, a polygon or a chain."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import DragConstraint, circle_points, format_lengths
from diorama.editor.tools.tool import Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry import mesh_colliders, polygons
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.shape_fields import points_of
from diorama.runtime.scene.fields.containers import Values

DOT_COLOR = (1.0, 0.55, 0.16)
MANY_POINTS = 128  # with more, only those near the mouse get a dot, and a drag is written when it ends

_DOTS_NEAR_MOUSE = 24
_MAX_FULL_SIZE_POINTS = 24
_BACKTRACK_STEPS = 40
_EXTENSION_PIXELS = 24


class PointShape(Protocol):
    """A collider or a polygon node, as it was when its handles were made."""

    @property
    def values(self) -> Values:
        """As in a collider: its `shape` and its flat list of `vertices`."""

    @property
    def dimension(self) -> int: ...

    @property
    def matrix(self) -> Array:
        """From its points to the world."""

    def rounded(self, point: Array, pointer: ViewportPointer) -> Array:
        """Returns where one of its points lands when it is dragged to this place."""

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None: ...


def world_points(shape: PointShape) -> Array:
    return _in_world(shape, points_of(shape.values, shape.dimension))


def vertex_handles(
    edited_scene: EditedScene, shape: PointShape, view: View, prefix: str, mouse: Array
) -> Iterator[OverlayItem]:
    """Yields a dot for each point. In 2D, a hollow dot on each edge and past each end adds a point when dragged."""
    if "indices" in shape.values or "vertices" not in shape.values:
        return
    points = points_of(shape.values, shape.dimension)
    is_open = shape.values["shape"] == "chain" and not _is_loop(shape)
    if _is_loop(shape):
        points = points[:-1]
    shown = list(range(len(points)))
    if len(points) > MANY_POINTS:
        distances = np.linalg.norm(view.project(_in_world(shape, points)) - mouse, axis=1)
        shown = distances.argsort()[:_DOTS_NEAR_MOUSE].tolist()

    def dot(name: str, index: int, new_point: Array | None = None) -> Handle:
        is_real = new_point is None
        radius = (5.5 if is_real else 4.0) * (0.6 if len(points) > _MAX_FULL_SIZE_POINTS else 1)
        outline = circle_points(
            view.project(_in_world(shape, points[index] if new_point is None else new_point)), radius
        )
        return Handle(
            DOT_COLOR,
            polygon=outline,
            is_filled=is_real,
            name=prefix + name,
            start_drag=partial(_PointDrag, shape, points, index, new_point),
            remove=partial(_remove_point, edited_scene, shape, points, index) if is_real else None,
        )

    for index in shown:
        yield dot(f"point {index}", index)
    if points.shape[1] == 3:
        return
    for index in shown:
        if index + 1 < len(points) or not is_open:
            yield dot(f"edge {index}", index + 1, (points[index] + points[(index + 1) % len(points)]) / 2)
    if is_open:
        reach = _EXTENSION_PIXELS * view.pixel_size(shape.matrix[:3, 3])
        yield dot("start", 0, points[0] + normalized(points[0] - points[1]) * reach)
        yield dot("end", len(points), points[-1] + normalized(points[-1] - points[-2]) * reach)


class _PointDrag(ToolDrag):
    """Moves one point, stopping short of where a polygon would cross itself or a hull would be flat."""

    label = "Move Point"

    def __init__(
        self, shape: PointShape, points: Array, index: int, new_point: Array | None, pointer: ViewportPointer
    ) -> None:
        self._shape = shape
        self._index = index
        self._points = points if new_point is None else np.insert(points, index, new_point, axis=0)
        self._moved: Array | None = None
        self._view = pointer.view
        self._is_draft = len(points) > MANY_POINTS
        is_plan = shape.dimension == 2 and not pointer.view.is_2d
        directions = normalized((shape.matrix if is_plan else pointer.view.camera)[:3, :2].T)
        self._constraint = DragConstraint(_in_world(shape, self._points[index]), directions, pointer)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._view = pointer.view
        start, moved = self._points[self._index], self._points.copy()
        shift = np.linalg.solve(self._shape.matrix[:3, :3], self._constraint.displacement(pointer))[: len(start)]
        for fraction in np.linspace(1, 0, 1 if self._is_draft else _BACKTRACK_STEPS):
            moved[self._index] = self._shape.rounded(start + shift * fraction, pointer)
            if is_valid := _is_valid(self._shape, moved):
                self._moved = moved
                break
        if not self._is_draft:
            self._write(transaction)
        if is_valid and fraction == 1:
            return format_lengths(moved[self._index], pointer.view)
        refusals = {"polygon": "Edges can't cross", "chain": "Points can't meet"}
        return refusals.get(self._shape.values["shape"], "The shape can't be flat")

    def overlay_items(self) -> list[OverlayItem]:
        if not self._is_draft or self._moved is None:
            return []
        around = self._index + np.array([-1, 0, 1])
        is_open = self._shape.values["shape"] == "chain" and not _is_loop(self._shape)
        corners = self._moved.take(around, axis=0, mode="clip" if is_open else "wrap")
        pixels = self._view.project(_in_world(self._shape, corners))
        edges = pixels[[[0, 1], [1, 2]]] if self._view.is_2d else np.zeros((0, 2, 2))
        return [OverlayItem(DOT_COLOR, edges, circle_points(pixels[1], 4), width=2)]

    def before_commit(self, transaction: Transaction) -> None:
        if self._is_draft:
            self._write(transaction)

    def _write(self, transaction: Transaction) -> None:
        if self._moved is not None:
            transaction.rollback()
            self._shape.set(transaction, "vertices", _as_stored(self._shape, self._moved).ravel())


def _remove_point(edited_scene: EditedScene, shape: PointShape, points: Array, index: int) -> None:
    remaining = np.delete(points, index, axis=0)
    if not _is_valid(shape, remaining):
        raise EditError("The shape needs that point")
    with edited_scene.document.begin("Remove Point") as transaction:
        shape.set(transaction, "vertices", _as_stored(shape, remaining).ravel())


def _is_loop(shape: PointShape) -> bool:
    """Returns whether the shape is a chain that ends where it starts. Its two ends then share one dot."""
    vertices = shape.values["vertices"]
    return shape.values["shape"] == "chain" and vertices[:2] == vertices[-2:]


def _as_stored(shape: PointShape, points: Array) -> Array:
    return np.vstack([points, points[:1]]) if _is_loop(shape) else points


def _is_valid(shape: PointShape, points: Array) -> bool:
    if shape.values["shape"] == "chain":
        return polygons.is_chain(_as_stored(shape, points))
    return polygons.is_simple(points) if points.shape[1] == 2 else mesh_colliders.has_volume(points)


def _in_world(shape: PointShape, points: Array) -> Array:
    return shape.matrix[:3, 3] + points @ shape.matrix[:3, : points.shape[-1]].T
