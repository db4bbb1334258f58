"""Finds and marks the point under the cursor, for tools that snap to mesh vertices."""

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import OverlayItem, ViewportPointer
from diorama.editor.transform.surface_snap import ground_plane_point, surface_at
from diorama.editor.viewport.picking import nearest_vertex
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node

MARKER_COLOR = (1.0, 0.86, 0.35)


def point_marker(view: View, point: Array, is_solid: bool = True, text: str = "") -> OverlayItem:
    return OverlayItem(MARKER_COLOR, polygon=circle_points(view.project(point), 5), is_filled=is_solid, text=text)


def snap_point(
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
