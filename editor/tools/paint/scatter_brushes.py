"""The brushes that scatter the instances of an InstancedMesh3D over surfaces."""

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.scatter_stroke import RoundBrush, ScatterStroke
from diorama.editor.tools.tool import ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.scatter.instanced_mesh import MAX_INSTANCES, InstancedMesh3D
from diorama.runtime.scene.json_text import Json


class _InstanceBrush(RoundBrush[InstancedMesh3D]):
    node_type = InstancedMesh3D

    def start_stroke(self, edited_scene: EditedScene, node: InstancedMesh3D, pointer: ViewportPointer) -> ToolDrag:
        return _InstanceStroke(edited_scene, node, self, node.rows, f"{self.name} Instances")


class ScatterBrush(_InstanceBrush):
    id = "instances_scatter"
    name = "Scatter"
    icon = "spray"
    shortcut = "Shift+1"
    hint = "Drag to scatter copies over surfaces. Shift erases."
    order = 520


class EraseInstancesBrush(_InstanceBrush):
    id = "instances_erase"
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+2"
    hint = "Drag to erase copies."
    order = 521
    is_eraser = True


class _InstanceStroke(ScatterStroke):
    def add(self, transaction: Transaction, point: Array, yaw: float, scale: float) -> None:
        if len(self.rows) < MAX_INSTANCES:
            local = transform_points(np.linalg.pinv(self.node.world_matrix), point)
            self.rows = np.vstack([self.rows, [*local, yaw, scale]])

    def final_props(self) -> dict[str, Json]:
        return {"transforms": (self.rows.round(3) + 0.0).tolist()}
