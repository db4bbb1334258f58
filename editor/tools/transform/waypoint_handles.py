"""The handles that edit a selected node's waypoints, for any behaviour that declares some."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import (
    SlideDrag,
    circle_points,
    format_lengths,
    project_arrow,
    round_length,
)
from diorama.editor.tools.tool import Handle, OverlayItem, ViewportPointer
from diorama.editor.transform.waypoints import route_holders, route_of, waypoints_to_world, world_to_waypoint
from diorama.editor.transform.world_pose import local_position, set_transform_prop
from diorama.runtime.behaviors.behavior_fields import PositionField, WaypointsLink
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.render.grid import AXIS_COLORS
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.json_address import MISSING, Address, as_json
from diorama.runtime.scene.json_text import Json

_COLOR = (0.45, 0.92, 0.82)
_VERTICAL_ARROW_PIXELS = 34
_MAX_POINTS = 64

PointSetter = Callable[[Transaction, Array], None]  # takes a point in world space


def waypoint_overlay(edited_scene: EditedScene, node: Node, view: View) -> Iterator[OverlayItem]:
    """Yields the handles of the node's own route, or else of one that a child holds for it."""
    holder = next((it for it in (node, *route_holders(node)) if route_of(it) and not it.key.inner), None)
    if not holder or not (route := route_of(holder)) or not route.body:
        return
    for name, field in route.props(node.tree.dimension).fields.items():
        address = ("script", "props", name)
        value = route.get(name)
        if isinstance(field, PositionField):
            ends = np.array([route.body.world_matrix[:3, 3], *waypoints_to_world(route, [value])])
            yield OverlayItem(_COLOR, view.project(ends)[None], width=1.5)
            yield from _waypoint_handles(view, name, ends[1], partial(_set_waypoint, holder, address))
        elif isinstance(field, ListOf) and isinstance(field.item, PositionField) and 0 < len(value) <= _MAX_POINTS:
            yield from _point_list_overlay(edited_scene, holder, address, waypoints_to_world(route, value), view)
        elif isinstance(field, WaypointsLink) and value and (path := route.find(value)):
            stops = [child for child in path.children if isinstance(child, Spatial)]
            yield from _route_overlay(holder, stops[:_MAX_POINTS], view)


def _point_list_overlay(
    edited_scene: EditedScene, node: Node, address: Address, points: Array, view: View
) -> Iterator[OverlayItem]:
    """Yields the path and its handles. A hollow dot on each segment becomes a new waypoint when it is dragged."""
    segments = _path_segments(node, points)
    yield OverlayItem(_COLOR, view.project(segments), width=1.5)
    for index, point in enumerate(points):
        remove = partial(_remove_waypoint, edited_scene, node, (*address, index)) if len(points) > 1 else None
        setter = partial(_set_waypoint, node, (*address, index))
        yield from _waypoint_handles(view, f"waypoint {index}", point, setter, remove, str(index))
    for index, middle in enumerate(segments.mean(axis=1)):
        on_slide = partial(_drag_waypoint, middle, partial(_insert_waypoint, node, address, index + 1))
        start = partial(SlideDrag, "Add Waypoint", middle, _drag_plane(view), on_slide)
        yield Handle(
            _COLOR,
            polygon=circle_points(view.project(middle), 4.5),
            is_filled=False,
            name=f"leg {index}",
            start_drag=start,
        )


def _route_overlay(node: Node, stops: list[Spatial], view: View) -> Iterator[OverlayItem]:
    points = np.reshape([stop.world_matrix[:3, 3] for stop in stops], (-1, 3))
    yield OverlayItem(_COLOR, view.project(_path_segments(node, points)), width=1.5)
    for index, stop in enumerate(stops):
        yield from _waypoint_handles(
            view, f"waypoint {index}", points[index], partial(_set_position, stop), text=stop.name
        )


def _waypoint_handles(
    view: View, name: str, point: Array, setter: PointSetter, remove: Callable[[], None] | None = None, text: str = ""
) -> Iterator[OverlayItem]:
    """Yields a dot that drags the waypoint in a plane, and in 3D an arrow that moves it up and down."""
    on_slide = partial(_drag_waypoint, point, setter)
    up = np.eye(3)[1]
    start = partial(SlideDrag, "Move Waypoint", point, _drag_plane(view), on_slide)
    yield Handle(
        _COLOR, polygon=circle_points(view.project(point), 6.5), text=text, name=name, start_drag=start, remove=remove
    )
    arrow_vector = up * _VERTICAL_ARROW_PIXELS * view.pixel_size(point)
    if not view.is_2d and (
        shaft_and_head := project_arrow(view, point + arrow_vector / 3, point + arrow_vector, head=10)
    ):
        start = partial(SlideDrag, "Move Waypoint", point, up[None], on_slide)
        yield Handle(AXIS_COLORS[1], *shaft_and_head, width=2, name=f"{name} Y", start_drag=start)


def _drag_plane(view: View) -> Array:
    """Returns the two axes to drag along: the screen's in an orthographic side view, and otherwise X and Z."""
    is_side_on = view.is_orthographic and abs(view.forward[1]) < 0.1
    return view.camera[:3, :2].T if is_side_on else np.eye(3)[[0, 2]]


def _path_segments(node: Node, points: Array) -> Array:
    loops = node.script_values.get("loop") or node.script_values.get("mode") == "loop"
    segments = wireframes.loop(points)
    return segments if loops and len(points) > 2 else segments[:-1]


def _drag_waypoint(
    point: Array, setter: PointSetter, shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    point = np.where(np.abs(shift) > 1e-9, round_length(point + shift, pointer), point)
    setter(transaction, point)
    return format_lengths(point[: 2 if pointer.view.is_2d else 3], pointer.view)


def _stored_point(node: Node, point: Array) -> Json:
    route = route_of(node)  # an edit of its script gives the node a new behaviour
    assert route
    return world_to_waypoint(route, point)


def _set_waypoint(node: Node, address: Address, transaction: Transaction, point: Array) -> None:
    write_value(transaction, node, address, _stored_point(node, point))


def _insert_waypoint(node: Node, address: Address, index: int, transaction: Transaction, point: Array) -> None:
    points = as_json(node.script_values[str(address[-1])])
    points.insert(index, _stored_point(node, point))
    write_value(transaction, node, address, points)


def _set_position(node: Node, transaction: Transaction, point: Array) -> None:
    set_transform_prop(transaction, node, "position", local_position(node.parent, point, node.tree.dimension))


def _remove_waypoint(edited_scene: EditedScene, node: Node, address: Address) -> None:
    with edited_scene.document.begin("Remove Waypoint") as transaction:
        write_value(transaction, node, address, MISSING)
