"""The brushes that add cubes to a voxel grid, and remove them."""

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, brush_outline
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.scatter.voxels import MAX_VOXELS, TILE_NAMES, VoxelGrid3D
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_text import Json

_FACE_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_MAX_DISTANCE = 1000


def _face_under(node: VoxelGrid3D, rows: Array, pointer: ViewportPointer) -> tuple[Array, Array] | None:
    """Returns the cell under the pointer and the normal of the face hit.

    If the ray misses every cube, it is the top face of a cell just below the grid's floor.
    """
    to_local = np.linalg.pinv(node.world_matrix)
    ray = pointer.ray
    origin = transform_points(to_local, ray.origin)
    direction = to_local[:3, :3] @ ray.direction
    direction = np.where(np.abs(direction) < 1e-9, 1e-9, direction)
    entries, exits = ((rows[:, :3] + side * np.sign(direction) - origin) / direction for side in (-0.5, 0.5))
    distances = entries.max(axis=1)
    distances[(distances < 0) | (distances > exits.min(axis=1))] = np.inf
    if np.isfinite(distances).any():
        nearest = distances.argmin()
        is_entry_axis = np.arange(3) == entries[nearest].argmax()
        return rows[nearest, :3], np.where(is_entry_axis, -np.sign(direction).astype(int), 0)
    distance = (-0.5 - origin[1]) / direction[1]
    if not 0 < distance < _MAX_DISTANCE:
        return None
    return np.round((origin + direction * distance) * (1, 0, 1) - (0, 1, 0)).astype(int), np.array([0, 1, 0])


class _VoxelBrush(Brush[VoxelGrid3D]):
    node_type = VoxelGrid3D

    def start_stroke(self, edited_scene: EditedScene, node: VoxelGrid3D, pointer: ViewportPointer) -> ToolDrag:
        tile = TILE_NAMES.index(self.block) + 1 if isinstance(self, AddVoxelBrush) and not pointer.shift_held else 0
        return _VoxelStroke(edited_scene, node, tile)

    def cursor_overlay(
        self, edited_scene: EditedScene, node: VoxelGrid3D, pointer: ViewportPointer
    ) -> list[OverlayItem]:
        if not (face := _face_under(node, node.rows, pointer)):
            return []
        cell, normal = face
        corners = cell + normal / 2 + np.insert(_FACE_CORNERS, np.abs(normal).argmax(), 0, axis=1)
        erases = pointer.shift_held or not isinstance(self, AddVoxelBrush)
        return [brush_outline(pointer.view, transform_points(node.world_matrix, corners), erases)]


class AddVoxelBrush(_VoxelBrush):
    id = "voxels_build"
    name = "Build"
    icon = "cube-outline"
    shortcut = "Shift+1"
    hint = "Click or drag to put cubes on faces. Shift digs."
    order = 540

    block = Choice(TILE_NAMES[0], TILE_NAMES, "What the cubes are made of.")


class RemoveVoxelBrush(_VoxelBrush):
    id = "voxels_dig"
    name = "Dig"
    icon = "pickaxe"
    shortcut = "Shift+2"
    hint = "Click or drag to take cubes away."
    order = 541


class _VoxelStroke(Stroke):
    """Adds cubes (tile 0 removes them). It aims at the cubes as they were at the press, so one layer changes."""

    def __init__(self, edited_scene: EditedScene, node: VoxelGrid3D, tile: int) -> None:
        super().__init__(edited_scene, node, "Build Cubes" if tile else "Dig Cubes")
        self._before = node.rows
        self._tile = tile

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        rows = self.node.rows
        if face := _face_under(self.node, self._before, pointer):
            hit_cell, normal = face
            cell = hit_cell + normal if self._tile else hit_cell
            is_at_cell = (rows[:, :3] == cell).all(axis=1)
            if not self._tile and is_at_cell.any():
                self.show_draft(rows[~is_at_cell])
            elif self._tile and not is_at_cell.any() and len(rows) < MAX_VOXELS:
                self.show_draft(np.vstack([rows, [*cell, self._tile]]))
        return f"{len(self.node.rows):,} cubes"

    def final_props(self) -> dict[str, Json]:
        return {"voxels": self.draft.tolist()}
