"""The VoxelGrid3D node, which builds one mesh and collision shape from a list of cubes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from diorama.runtime.assets.model import Model, default_vertex_attributes
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.mesh_colliders import too_many_triangles
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.physics.bodies import GeneratedShapeBody
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import NumberRows
from diorama.runtime.scene.fields.numbers import Integer

MAX_VOXELS = 250_000
TILE_NAMES = ("grass", "dirt", "stone", "sand", "bedrock", "wood", "leaves", "brick")

_MAX_COORDINATE = 2**19
# By tile, from 1: the colour of its top, and of its other faces.
_TILE_COLORS = (
    ("#6cae48", "#86643f"),
    ("#86643f",) * 2,
    ("#8d9096",) * 2,
    ("#e0d095",) * 2,
    ("#44464d",) * 2,
    ("#b08850", "#75552f"),
    ("#468a3c",) * 2,
    ("#ae5a44",) * 2,
)


class VoxelGrid3D(GeneratedShapeBody, Node3D):
    """Unit cubes at whole-number positions. Only the faces that show are drawn, and only those collide."""

    icon = "mdi6.view-module"
    category = "World"
    has_guessed_props = True
    signals = (*GeneratedShapeBody.signals, "blocksChanged")
    initial_editor_props: ClassVar = {"voxels": [[x, 0, z, 1] for x in range(-1, 2) for z in range(-1, 2)]}

    voxels = NumberRows(
        f"For each: x, y, z and a tile. From 1 they are {', '.join(TILE_NAMES)}.",
        (0, 0, 0, 1),
        MAX_VOXELS,
        affects=Affects.GEOMETRY,
    )
    solid = Flag(True, "Whether it collides.", incanto=Incanto.NO, affects=Affects.SHAPE)

    _draft: Array | None = None

    @property
    def rows(self) -> Array:
        return np.reshape(self.voxels, (-1, 4)).round().astype(int) if self._draft is None else self._draft

    @property
    def has_real_size(self) -> bool:
        return self._surface is not None

    @property
    def generated_element_count(self) -> int:
        return len(self.voxels)

    def show_draft(self, rows: Array | None) -> None:
        self._draft = rows
        self.sync_prop("voxels")
        self.invalidate_visuals()

    @handler(
        "setBlock", *(Integer(0, name) for name in ("x", "y", "z", "tile, or 0 for none")), incanto=Incanto.UNKNOWN
    )
    def set_block(self, x: int, y: int, z: int, tile: int) -> None:
        """Puts a block at a cell. Tile 0 removes the block."""
        others = tuple(row for row in self.voxels if row[:3] != (x, y, z))
        self.voxels = (*others, (x, y, z, tile)) if tile else others
        self.emit("blocksChanged")

    def sync_prop(self, name: str) -> None:
        super().sync_prop(name)
        if name == "voxels":
            vars(self).pop("_surface", None)

    def visual(self) -> Visual | None:
        if not self._surface:
            return None
        return Visual(self._surface, UNIT_SIZE, (1, 1, 1), casts_shadow=True, receives_shadow=True)

    def shape(self) -> PlacedShape | None:
        shape = self._surface.collision_shape(self.scale, False) if self.solid and self._surface else None
        return PlacedShape.at(shape, ORIGIN) if shape else None

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if self.solid and self._surface and (refusal := too_many_triangles(len(self._surface.triangles))):
            yield Diagnostic("warning", "too-dense", f"Physics skips it. {refusal}")

    @cached_property
    def _surface(self) -> Model | None:
        rows = self.rows[(self.rows[:, 3] > 0) & (np.abs(self.rows[:, :3]) < _MAX_COORDINATE).all(axis=1)][::-1]
        keys, firsts = np.unique(_cell_keys(rows[:, :3]), return_index=True)
        if not len(keys):
            return None
        cells = rows[firsts, :3]
        tiles = (rows[firsts, 3] - 1) % len(_TILE_COLORS)
        cube = meshes.box()
        sides = cube.normals[::4].round().astype(int)
        cell, side = np.nonzero(~np.isin(_cell_keys(cells[:, None] + sides), keys))
        vertices = (cells[cell, None] + cube.vertices.reshape(6, 4, 3)[side]).reshape(-1, 3)
        triangles = meshes.quads(vertices.reshape(-1, 4, 3)).triangles
        paint = default_vertex_attributes(len(vertices))
        palette = np.array([list(map(linear_rgb, pair)) for pair in _TILE_COLORS])
        shades = 0.92 + 0.16 * (np.sin(cells[cell] @ (12.99, 78.23, 37.72)) * 437.5 % 1)[:, None]
        paint[:, :3] = (palette[tiles[cell], (sides[side, 1] <= 0).astype(int)] * shades).repeat(4, axis=0)
        return Model.from_mesh(meshes.Mesh(vertices, sides[side].repeat(4, axis=0) * 1.0, triangles), paint)


def _cell_keys(cells: Array) -> Array:
    return np.asarray((cells.astype(np.int64) + 2 * _MAX_COORDINATE) @ np.array([1 << 42, 1 << 21, 1]))
