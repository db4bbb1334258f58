"""The handles for a solid's thickness, steps, sides, ridge and points."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.blockout.solids.stairs import describe_stairs
from diorama.editor.tools.blockout.work_plane import WorkPlane
from diorama.editor.tools.common.gizmo_parts import SlideDrag, circle_points, format_lengths, round_length
from diorama.editor.tools.physics.vertex_handles import vertex_handles
from diorama.editor.tools.tool import Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.transform.solid_resize import SolidResize
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.solids.specs import SolidSpec
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.solids.solid import MAX_PLAN_POINTS, PLAN_SHAPES, Solid3D

_COLOR = (1.0, 0.85, 0.3)
_PIXELS_PER_COUNT = 10
_THINNEST = 0.02


def solid_handles(edited_scene: EditedScene, solid: Solid3D, view: View) -> Iterator[OverlayItem]:
    if edited_scene.is_locked(solid) or abs(np.linalg.det(solid.world_matrix)) < 1e-9 or not (spec := solid.spec):
        return
    width, height, depth = spec.size

    def diamond(name: str, hint: str, point: Array, start: Callable[[ViewportPointer], ToolDrag]) -> Handle:
        pixel = view.project(transform_points(solid.world_matrix, point))
        return Handle(_COLOR, polygon=circle_points(pixel, 8, 4), name=name, start_drag=start, hint=hint)

    def slider(name: str, hint: str, point: Array, direction: Array, write: Callable[..., str]) -> Handle:
        """`write` is told how far the handle has gone, in multiples of `direction`."""
        step = solid.world_matrix[:3, :3] @ direction

        def slide(shift: Array, pointer: ViewportPointer, transaction: Transaction) -> str:
            return write(transaction, solid, spec, float(shift @ step / (step @ step)), pointer)

        pivot = transform_points(solid.world_matrix, point)
        return diamond(name, hint, point, partial(SlideDrag, f"Change {hint}", pivot, normalized(step)[None], slide))

    if spec.shape == "stairs":
        point = np.array([0, height / 4, -depth / 4])
        yield diamond("steps", "Steps: drag up or down", point, partial(_CountDrag, solid, "steps", spec.steps))
    elif spec.shape == "cylinder":
        point = np.insert(spec.footprint[spec.sides // 8], 1, height / 2)
        yield diamond("sides", "Sides: drag up or down", point, partial(_CountDrag, solid, "sides", spec.sides))
    elif spec.shape == "wedge":
        point = np.array([width / 2, height / 2, (spec.ridge - 0.5) * depth])
        yield slider("ridge", "Ridge", point, np.array([0, 0, depth]), _write_ridge)
    if spec.thickness:
        eye = transform_points(np.linalg.inv(solid.world_matrix), view.eye)
        yield slider("thickness", "Thickness", *_thickness_grip(spec, eye), _write_thickness)
    if spec.shape in PLAN_SHAPES:
        dots = vertex_handles(edited_scene, _EditablePlan(edited_scene, solid, spec), view, "", np.divide(view.size, 2))
        is_full = len(spec.points) >= MAX_PLAN_POINTS
        yield from (it for it in dots if it.is_filled or not is_full)


def _thickness_grip(spec: SolidSpec, eye: Array) -> tuple[Array, Array]:
    """Returns a point on the inner edge of a wall, and how it moves for each metre of thickness."""
    width, height, depth = spec.size
    if spec.shape == "arch":
        return np.array([spec.thickness - width / 2, -height / 2, np.sign(eye[2]) * depth / 2]), np.array([1.0, 0, 0])
    corners = spec.footprint
    spans = (np.roll(corners, -1, axis=0) - corners)[: None if spec.is_closed else -1]
    inward = normalized(spans[:, ::-1] * (-1, 1)) * (np.sign(polygons.signed_area(corners)) if spec.is_closed else 0.5)
    wall = np.linalg.norm(spans, axis=1).round(3).argmax()
    point = corners[wall] + spans[wall] / 4 + inward[wall] * spec.thickness
    return np.insert(point, 1, height / 2), np.insert(inward[wall], 1, 0)


def _write_thickness(
    transaction: Transaction, solid: Solid3D, spec: SolidSpec, change: float, pointer: ViewportPointer
) -> str:
    thickness = max(float(round_length(spec.thickness + change, pointer)), _THINNEST)
    resize = SolidResize(solid)
    write_value(transaction, solid, ("props", "thickness"), round_for_file(thickness))
    resize.finish(transaction)
    return format_lengths(thickness, pointer.view)


def _write_ridge(
    transaction: Transaction, solid: Solid3D, spec: SolidSpec, change: float, pointer: ViewportPointer
) -> str:
    step = 0.25 if pointer.snaps else 0.05
    ridge = min(max(round((spec.ridge + change) / step) * step, 0), 1)
    write_value(transaction, solid, ("props", "ridge"), round_for_file(ridge))
    return f"{ridge:.0%}"


class _CountDrag(ToolDrag):
    def __init__(self, solid: Solid3D, prop: str, count: int, pointer: ViewportPointer) -> None:
        self.label = f"Change {prop.title()}"
        self._solid = solid
        self._prop = prop
        self._count = count
        self._press = pointer.pixel

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        field = Solid3D.steps if self._prop == "steps" else Solid3D.sides
        count = max(field.clamp(self._count + (self._press[1] - pointer.pixel[1]) / _PIXELS_PER_COUNT), 1)
        write_value(transaction, self._solid, ("props", self._prop), count)
        return describe_stairs(self._solid) if self._prop == "steps" else f"{count} sides"


class _EditablePlan:
    """A plan's points along its top, in the form that the handles of a polygon collider edit."""

    dimension = 2

    def __init__(self, edited_scene: EditedScene, solid: Solid3D, spec: SolidSpec) -> None:
        self._edited_scene = edited_scene
        self._solid = solid
        self._points = spec.footprint
        self.values = {"shape": "polygon" if spec.is_closed else "chain", "vertices": tuple(self._points.ravel())}
        self.matrix = solid.world_matrix[:, [0, 2, 1, 3]]
        self.matrix[:, 3] += self.matrix[:, 2] * spec.size[1] / 2

    def rounded(self, point: Array, pointer: ViewportPointer) -> Array:
        """Lines a point up with the plan's others, or else puts it on the grid."""
        points = transform_points(self.matrix, np.pad(np.vstack([point, self._points]), ((0, 0), (0, 1))))
        plane = WorkPlane(self._edited_scene, points[0], normalized(self.matrix[:3, :3].T).T)
        plane.add_guides(points[1:])
        return transform_points(np.linalg.inv(self.matrix), plane.in_world(plane.snapped(plane.start, pointer)))[:2]

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        points = np.reshape(value, (-1, 2)).round(4)
        if not np.array_equal(points, self._points):
            size = np.insert(np.ptp(points, axis=0), 1, self._solid.size[1])
            write_value(transaction, self._solid, ("props", "points"), round_for_file(points))
            write_value(transaction, self._solid, ("props", "size"), round_for_file(size))
