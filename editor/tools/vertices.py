"""Two tools that snap to mesh vertices: Vertex Snap moves one vertex onto another, and Ruler measures."""

import numpy as np

from editor.picking import click_order, nearest_vertex
from editor.surfaces import open_ground, surface_at
from editor.tools.move import MoveDrag
from editor.tools.parts import ring, say_lengths
from editor.tools.tool import AXIS_NAMES, Drag, Gizmo, Mark, Pointer, Tool, gizmo_of
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.render.grid import AXIS_COLORS

_COLOR = (1.0, 0.86, 0.35)
_WIDE_PIXELS = 40


def _dot(view: View, point: Array, is_solid: bool = True, text: str = "") -> Mark:
    return Mark(_COLOR, polygon=ring(view.project(point), 5), is_solid=is_solid, text=text)


class VertexTool(Tool):
    name = "Vertex Snap"
    icon = "vector-point-select"
    shortcut = "V"
    hint = "Drag a corner of an object onto a corner of another. Shift drags a copy."

    def __init__(self) -> None:
        self._corner: Array | None = None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        return [] if self._corner is None else [_dot(view, self._corner)]

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        found = self._find(workspace, pointer) if pointer else None
        self._corner = found[1] if found else None
        return ""

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        if (found := self._find(workspace, pointer)) is None:
            return None
        node, vertex = found
        if not any(ancestor in workspace.selection.nodes for ancestor in node.lineage() if ancestor.parent):
            workspace.selection.set(click_order(node)[:1])
        gizmo = gizmo_of(workspace, local=False)
        return VertexDrag(gizmo, vertex, pointer) if gizmo else None

    def forget(self) -> bool:
        self._corner = None
        return False

    def _find(self, workspace: Workspace, pointer: Pointer) -> tuple[Node, Array] | None:
        """Returns the vertex nearest the pointer, and its node. A vertex of the selection is preferred."""
        stage = workspace.stage
        selected = {node for top in workspace.selection.nodes for node in top.walk()}
        in_selection = nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: it in selected and not workspace.is_locked(it)
        )
        return in_selection or nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: not workspace.is_locked(it), _WIDE_PIXELS
        )


class VertexDrag(MoveDrag):
    def __init__(self, gizmo: Gizmo, vertex: Array, pointer: Pointer) -> None:
        super().__init__(gizmo, pointer)
        self._corner = vertex
        self._mark = _dot(pointer.view, vertex)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._moving = frozenset(node for top in self._nodes for node in top.walk())

    def shift(self, pointer: Pointer) -> Array:
        point, is_vertex = _point_at(self._gizmo.workspace, pointer, self._corner, self._moving)
        self._mark = _dot(pointer.view, point, is_solid=is_vertex)
        return point - self._corner

    def marks(self) -> list[Mark]:
        return [self._mark]


class RulerTool(Tool):
    name = "Ruler"
    icon = "ruler"
    shortcut = "M"
    hint = "Drag from one point to another to measure. It clings to corners, and Ctrl snaps to the grid. Esc clears."
    selects = False

    def __init__(self) -> None:
        self.ends: Array | None = None
        self._tip: Array | None = None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        marks = [] if self._tip is None else [_dot(view, self._tip, is_solid=False)]
        if self.ends is None:
            return marks
        start, end = self.ends
        span = (end - start).round(4)
        axes = np.flatnonzero(span)
        text = say_lengths(float(np.linalg.norm(span)), view)
        if len(axes) > 1:  # a diagonal also shows its length along each axis
            for axis in axes:
                leg = start + np.where(np.arange(3) < [[axis], [axis + 1]], span, 0.0)
                marks.append(Mark(AXIS_COLORS[axis], view.project(leg)[None], width=1.5))
            text += "\n" + "   ".join(f"{AXIS_NAMES[axis]} {say_lengths(abs(span[axis]), view)}" for axis in axes)
        return [
            *marks,
            Mark(_COLOR, view.project(self.ends)[None], width=2),
            _dot(view, start),
            _dot(view, end, text=text),
        ]

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        self._tip = self._point(workspace, pointer, np.zeros(3)) if pointer and not press else None
        if pointer and press:
            start = self._point(workspace, press, np.zeros(3))
            self.ends = np.array([start, self._point(workspace, pointer, start)])
        return ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        self.ends = None

    def forget(self) -> bool:
        had_ends = self.ends is not None
        self.ends = self._tip = None
        return had_ends

    def _point(self, workspace: Workspace, pointer: Pointer, ground_point: Array) -> Array:
        point, _ = _point_at(workspace, pointer, ground_point)
        step = workspace.options.snap_length(workspace.tree.dimension)
        return np.round(point / step) * step if pointer.snaps else point


def _point_at(
    workspace: Workspace, pointer: Pointer, ground_point: Array, excluded: frozenset[Node] = frozenset()
) -> tuple[Array, bool]:
    """Returns the point under the pointer, and whether it is a vertex.

    A vertex is preferred, then a surface, and then the horizontal plane through `ground_point`.
    """
    if found := nearest_vertex(workspace.stage, pointer.view, pointer.pixel, lambda it: it not in excluded):
        return found[1], True
    if pointer.view.is_flat:
        return pointer.ray.origin * (1, 1, 0), False
    surface = surface_at(workspace, pointer.ray, excluded) or open_ground(pointer.view, pointer.ray, ground_point)
    return surface.point, False
