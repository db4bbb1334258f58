"""The Vertex Snap tool, which moves nodes so that one of their vertices lands on another mesh's."""

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.snap_points import point_marker, snap_point
from diorama.editor.tools.tool import (
    Gizmo,
    Hover,
    OverlayItem,
    Tool,
    ToolDrag,
    ViewportPointer,
    selection_gizmo,
)
from diorama.editor.tools.transform.move import MoveDrag
from diorama.editor.viewport.picking import nearest_vertex, selection_cycle
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node

_WIDE_PICK_PIXELS = 40


class VertexSnapTool(Tool):
    id = "vertex_snap"
    name = "Vertex Snap"
    icon = "vector-point-select"
    shortcut = "V"
    hint = "Drag a corner of an object onto a corner of another. Shift drags a copy."
    order = 210

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        if (found := self._pick_vertex(edited_scene, pointer)) is None:
            return Hover()
        _, vertex = found
        return Hover(overlay_items=lambda view: [point_marker(view, vertex)])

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
        self._target_dot = point_marker(pointer.view, vertex)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._moving = frozenset(node for top in self._nodes for node in top.walk())

    def displacement(self, pointer: ViewportPointer) -> Array:
        point, is_vertex = snap_point(self._gizmo.edited_scene, pointer, self._source_vertex, self._moving)
        self._target_dot = point_marker(pointer.view, point, is_solid=is_vertex)
        return point - self._source_vertex

    def overlay_items(self) -> list[OverlayItem]:
        return [self._target_dot]
