"""Two tools that cling to the corners of meshes: one snaps a corner to a corner, and one measures."""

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
        if not any(above in workspace.selection.nodes for above in found[0].lineage() if above.parent):
            workspace.selection.set(click_order(found[0])[:1])
        gizmo = gizmo_of(workspace, local=False)
        return gizmo and VertexDrag(gizmo, found[1], pointer)

    def forget(self) -> bool:
        self._corner = None
        return False

    def _find(self, workspace: Workspace, pointer: Pointer) -> tuple[Node, Array] | None:
        """Where corners meet, the selection's comes first."""
        stage, chosen = workspace.stage, {node for top in workspace.selection.nodes for node in top.walk()}
        own = nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: it in chosen and not workspace.is_locked(it)
        )
        return own or nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: not workspace.is_locked(it), _WIDE_PIXELS
        )


class VertexDrag(MoveDrag):
    def __init__(self, gizmo: Gizmo, corner: Array, pointer: Pointer) -> None:
        super().__init__(gizmo, pointer)
        self._corner = corner
        self._mark = _dot(pointer.view, corner)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._moving = frozenset(node for top in self._nodes for node in top.walk())

    def shift(self, pointer: Pointer) -> Array:
        point, is_corner = _point_at(self._gizmo.workspace, pointer, self._corner, self._moving)
        self._mark = _dot(pointer.view, point, is_solid=is_corner)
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
        for axis in axes if len(axes) > 1 else ():
            leg = start + span * (np.arange(3) < [[axis], [axis + 1]])
            marks.append(Mark(AXIS_COLORS[axis], view.project(leg)[None], width=1.5))
        parts = "   ".join(f"{AXIS_NAMES[axis]} {say_lengths(abs(span[axis]), view)}" for axis in axes)
        text = say_lengths(float(np.linalg.norm(span)), view) + f"\n{parts}" * (len(axes) > 1)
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
        had_ends, self.ends, self._tip = self.ends is not None, None, None
        return had_ends

    def _point(self, workspace: Workspace, pointer: Pointer, level: Array) -> Array:
        point, step = _point_at(workspace, pointer, level)[0], workspace.options.snap_length(workspace.tree.dimension)
        return np.round(point / step) * step if pointer.snaps else point


def _point_at(
    workspace: Workspace, pointer: Pointer, level: Array, passed: frozenset[Node] = frozenset()
) -> tuple[Array, bool]:
    """A corner, else a surface, else a point as high as `level`. And whether it is a corner."""
    if found := nearest_vertex(workspace.stage, pointer.view, pointer.pixel, lambda it: it not in passed):
        return found[1], True
    if pointer.view.is_flat:
        return pointer.ray.origin * (1, 1, 0), False
    return (surface_at(workspace, pointer.ray, passed) or open_ground(pointer.view, pointer.ray, level)).point, False
