"""The Draw Polygon tool, which draws a filled Polygon2D by clicks."""

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import is_group
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.tools.art.polygon_handles import polygon_of
from diorama.editor.tools.common.point_clicking import PointClickingTool
from diorama.editor.transform.world_pose import local_position, round_for_file
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array, in_3d, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.parallax import Parallax2D, layers_of
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_FIRST_LOOK = {"color": "#6f8f5a"}
_LOOK_PROPS = ("color", "texture", "textureScale", "textureOffset", "textureRotation", "pixelArt")


class PolygonTool(PointClickingTool):
    id = "polygon"
    name = "Draw Polygon"
    icon = "shape-polygon-plus"
    shortcut = "Shift+O"
    hint = "Click or drag to add corners. The first corner or Enter closes it. It copies the selected polygon's fill."
    order = 205
    ending_readout = "Click again to close the polygon"

    solid = Flag(
        True, "Puts it under a static body whose collider follows it. Turn it off to draw in a parallax layer."
    )

    @property
    def follows_parallax(self) -> bool:  # type: ignore[override]
        return not self.solid

    def finish(self, edited_scene: EditedScene, points: Array, is_closed: bool) -> None:
        if len(points) < 3:
            raise EditError("A polygon needs three corners.")
        if not polygons.is_simple(points[:, :2]):
            raise EditError("A polygon's edges can't cross. Backspace goes back.")
        parent = _parent_for_polygon(edited_scene, self.solid)
        position = local_position(parent, np.round((points.min(axis=0) + points.max(axis=0)) / 2), 2)
        local = transform_points(np.linalg.pinv(parent.world_matrix), points) - in_3d(position)
        props = {"points": round_for_file(local[:, :2], 2), **_look_of_selection(edited_scene)}
        raw: Json = {"name": "Polygon", "type": "Polygon2D", "props": props}
        if self.solid:
            raw = {
                "name": "Ground",
                "type": "StaticBody2D",
                "props": {"collider": {"shape": "auto"}},
                "children": [raw],
            }
        raw["props"] = {"position": position, **raw["props"]}
        with edited_scene.document.begin("Draw Polygon") as transaction:
            edited_scene.selection.set([insert_node(edited_scene, transaction, raw, parent)])


def _parent_for_polygon(edited_scene: EditedScene, is_solid: bool) -> Node:
    """Returns the plain group or the parallax layer that is nearest to the selection. No collider goes in a layer."""
    root = edited_scene.tree.root
    for node in (edited_scene.selection.primary or root).self_and_ancestors():
        if is_solid and layers_of(node):
            continue
        if is_group(node) or (isinstance(node, Parallax2D) and not node.belongs_to_prefab_instance):
            return node
    return root


def _look_of_selection(edited_scene: EditedScene) -> Json:
    """A prefab's polygon is not copied, since its texture is named from the prefab's own file."""
    polygon = polygon_of(edited_scene.selection.primary)
    if not polygon or polygon.belongs_to_prefab_instance:
        return _FIRST_LOOK
    return {name: as_json(polygon.values[name]) for name in _LOOK_PROPS if name in polygon.values}
