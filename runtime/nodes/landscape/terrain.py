"""The Terrain3D node: generated heights with sculpting added, drawn in chunks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from diorama.runtime.assets.model import Model, default_vertex_attributes
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.heightfield import Heightfield, HeightMap
from diorama.runtime.geometry.rotations import Array, Vec, normalized, transform_points
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS, Ground, Node3D
from diorama.runtime.nodes.landscape import terrain_generator
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, GeometryInstance3D, Visual, material_colors
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.grids import PackedGrid
from diorama.runtime.scene.fields.numbers import Integer, Number, SizeXZ
from diorama.runtime.scene.fields.text import Choice

MAX_TERRAIN_RESOLUTION = 513
METRES_PER_SCULPT_UNIT = 0.01

_CHUNK_SIZE = 64  # cells per side; a brush stroke rebuilds only the chunks that it touches
_OFF_THE_GROUND_METRES = 1.0


class Terrain3D(SharedMaterialNode, GeometryInstance3D, Ground):
    """Hills or an island from a seed, which you can sculpt. Under a static body, a heightfield collider follows it."""

    icon = "mdi6.terrain"
    category = "World"
    has_guessed_props = True
    initial_editor_props: ClassVar = {"resolution": 129}

    size = SizeXZ(
        (100.0, 100.0),
        "Its width and depth.",
        unit="m",
        minimum=1,
        maximum=100_000,
        step=0.25,
        affects=Affects.GEOMETRY,
    )
    max_height = Number(
        10.0,
        "Its highest point before any sculpting.",
        unit="m",
        minimum=0,
        maximum=10_000,
        step=0.05,
        affects=Affects.GEOMETRY,
    )
    theme = Choice(
        "hills",
        list(terrain_generator.TERRAIN_THEMES),
        "Its form and colours. An island's shore is at 0.",
        closed=False,
        affects=Affects.GEOMETRY,
    )
    seed = Integer(1, "The same seed always gives the same land.", step=0.1, affects=Affects.GEOMETRY)
    roughness = Number(
        0.45, "0 is rolling, and 1 is jagged.", minimum=0, maximum=1, step=0.003, affects=Affects.GEOMETRY
    )
    resolution = Integer(
        129,
        "Points along each side.",
        minimum=2,
        maximum=MAX_TERRAIN_RESOLUTION,
        strict=True,
        step=0.5,
        incanto=Incanto.NO,
        affects=Affects.GEOMETRY,
    )
    sculpt = PackedGrid("What the brushes have added to each point, in centimetres.", MAX_TERRAIN_RESOLUTION)

    _draft: Array | None = None
    _chunks: Mapping[tuple[int, int], tuple[Array, Visual]] = {}  # each with the heights that it was made from
    _cached_shape: tuple[Vec, Heightfield] | None = None

    @property
    def generated_heights(self) -> Array:
        return (
            terrain_generator.generate_heights(self.theme, int(self.seed), self.roughness, int(self.resolution))
            * self.max_height
        )

    @cached_property
    def height_map(self) -> HeightMap:
        cells = self.sculpt.cells
        added = terrain_generator.resampled(cells, int(self.resolution)) * METRES_PER_SCULPT_UNIT if cells.size else 0
        return HeightMap(self.generated_heights + added, self.size)

    @property
    def shown_height_map(self) -> HeightMap:
        return self.height_map if self._draft is None else HeightMap(self._draft, self.size)

    @property
    def generated_element_count(self) -> int:
        return max(int(self.resolution) ** 2, self.sculpt.cells.size)

    def show_draft(self, heights: Array | None) -> None:
        """Draws these heights during a brush stroke. The collider changes only when the prop is set."""
        self._draft = heights
        self.invalidate_visuals()

    def terrain_heights_at(self, points: Array) -> Array:
        matrix = self.world_matrix
        local = transform_points(np.linalg.pinv(matrix), points)
        local[:, 1] = np.where(self.height_map.covers(local), self.height_map.heights_under(local), np.nan)
        return transform_points(matrix, local)[:, 1]

    def sync_prop(self, name: str) -> None:
        super().sync_prop(name)
        if name not in TRANSFORM_PROPS:
            vars(self).pop("height_map", None)
            self._cached_shape = None
            if name != "sculpt":
                self._chunks = {}

    def build_collision_shape(self, scale: Vec, convex: bool) -> Shape | None:
        if self._cached_shape is None or self._cached_shape[0] != scale:
            heights = (self.height_map.heights * scale[1])[:: int(np.sign(scale[2])), :: int(np.sign(scale[0]))]
            ground = HeightMap(heights, tuple(np.abs(scale[::2]) * self.size))
            is_mirrored = scale[0] * scale[2] < 0
            self._cached_shape = (scale, Heightfield(ground, is_mirrored))
        return None if convex else self._cached_shape[1]

    def visuals(self) -> Sequence[Visual]:
        ground = self.shown_height_map
        padded = np.pad(ground.heights, 1, "reflect", reflect_type="odd")
        starts = range(0, len(ground.heights) - 1, _CHUNK_SIZE)
        chunks = {}
        for row in starts:
            for column in starts:
                heights = padded[row : row + _CHUNK_SIZE + 3, column : column + _CHUNK_SIZE + 3]
                cached = self._chunks.get((row, column))
                if cached and np.array_equal(cached[0], heights):
                    chunks[row, column] = cached
                else:
                    chunks[row, column] = (heights.copy(), self._build_chunk(ground, heights, row, column))
        self._chunks = chunks
        visuals = [visual for _, visual in chunks.values()]
        if not (shared := self.shared_material):
            return visuals
        colors, shading = material_colors(shared.values), self.shading_with(shared)
        return [Visual(it.mesh, it.size, *colors, True, True, shading=shading) for it in visuals]

    def check(self) -> Iterator[Diagnostic]:
        """Warns that nodes may be off the ground, if the terrain was made in Incanto.

        A terrain that Diorama made or sculpted is recognised by a prop that Incanto lacks.
        """
        if {"resolution", "sculpt"} & self.values.keys():
            return
        ancestors = set(self.self_and_ancestors())
        unanchored = []
        pending = [self.tree.root]
        while pending:
            node = pending.pop()
            if not node.is_template and not node.is_anchored:
                pending += node.children
                if "position" in node.values and isinstance(node, Node3D) and node not in ancestors:
                    unanchored.append(node.pose_slot)
        points = self.tree.poses.matrices[unanchored, :3, 3]
        if count := int((np.abs(points[:, 1] - self.terrain_heights_at(points)) > _OFF_THE_GROUND_METRES).sum()):
            message = f"Diorama's terrain differs from Incanto's, so up to {count:,} node(s) may float or be buried."
            yield Diagnostic("warning", "terrain-differs", f"{message} None has been moved.")

    def _build_chunk(self, ground: HeightMap, padded: Array, row: int, column: int) -> Visual:
        points = ground.points(slice(row, row + _CHUNK_SIZE + 1), slice(column, column + _CHUNK_SIZE + 1))
        slopes = (
            (padded[1:-1, :-2] - padded[1:-1, 2:]) / ground.cell_size[0],
            (padded[:-2, 1:-1] - padded[2:, 1:-1]) / ground.cell_size[1],
        )
        normals = normalized(np.stack([slopes[0], np.full(slopes[0].shape, 2.0), slopes[1]], axis=-1)).reshape(-1, 3)
        vertices = points.reshape(-1, 3)
        triangles = meshes.grid_triangles(*points.shape[:2])
        paint = default_vertex_attributes(len(vertices))
        paint[:, :3] = terrain_generator.vertex_colors(
            self.theme, vertices[:, 1] / max(self.max_height, 1.0), normals[:, 1]
        )
        model = Model.from_mesh(meshes.Mesh(vertices, normals, triangles), paint)
        return Visual(model, UNIT_SIZE, (1.0, 1.0, 1.0), casts_shadow=True, receives_shadow=True)
