"""The brushes that sculpt a terrain."""

from pathlib import Path
from typing import Any

import numpy as np

from editor.access import Refused
from editor.tools.brush import Brush, BrushCommand, Stroke, circle, dabs, outline_mark
from editor.tools.tool import Drag, Mark, Pointer
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.assets.companions import PICTURE_SUFFIXES
from runtime.assets.model import AssetError, read_asset
from runtime.assets.pictures import read_heights
from runtime.geometry.heightfield import Ground
from runtime.geometry.rotations import Array, normalized, transform_points
from runtime.geometry.view import Ray
from runtime.nodes.land.landscapes import resampled
from runtime.nodes.land.terrain import SCULPT_METRES, Terrain3D
from runtime.scene.addresses import MISSING
from runtime.scene.fields import Number
from runtime.scene.grids import Grid
from runtime.scene.jsontext import Json

_DABS_A_RADIUS = 4
_RISE = 0.08  # as a fraction of the radius, at full strength


def point_on(terrain: Terrain3D, ray: Ray) -> Array | None:
    """Returns where a ray hits the terrain, in the terrain's local space."""
    to_local = np.linalg.pinv(terrain.world_matrix)
    local_ray = Ray(transform_points(to_local, ray.origin), normalized(to_local[:3, :3] @ ray.direction))
    return terrain.ground.meet(local_ray)


def _packed(terrain: Terrain3D, heights: Array) -> Json:
    added = np.round((heights - terrain.bare_heights) / SCULPT_METRES).astype(int)
    return str(Grid.of(added)) if added.any() else MISSING


def _import_heightmap(transaction: Transaction, terrain: Terrain3D, file: Path) -> None:
    try:
        fractions = read_heights(read_asset(file))
    except AssetError as error:
        raise Refused(f"{file.name} can't be used as a heightmap. {error}") from None
    heights = resampled(fractions, int(terrain.resolution)) * terrain.max_height
    write(transaction, terrain, ("props", "sculpt"), _packed(terrain, heights))


def _clear(transaction: Transaction, terrain: Terrain3D, folder: Path) -> None:
    if not terrain.sculpt:
        raise Refused(f"'{terrain.name}' has not been sculpted.")
    write(transaction, terrain, ("props", "sculpt"), MISSING)


class _Sculptor(Brush[Terrain3D]):
    works_on = Terrain3D
    commands = (
        BrushCommand(
            "Import Heightmap",
            "image-filter-hdr",
            "Black is 0, and white is Max Height.",
            _import_heightmap,
            PICTURE_SUFFIXES,
        ),
        BrushCommand("Clear Sculpting", "broom", "Back to the land that the seed gives.", _clear),
    )

    radius = Number(6.0, "How far it reaches.", unit="m", minimum=0.1, maximum=10_000, step=0.05)
    strength = Number(0.5, "How much one pass does.", minimum=0.01, maximum=1, step=0.005)

    def wanted(self, heights: Array, start_height: float, pointer: Pointer) -> Array:
        """Returns a patch of heights as it would be after a dab at full strength."""
        raise NotImplementedError

    def stroke(self, workspace: Workspace, node: Terrain3D, pointer: Pointer) -> Drag:
        return _Sculpting(workspace, node, self)

    def cursor(self, workspace: Workspace, node: Terrain3D, pointer: Pointer) -> list[Mark]:
        if (centre := point_on(node, pointer.ray)) is None:
            return []
        points = circle(centre, self.radius)
        points[:, 1] = node.shown_ground.heights_under(points)
        return [outline_mark(pointer.view, transform_points(node.world_matrix, points))]


class _Sculpting(Stroke):
    def __init__(self, workspace: Workspace, node: Terrain3D, brush: _Sculptor) -> None:
        super().__init__(workspace, node, f"{brush.name} Terrain")
        self._brush = brush
        self._ground = Ground(node.ground.heights.copy(), node.size)
        self._last: Array | None = None
        self._level = 0.0

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        """Aims at the ground as it was at the press, or a rising hill would push the brush toward the camera."""
        if (point := point_on(self.node, pointer.ray)) is None:
            self._last = None
            return ""
        if self.draft is None:
            self._level = float(point[1])
        for centre in dabs(self._last, point, self._brush.radius / _DABS_A_RADIUS):
            self._dab(centre, pointer)
            self._last = centre
        self.show(self._ground.heights)
        return f"{float(self._ground.heights_under(point)):.2f} m"

    def props(self) -> dict[str, Json]:
        return {"sculpt": _packed(self.node, self.draft)}

    def _dab(self, centre: Array, pointer: Pointer) -> None:
        ground = self._ground
        radius = max(self._brush.radius, float(ground.cell.max()))
        centre_cell = (centre[::2] + np.divide(ground.size, 2)) / ground.cell
        radius_cells = radius / ground.cell + 1
        low, high = centre_cell - radius_cells, centre_cell + radius_cells
        columns = slice(max(int(low[0]), 0), int(high[0]) + 1)
        rows = slice(max(int(low[1]), 0), int(high[1]) + 1)
        distances = np.linalg.norm((ground.points(rows, columns) - centre)[..., ::2], axis=-1)
        falloff = np.clip(1 - distances / radius, 0, 1)
        patch = ground.heights[rows, columns]
        change = self._brush.wanted(patch, self._level, pointer) - patch
        patch += change * self._brush.strength * falloff**2 * (3 - 2 * falloff)  # a smoothstep


class Raise(_Sculptor):
    name = "Raise"
    icon = "arrow-expand-up"
    shortcut = "Shift+1"
    hint = "Drag to raise the ground. Shift lowers it."
    _way = 1

    def wanted(self, heights: Array, start_height: float, pointer: Pointer) -> Array:
        return heights + _RISE * self.radius * (-self._way if pointer.extends else self._way)


class Lower(Raise):
    name = "Lower"
    icon = "arrow-expand-down"
    shortcut = "Shift+2"
    hint = "Drag to lower the ground. Shift raises it."
    _way = -1


class Smooth(_Sculptor):
    name = "Smooth"
    icon = "blur"
    shortcut = "Shift+3"
    hint = "Drag to even out bumps."

    def wanted(self, heights: Array, start_height: float, pointer: Pointer) -> Array:
        for _ in range(4):
            padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
            heights = ((padded[:-2] + padded[1:-1] + padded[2:]) / 3).T
        return heights


class Flatten(_Sculptor):
    name = "Flatten"
    icon = "arrow-collapse-vertical"
    shortcut = "Shift+4"
    hint = "Drag to bring the ground to the height where you pressed."

    def wanted(self, heights: Array, start_height: float, pointer: Pointer) -> Array:
        return np.full_like(heights, start_height)


SCULPT_BRUSHES: tuple[type[Brush[Any]], ...] = (Raise, Lower, Smooth, Flatten)
