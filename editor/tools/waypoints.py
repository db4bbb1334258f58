"""The handles of a selected node's waypoints, for any behaviour that declares some."""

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

Setter = Callable[[Transaction, Array], None]  # takes a point in the world


def waypoint_marks(workspace: Workspace, node: Node, view: View) -> Iterator[Mark]:
    kind = node.behavior
    for name, field in kind.props(node.tree.dimension).fields.items() if kind and not node.key.inner else ():
        at, value = ("script", "props", name), node.script_values[name]
        if isinstance(field, Place):
            ends = np.array([node.world_matrix[:3, 3], *in_world(node, [value])])
            yield Mark(_COLOR, view.project(ends)[None], width=1.5)
            yield from _handles(view, name, ends[1], partial(_set_place, node, at))
        elif isinstance(field, ListOf) and isinstance(field.item, Place) and 0 < len(value) <= _MOST_POINTS:
            yield from _list_marks(workspace, node, at, in_world(node, value), view)
        elif isinstance(field, Route) and value and (holder := node.tree.find(value, node)):
            yield from _route_marks(
                node, [it for it in holder.children if isinstance(it, Spatial)][:_MOST_POINTS], view
            )


def _list_marks(workspace: Workspace, node: Node, at: Address, points: Array, view: View) -> Iterator[Mark]:
    """A hollow dot on each leg becomes a new point when it is dragged."""
    legs = _legs(node, points)
    yield Mark(_COLOR, view.project(legs), width=1.5)
    for index, point in enumerate(points):
        remove = partial(_remove, workspace, node, (*at, index)) if len(points) > 1 else None
        yield from _handles(
            view, f"waypoint {index}", point, partial(_set_place, node, (*at, index)), remove, str(index)
        )
    for index, middle in enumerate(legs.mean(axis=1)):
        slid = partial(_slide, middle, partial(_insert_place, node, at, index + 1))
        start = partial(Slide, "Add Waypoint", middle, _level(view), slid)
        yield Handle(_COLOR, polygon=ring(view.project(middle), 4.5), is_solid=False, name=f"leg {index}", start=start)


def _route_marks(node: Node, stops: list[Spatial], view: View) -> Iterator[Mark]:
    points = np.reshape([stop.world_matrix[:3, 3] for stop in stops], (-1, 3))
    yield Mark(_COLOR, view.project(_legs(node, points)), width=1.5)
    for index, stop in enumerate(stops):
        yield from _handles(view, f"waypoint {index}", points[index], partial(_set_position, stop), text=stop.name)


def _handles(
    view: View, name: str, point: Array, setter: Setter, remove: Callable[[], None] | None = None, text: str = ""
) -> Iterator[Mark]:
    """A dot that keeps it level, and in 3D an arrow that lifts it."""
    slid, up = partial(_slide, point, setter), np.eye(3)[1]
    start = partial(Slide, "Move Waypoint", point, _level(view), slid)
    yield Handle(_COLOR, polygon=ring(view.project(point), 6.5), text=text, name=name, start=start, remove=remove)
    reach = up * _LIFT_PIXELS * view.pixel_size(point)
    if not view.is_flat and (drawn := arrow(view, point + reach / 3, point + reach, head=10)):
        start = partial(Slide, "Move Waypoint", point, up[None], slid)
        yield Handle(AXIS_COLORS[1], *drawn, width=2, name=f"{name} Y", start=start)


def _level(view: View) -> Array:
    is_side_on = view.is_parallel and abs(view.forward[1]) < 0.1
    return view.camera[:3, :2].T if is_side_on else np.eye(3)[[0, 2]]


def _legs(node: Node, points: Array) -> Array:
    loops = node.script_values.get("loop") or node.script_values.get("mode") == "loop"
    return outlines.loop(points)[: None if loops and len(points) > 2 else -1]


def _slide(point: Array, setter: Setter, shift: Array, pointer: Pointer, transaction: Transaction) -> str:
    point = np.where(np.abs(shift) > 1e-9, rounded(point + shift, pointer), point)
    setter(transaction, point)
    return say_lengths(point[: 2 if pointer.view.is_flat else 3], pointer.view)


def _set_place(node: Node, at: Address, transaction: Transaction, point: Array) -> None:
    write(transaction, node, at, as_place(node, point))


def _insert_place(node: Node, at: Address, index: int, transaction: Transaction, point: Array) -> None:
    points = as_json(node.script_values[str(at[-1])])
    points.insert(index, as_place(node, point))
    write(transaction, node, at, points)


def _set_position(node: Node, transaction: Transaction, point: Array) -> None:
    put(transaction, node, "position", local_position(node.parent, point, node.tree.dimension))


def _remove(workspace: Workspace, node: Node, at: Address) -> None:
    with workspace.document.begin("Remove Waypoint") as transaction:
        write(transaction, node, at, MISSING)
