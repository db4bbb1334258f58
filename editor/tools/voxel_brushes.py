"""The brushes that add cubes to a voxel grid, and take them away."""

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
    """A cell, and the way that its face looks. Past every cube, it is the top of a cell under the grid's floor."""
    inward, ray = np.linalg.pinv(node.world_matrix), pointer.ray
    origin, way = transform_points(inward, ray.origin), inward[:3, :3] @ ray.direction
    way = np.where(np.abs(way) < 1e-9, 1e-9, way)
    entries, exits = ((rows[:, :3] + side * np.sign(way) - origin) / way for side in (-0.5, 0.5))
    distances = entries.max(axis=1)
    distances[(distances < 0) | (distances > exits.min(axis=1))] = np.inf
    if np.isfinite(distances).any():
        nearest = distances.argmin()
        return rows[nearest, :3], -np.sign(way).astype(int) * (np.arange(3) == entries[nearest].argmax())
    if not 0 < (distance := (-0.5 - origin[1]) / way[1]) < _FARTHEST:
        return None
    return np.round((origin + way * distance) * (1, 0, 1) - (0, 1, 0)).astype(int), np.array([0, 1, 0])


class _Cubes(Brush[VoxelGrid3D]):
    works_on = VoxelGrid3D

    def stroke(self, workspace: Workspace, node: VoxelGrid3D, pointer: Pointer) -> Drag:
        tile = TILE_NAMES.index(self.block) + 1 if isinstance(self, Build) and not pointer.extends else 0
        return _Building(workspace, node, tile)

    def cursor(self, workspace: Workspace, node: VoxelGrid3D, pointer: Pointer) -> list[Mark]:
        if not (face := _face_under(node, node.rows, pointer)):
            return []
        corners = face[0] + face[1] / 2 + np.insert(_SQUARE, np.abs(face[1]).argmax(), 0, axis=1)
        digs = pointer.extends or not isinstance(self, Build)
        return [outline_mark(pointer.view, transform_points(node.world_matrix, corners), digs)]


class Build(_Cubes):
    name, icon, shortcut = "Build", "cube-outline", "Shift+1"
    hint = "Click or drag to put cubes on faces. Shift digs."

    block = Choice(TILE_NAMES[0], TILE_NAMES, "What the cubes are made of.")


class Dig(_Cubes):
    name, icon, shortcut = "Dig", "pickaxe", "Shift+2"
    hint = "Click or drag to take cubes away."


class _Building(Stroke):
    """It aims at the cubes as they were at the press, so one stroke adds or takes one layer."""

    def __init__(self, workspace: Workspace, node: VoxelGrid3D, tile: int) -> None:
        super().__init__(workspace, node, "Build Cubes" if tile else "Dig Cubes")
        self._before, self._tile = node.rows, tile

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        rows = self.node.rows
        if face := _face_under(self.node, self._before, pointer):
            cell = face[0] + face[1] * bool(self._tile)
            is_there = (rows[:, :3] == cell).all(axis=1)
            if not self._tile and is_there.any():
                self.show(rows[~is_there])
            elif self._tile and not is_there.any() and len(rows) < MOST_VOXELS:
                self.show(np.vstack([rows, [*cell, self._tile]]))
        return f"{len(self.node.rows):,} cubes"

    def props(self) -> dict[str, Json]:
        return {"voxels": self.draft.tolist()}


VOXEL_BRUSHES: tuple[type[Brush[Any]], ...] = (Build, Dig)
