"""The handles that edit a selected node's waypoints, for any behaviour that declares some."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from editor.placement import local_position, put
from editor.routes import as_place, in_world
from editor.tools.parts import Slide, arrow, ring, rounded, say_lengths
from editor.tools.tool import Handle, Mark, Pointer
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.behaviors.measures import Place, Route
from runtime.geometry import outlines
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.render.grid import AXIS_COLORS
from runtime.scene.addresses import MISSING, Address, as_json
from runtime.scene.containers import ListOf

_COLOR = (0.45, 0.92, 0.82)
_LIFT_PIXELS = 34
_MOST_POINTS = 64

Setter = Callable[[Transaction, Array], None]  # takes a point in world space


def waypoint_marks(workspace: Workspace, node: Node, view: View) -> Iterator[Mark]:
    behavior = node.behavior
    if not behavior or node.key.inner:
        return
    for name, field in behavior.props(node.tree.dimension).fields.items():
        address = ("script", "props", name)
        value = node.script_values[name]
        if isinstance(field, Place):
            ends = np.array([node.world_matrix[:3, 3], *in_world(node, [value])])
            yield Mark(_COLOR, view.project(ends)[None], width=1.5)
            yield from _handles(view, name, ends[1], partial(_set_place, node, address))
        elif isinstance(field, ListOf) and isinstance(field.item, Place) and 0 < len(value) <= _MOST_POINTS:
            yield from _list_marks(workspace, node, address, in_world(node, value), view)
        elif isinstance(field, Route) and value and (route := node.tree.find(value, node)):
            stops = [child for child in route.children if isinstance(child, Spatial)]
            yield from _route_marks(node, stops[:_MOST_POINTS], view)


def _list_marks(workspace: Workspace, node: Node, address: Address, points: Array, view: View) -> Iterator[Mark]:
    """Yields the path and its handles. A hollow dot on each segment becomes a new waypoint when it is dragged."""
    segments = _legs(node, points)
    yield Mark(_COLOR, view.project(segments), width=1.5)
    for index, point in enumerate(points):
        remove = partial(_remove, workspace, node, (*address, index)) if len(points) > 1 else None
        setter = partial(_set_place, node, (*address, index))
        yield from _handles(view, f"waypoint {index}", point, setter, remove, str(index))
    for index, middle in enumerate(segments.mean(axis=1)):
        on_slide = partial(_slide, middle, partial(_insert_place, node, address, index + 1))
        start = partial(Slide, "Add Waypoint", middle, _level(view), on_slide)
        yield Handle(_COLOR, polygon=ring(view.project(middle), 4.5), is_solid=False, name=f"leg {index}", start=start)


def _route_marks(node: Node, stops: list[Spatial], view: View) -> Iterator[Mark]:
    points = np.reshape([stop.world_matrix[:3, 3] for stop in stops], (-1, 3))
    yield Mark(_COLOR, view.project(_legs(node, points)), width=1.5)
    for index, stop in enumerate(stops):
        yield from _handles(view, f"waypoint {index}", points[index], partial(_set_position, stop), text=stop.name)


def _handles(
    view: View, name: str, point: Array, setter: Setter, remove: Callable[[], None] | None = None, text: str = ""
) -> Iterator[Mark]:
    """Yields a dot that drags the waypoint in a plane, and in 3D an arrow that moves it up and down."""
    on_slide = partial(_slide, point, setter)
    up = np.eye(3)[1]
    start = partial(Slide, "Move Waypoint", point, _level(view), on_slide)
    yield Handle(_COLOR, polygon=ring(view.project(point), 6.5), text=text, name=name, start=start, remove=remove)
    arrow_vector = up * _LIFT_PIXELS * view.pixel_size(point)
    if not view.is_flat and (shaft_and_head := arrow(view, point + arrow_vector / 3, point + arrow_vector, head=10)):
        start = partial(Slide, "Move Waypoint", point, up[None], on_slide)
        yield Handle(AXIS_COLORS[1], *shaft_and_head, width=2, name=f"{name} Y", start=start)


def _level(view: View) -> Array:
    """Returns the two axes to drag along: the screen's in an orthographic side view, and otherwise X and Z."""
    is_side_on = view.is_parallel and abs(view.forward[1]) < 0.1
    return view.camera[:3, :2].T if is_side_on else np.eye(3)[[0, 2]]


def _legs(node: Node, points: Array) -> Array:
    loops = node.script_values.get("loop") or node.script_values.get("mode") == "loop"
    segments = outlines.loop(points)
    return segments if loops and len(points) > 2 else segments[:-1]


def _slide(point: Array, setter: Setter, shift: Array, pointer: Pointer, transaction: Transaction) -> str:
    point = np.where(np.abs(shift) > 1e-9, rounded(point + shift, pointer), point)
    setter(transaction, point)
    return say_lengths(point[: 2 if pointer.view.is_flat else 3], pointer.view)


def _set_place(node: Node, address: Address, transaction: Transaction, point: Array) -> None:
    write(transaction, node, address, as_place(node, point))


def _insert_place(node: Node, address: Address, index: int, transaction: Transaction, point: Array) -> None:
    points = as_json(node.script_values[str(address[-1])])
    points.insert(index, as_place(node, point))
    write(transaction, node, address, points)


def _set_position(node: Node, transaction: Transaction, point: Array) -> None:
    put(transaction, node, "position", local_position(node.parent, point, node.tree.dimension))


def _remove(workspace: Workspace, node: Node, address: Address) -> None:
    with workspace.document.begin("Remove Waypoint") as transaction:
        write(transaction, node, address, MISSING)
