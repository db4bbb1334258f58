"""The Draw Outline tool, which draws a 2D polygon or an open chain by clicks."""

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.tools.common.point_clicking import PointClickingTool
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import round_for_file, set_world_pose
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody, body_of
from diorama.runtime.scene.fields.field import Flag


class OutlineTool(PointClickingTool):
    id = "outline"
    name = "Draw Outline"
    icon = "vector-polyline-edit"
    shortcut = "O"
    hint = "Click or drag to add points. The first point closes a polygon, and Enter ends a chain. Backspace goes back."
    menu = "Physics"
    order = 305
    ending_readout = "Click again to end the chain"

    on_selected_body = Flag(False, "Replaces the selected body's collider. When off, it makes a new static body.")

    def finish(self, edited_scene: EditedScene, points: Array, is_closed: bool) -> None:
        shape = "polygon" if is_closed else "chain"
        if shape == "polygon" and not polygons.is_simple(points[:, :2]):
            raise EditError("A polygon's edges can't cross. Backspace goes back, and Enter makes a chain.")
        if len(points) < 2:
            raise EditError("A chain needs a second point.")
        body = self._selected_body(edited_scene, shape) if self.on_selected_body else None
        with edited_scene.document.begin(f"Draw {shape.title()}") as transaction:
            if body is None:
                raw = {"name": shape.title(), "type": "StaticBody2D"}
                added = insert_node(edited_scene, transaction, raw, default_parent(edited_scene))
                assert isinstance(added, Body)
                body, pose = added, np.eye(4)
                pose[:3, 3] = np.round((points.min(axis=0) + points.max(axis=0)) / 2)
                set_world_pose(transaction, body, pose)
            local = transform_points(np.linalg.inv(body.rigid_matrix), points)[:, :2]
            collider = {"shape": shape, "vertices": round_for_file(local.ravel(), 2)}
            one_way = {"oneWay": True} if body.collider.get("oneWay") else {}
            write_value(transaction, body, COLLIDER_ADDRESS, collider | one_way)
            edited_scene.selection.set([body])

    def _selected_body(self, edited_scene: EditedScene, shape: str) -> Body:
        node = edited_scene.selection.primary
        body = body_of(node) if node else None
        if body is None or isinstance(body, GeneratedShapeBody) or edited_scene.is_locked(body):
            raise EditError("Select an unlocked body first, or turn off On Selected Body.")
        if not type(body).collider.allows(shape, body):
            raise EditError(f"A chain can't move, and '{body.name}' does. Click the first point to close a polygon.")
        return body
