"""Two tools that snap to mesh vertices: Vertex Snap moves one vertex onto another, and Ruler measures."""

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import circle_points, format_lengths
from diorama.editor.tools.tool import AXIS_NAMES, Gizmo, OverlayItem, Tool, ToolDrag, ViewportPointer, selection_gizmo
from diorama.editor.tools.transform.move import MoveDrag
from diorama.editor.transform.surface_snap import ground_plane_point, surface_at
from diorama.editor.viewport.picking import nearest_vertex, selection_cycle
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.render.grid import AXIS_COLORS

_COLOR = (1.0, 0.86, 0.35)
_WIDE_PICK_PIXELS = 40


def _dot(view: View, point: Array, is_solid: bool = True, text: str = "") -> OverlayItem:
    return OverlayItem(_COLOR, polygon=circle_points(view.project(point), 5), is_filled=is_solid, text=text)


class VertexSnapTool(Tool):
    name = "Vertex Snap"
    icon = "vector-point-select"
    shortcut = "V"
    hint = "Drag a corner of an object onto a corner of another. Shift drags a copy."

    def __init__(self) -> None:
        self._hovered_vertex: Array | None = None

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        return [] if self._hovered_vertex is None else [_dot(view, self._hovered_vertex)]

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer | None, press: ViewportPointer | None) -> str:
        found = self._pick_vertex(edited_scene, pointer) if pointer else None
        self._hovered_vertex = found[1] if found else None
        return ""

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag | None:
        if (found := self._pick_vertex(edited_scene, pointer)) is None:
            return None
        node, vertex = found
        if not any(
            ancestor in edited_scene.selection.nodes for ancestor in node.self_and_ancestors() if ancestor.parent
        ):
            edited_scene.selection.set(selection_cycle(node)[:1])
        gizmo = selection_gizmo(edited_scene, local=False)
        return VertexSnapDrag(gizmo, vertex, pointer) if gizmo else None

    def reset(self) -> bool:
        self._hovered_vertex = None
        return False

    def _pick_vertex(self, edited_scene: EditedScene, pointer: ViewportPointer) -> tuple[Node, Array] | None:
        """Returns the vertex nearest the pointer, and its node. A vertex of the selection is preferred."""
        stage = edited_scene.stage
        selected = {node for top in edited_scene.selection.nodes for node in top.walk()}
        in_selection = nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: it in selected and not edited_scene.is_locked(it)
        )
        return in_selection or nearest_vertex(
            stage, pointer.view, pointer.pixel, lambda it: not edited_scene.is_locked(it), _WIDE_PICK_PIXELS
        )


class VertexSnapDrag(MoveDrag):
    def __init__(self, gizmo: Gizmo, vertex: Array, pointer: ViewportPointer) -> None:
        super().__init__(gizmo, pointer)
        self._source_vertex = vertex
        self._target_dot = _dot(pointer.view, vertex)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._moving = frozenset(node for top in self._nodes for node in top.walk())

    def displacement(self, pointer: ViewportPointer) -> Array:
        point, is_vertex = _snap_point(self._gizmo.edited_scene, pointer, self._source_vertex, self._moving)
        self._target_dot = _dot(pointer.view, point, is_solid=is_vertex)
        return point - self._source_vertex

    def overlay_items(self) -> list[OverlayItem]:
        return [self._target_dot]


class RulerTool(Tool):
    name = "Ruler"
    icon = "ruler"
    shortcut = "M"
    hint = "Drag from one point to another to measure. It clings to corners, and Ctrl snaps to the grid. Esc clears."
    selects_on_click = False

    def __init__(self) -> None:
        self.endpoints: Array | None = None
        self._hovered_point: Array | None = None

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        marks = [] if self._hovered_point is None else [_dot(view, self._hovered_point, is_solid=False)]
        if self.endpoints is None:
            return marks
        start, end = self.endpoints
        span = (end - start).round(4)
        axes = np.flatnonzero(span)
        text = format_lengths(float(np.linalg.norm(span)), view)
        if len(axes) > 1:  # a diagonal also shows its length along each axis
            for axis in axes:
                leg = start + np.where(np.arange(3) < [[axis], [axis + 1]], span, 0.0)
                marks.append(OverlayItem(AXIS_COLORS[axis], view.project(leg)[None], width=1.5))
            text += "\n" + "   ".join(f"{AXIS_NAMES[axis]} {format_lengths(abs(span[axis]), view)}" for axis in axes)
        return [
            *marks,
            OverlayItem(_COLOR, view.project(self.endpoints)[None], width=2),
            _dot(view, start),
            _dot(view, end, text=text),
        ]

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer | None, press: ViewportPointer | None) -> str:
        self._hovered_point = (
            self._measured_point(edited_scene, pointer, np.zeros(3)) if pointer and not press else None
        )
        if pointer and press:
            start = self._measured_point(edited_scene, press, np.zeros(3))
            self.endpoints = np.array([start, self._measured_point(edited_scene, pointer, start)])
        return ""

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self.endpoints = None

    def reset(self) -> bool:
        had_ends = self.endpoints is not None
        self.endpoints = self._hovered_point = None
        return had_ends

    def _measured_point(self, edited_scene: EditedScene, pointer: ViewportPointer, ground_point: Array) -> Array:
        point, _ = _snap_point(edited_scene, pointer, ground_point)
        step = edited_scene.options.snap_length(edited_scene.tree.dimension)
        return np.round(point / step) * step if pointer.snaps else point


def _snap_point(
    edited_scene: EditedScene, pointer: ViewportPointer, ground_point: Array, excluded: frozenset[Node] = frozenset()
) -> tuple[Array, bool]:
    """Returns the point under the pointer, and whether it is a vertex.

    A vertex is preferred, then a surface, and then the horizontal plane through `ground_point`.
    """
    if found := nearest_vertex(edited_scene.stage, pointer.view, pointer.pixel, lambda it: it not in excluded):
        return found[1], True
    if pointer.view.is_2d:
        return pointer.ray.origin * (1, 1, 0), False
    surface = surface_at(edited_scene, pointer.ray, excluded) or ground_plane_point(
        pointer.view, pointer.ray, ground_point
    )
    return surface.point, False
