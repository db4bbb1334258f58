"""The dots on the corners of a selected Polygon2D."""

from collections.abc import Iterator

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.physics.vertex_handles import DOT_COLOR, vertex_handles
from diorama.editor.tools.tool import OverlayItem, ViewportPointer
from diorama.editor.transform.world_pose import round_for_file
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.assets.polygon_mesh import distinct_corners
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.visual.polygon import Polygon2D


def polygon_of(node: Node | None) -> Polygon2D | None:
    """Returns the node if it is a polygon, or else the polygon that its collider follows."""
    source = node.auto_collider_source if isinstance(node, Body) else node
    return source if isinstance(source, Polygon2D) else None


def polygon_overlay(edited_scene: EditedScene, node: Node, view: View, mouse: Array) -> Iterator[OverlayItem]:
    polygon = polygon_of(node)
    if not polygon or edited_scene.is_locked(polygon) or abs(np.linalg.det(polygon.world_matrix)) < 1e-12:
        return
    if len(corners := distinct_corners(polygon.points)) < 2:
        return
    if not polygon.mesh:  # nothing else shows where its edges cross
        outline = transform_points(polygon.world_matrix, np.pad(corners, ((0, 0), (0, 1))))
        yield OverlayItem(DOT_COLOR, wireframes.loop(view.project(outline)), width=1)
    yield from vertex_handles(edited_scene, _EditablePolygon(edited_scene, polygon, corners), view, "", mouse)


class _EditablePolygon:
    """A polygon node, in the form that the handles of a polygon collider edit."""

    dimension = 2

    def __init__(self, edited_scene: EditedScene, polygon: Polygon2D, corners: Array) -> None:
        self._edited_scene = edited_scene
        self._polygon = polygon
        self.values = {"shape": "polygon", "vertices": tuple(corners.ravel().tolist())}
        self.matrix = polygon.world_matrix

    def rounded(self, point: Array, pointer: ViewportPointer) -> Array:
        """Rounds in world space, so that the corners of neighbours meet whatever their positions and scales."""
        in_world = transform_points(self.matrix, np.array([*point, 0.0]))
        in_world = snap_grid(self._edited_scene).snap(in_world) if pointer.snaps else in_world.round()
        return transform_points(np.linalg.inv(self.matrix), in_world)[:2].round(2)

    def set(self, transaction: Transaction, key: str, value: Array | float) -> None:
        points = round_for_file(np.reshape(value, (-1, 2)), 2)
        if not np.array_equal(points, self._polygon.points):
            write_value(transaction, self._polygon, ("props", "points"), points)
