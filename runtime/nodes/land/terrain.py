"""The Terrain3D node: generated heights with sculpting added, drawn in chunks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from runtime.assets.model import Model, plain_paint
from runtime.geometry import meshes
from runtime.geometry.heightfield import Ground, Heightfield
from runtime.geometry.rotations import Array, Vec, normalized, transform_points
from runtime.geometry.shapes import Shape
from runtime.nodes.land import landscapes
from runtime.nodes.spatial import TRANSFORM_PROPS, Node3D
from runtime.nodes.visuals import UNSTRETCHED, Figure, Visual
from runtime.scene.fields import Choice, Footprint, Integer, Number
from runtime.scene.grids import PackedGrid
from runtime.scene.notes import Fault, Incanto

LONGEST_SIDE = 513
SCULPT_METRES = 0.01

_CHUNK = 64  # cells per side; a brush stroke rebuilds only the chunks that it touches
_OFF_THE_GROUND_METRES = 1.0


class Terrain3D(Figure):
    """Hills or an island from a seed, which you can sculpt. Under a static body, a heightfield collider follows it."""

    icon = "mdi6.terrain"
    category = "World"
    is_ground = True
    is_guessed = True
    starter_props: ClassVar = {"resolution": 129}

    size = Footprint((100.0, 100.0), "Its width and depth.", unit="m", minimum=1, maximum=100_000, step=0.25)
    max_height = Number(10.0, "Its highest point before any sculpting.", unit="m", minimum=0, maximum=10_000, step=0.05)
    theme = Choice("hills", list(landscapes.THEMES), "Its form and colours. An island's shore is at 0.", closed=False)
    seed = Integer(1, "The same seed always gives the same land.", step=0.1)
    roughness = Number(0.45, "0 is rolling, and 1 is jagged.", minimum=0, maximum=1, step=0.003)
    resolution = Integer(129, "Points along each side.", minimum=2, maximum=LONGEST_SIDE, step=0.5, incanto=Incanto.NO)
    sculpt = PackedGrid("What the brushes have added to each point, in centimetres.", LONGEST_SIDE)

    _draft: Array | None = None
    _chunks: Mapping[tuple[int, int], tuple[Array, Visual]] = {}  # each with the heights that it was made from
    _solid: tuple[Vec, Heightfield] | None = None

    @property
    def bare_heights(self) -> Array:
        return landscapes.generated(self.theme, int(self.seed), self.roughness, int(self.resolution)) * self.max_height

    @cached_property
    def ground(self) -> Ground:
        cells = self.sculpt.cells
        added = landscapes.resampled(cells, int(self.resolution)) * SCULPT_METRES if cells.size else 0
        return Ground(self.bare_heights + added, self.size)

    @property
    def shown_ground(self) -> Ground:
        return self.ground if self._draft is None else Ground(self._draft, self.size)

    @property
    def bulk(self) -> int:
        return max(int(self.resolution) ** 2, self.sculpt.cells.size)

    def show_draft(self, heights: Array | None) -> None:
        """Draws these heights during a brush stroke. The collider changes only when the prop is set."""
        self._draft = heights
        self.redraw()

    def heights_under(self, points: Array) -> Array:
        """Returns the terrain's world height at each world point, or NaN for a point that is not over it."""
        matrix = self.world_matrix
        local = transform_points(np.linalg.pinv(matrix), points)
        local[:, 1] = np.where(self.ground.covers(local), self.ground.heights_under(local), np.nan)
        return transform_points(matrix, local)[:, 1]

    def apply(self, name: str) -> None:
        super().apply(name)
        if name not in TRANSFORM_PROPS:
            vars(self).pop("ground", None)
            self._solid = None
            if name != "sculpt":
                self._chunks = {}

    def solid(self, scale: Vec, convex: bool) -> Shape | None:
        if self._solid is None or self._solid[0] != scale:
            heights = (self.ground.heights * scale[1])[:: int(np.sign(scale[2])), :: int(np.sign(scale[0]))]
            ground = Ground(heights, tuple(np.abs(scale[::2]) * self.size))
            is_mirrored = scale[0] * scale[2] < 0
            self._solid = (scale, Heightfield(ground, is_mirrored))
        return None if convex else self._solid[1]

    def visuals(self) -> Sequence[Visual]:
        ground = self.shown_ground
        padded = np.pad(ground.heights, 1, "reflect", reflect_type="odd")
        starts = range(0, len(ground.heights) - 1, _CHUNK)
        chunks = {}
        for row in starts:
            for column in starts:
                heights = padded[row : row + _CHUNK + 3, column : column + _CHUNK + 3]
                cached = self._chunks.get((row, column))
                if cached and np.array_equal(cached[0], heights):
                    chunks[row, column] = cached
                else:
                    chunks[row, column] = (heights.copy(), self._chunk(ground, heights, row, column))
        self._chunks = chunks
        return [visual for _, visual in chunks.values()]

    def check(self) -> Iterator[Fault]:
        """Warns that nodes may be off the ground, if the terrain was made in Incanto.

        A terrain that Diorama made or sculpted is recognised by a prop that Incanto lacks.
        """
        if {"resolution", "sculpt"} & self.values.keys():
            return
        placed = [it for it in self.tree.of_type(Node3D) if "position" in it.values and it not in self.lineage()]
        unanchored = [it.slot for it in placed if not any(ancestor.is_anchored for ancestor in it.lineage())]
        points = self.tree.poses.matrices[unanchored, :3, 3]
        if count := int((np.abs(points[:, 1] - self.heights_under(points)) > _OFF_THE_GROUND_METRES).sum()):
            message = f"Diorama's terrain differs from Incanto's, so up to {count:,} node(s) may float or be buried."
            yield Fault("warning", "terrain-differs", f"{message} None has been moved.")

    def _chunk(self, ground: Ground, padded: Array, row: int, column: int) -> Visual:
        points = ground.points(slice(row, row + _CHUNK + 1), slice(column, column + _CHUNK + 1))
        slopes = (
            (padded[1:-1, :-2] - padded[1:-1, 2:]) / ground.cell[0],
            (padded[:-2, 1:-1] - padded[2:, 1:-1]) / ground.cell[1],
        )
        normals = normalized(np.stack([slopes[0], np.full(slopes[0].shape, 2.0), slopes[1]], axis=-1)).reshape(-1, 3)
        vertices = points.reshape(-1, 3)
        triangles = meshes.grid_triangles(*points.shape[:2])
        paint = plain_paint(len(vertices))
        paint[:, :3] = landscapes.colors_of(self.theme, vertices[:, 1] / max(self.max_height, 1.0), normals[:, 1])
        model = Model.of(meshes.Mesh(vertices, normals, triangles), paint)
        return Visual(model, UNSTRETCHED, (1.0, 1.0, 1.0), casts_shadow=True, receives_shadow=True)
