"""The brushes that add cubes to a voxel grid, and remove them."""

from typing import Any

import numpy as np

from editor.tools.brush import Brush, Stroke, outline_mark
from editor.tools.tool import Drag, Mark, Pointer
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.rotations import Array, transform_points
from runtime.nodes.scatter.voxels import MOST_VOXELS, TILE_NAMES, VoxelGrid3D
from runtime.scene.fields import Choice
from runtime.scene.jsontext import Json

_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_FARTHEST = 1000


def _face_under(node: VoxelGrid3D, rows: Array, pointer: Pointer) -> tuple[Array, Array] | None:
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
    if not 0 < distance < _FARTHEST:
        return None
    return np.round((origin + direction * distance) * (1, 0, 1) - (0, 1, 0)).astype(int), np.array([0, 1, 0])


class _Cubes(Brush[VoxelGrid3D]):
    works_on = VoxelGrid3D

    def stroke(self, workspace: Workspace, node: VoxelGrid3D, pointer: Pointer) -> Drag:
        tile = TILE_NAMES.index(self.block) + 1 if isinstance(self, Build) and not pointer.extends else 0
        return _Building(workspace, node, tile)

    def cursor(self, workspace: Workspace, node: VoxelGrid3D, pointer: Pointer) -> list[Mark]:
        if not (face := _face_under(node, node.rows, pointer)):
            return []
        cell, normal = face
        corners = cell + normal / 2 + np.insert(_SQUARE, np.abs(normal).argmax(), 0, axis=1)
        erases = pointer.extends or not isinstance(self, Build)
        return [outline_mark(pointer.view, transform_points(node.world_matrix, corners), erases)]


class Build(_Cubes):
    name = "Build"
    icon = "cube-outline"
    shortcut = "Shift+1"
    hint = "Click or drag to put cubes on faces. Shift digs."

    block = Choice(TILE_NAMES[0], TILE_NAMES, "What the cubes are made of.")


class Dig(_Cubes):
    name = "Dig"
    icon = "pickaxe"
    shortcut = "Shift+2"
    hint = "Click or drag to take cubes away."


class _Building(Stroke):
    """Adds cubes (tile 0 removes them). It aims at the cubes as they were at the press, so one layer changes."""

    def __init__(self, workspace: Workspace, node: VoxelGrid3D, tile: int) -> None:
        super().__init__(workspace, node, "Build Cubes" if tile else "Dig Cubes")
        self._before = node.rows
        self._tile = tile

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        rows = self.node.rows
        if face := _face_under(self.node, self._before, pointer):
            hit_cell, normal = face
            cell = hit_cell + normal if self._tile else hit_cell
            is_at_cell = (rows[:, :3] == cell).all(axis=1)
            if not self._tile and is_at_cell.any():
                self.show(rows[~is_at_cell])
            elif self._tile and not is_at_cell.any() and len(rows) < MOST_VOXELS:
                self.show(np.vstack([rows, [*cell, self._tile]]))
        return f"{len(self.node.rows):,} cubes"

    def props(self) -> dict[str, Json]:
        return {"voxels": self.draft.tolist()}


VOXEL_BRUSHES: tuple[type[Brush[Any]], ...] = (Build, Dig)
