"""The brushes that sculpt a terrain."""

from pathlib import Path

import numpy as np

from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import (
    Brush,
    BrushCommand,
    Stroke,
    brush_outline,
    dab_positions,
    horizontal_circle,
)
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_heightmap
from diorama.runtime.assets.model import AssetError, read_asset
from diorama.runtime.geometry.heightfield import HeightMap
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.landscape.terrain import METRES_PER_SCULPT_UNIT, Terrain3D
from diorama.runtime.nodes.landscape.terrain_generator import resampled
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_DABS_PER_RADIUS = 4
_DABS_PER_SECOND = 6  # while the button is held, on top of those that moving makes
_RISE_PER_DAB = 0.08  # as a fraction of the radius, at full strength


def raycast_terrain(terrain: Terrain3D, ray: Ray) -> Array | None:
    """Returns where a ray hits the terrain, in the terrain's local space."""
    to_local = np.linalg.pinv(terrain.world_matrix)
    local_ray = Ray(transform_points(to_local, ray.origin), normalized(to_local[:3, :3] @ ray.direction))
    return terrain.height_map.intersect_ray(local_ray)


def _encode_sculpt(terrain: Terrain3D, heights: Array) -> Json:
    added = np.round((heights - terrain.generated_heights) / METRES_PER_SCULPT_UNIT).astype(int)
    return str(EncodedGrid.from_cells(added)) if added.any() else MISSING


def _import_heightmap(transaction: Transaction, terrain: Terrain3D, file: Path) -> None:
    try:
        fractions = read_heightmap(read_asset(file))
    except AssetError as error:
        raise EditError(f"{file.name} can't be used as a heightmap. {error}") from None
    heights = resampled(fractions, int(terrain.resolution)) * terrain.max_height
    write_prop_or_default(transaction, terrain, "sculpt", _encode_sculpt(terrain, heights))


def _clear_sculpt(transaction: Transaction, terrain: Terrain3D, folder: Path) -> None:
    if not terrain.sculpt:
        raise EditError(f"'{terrain.name}' has not been sculpted.")
    write_prop_or_default(transaction, terrain, "sculpt", MISSING)


class _SculptBrush(Brush[Terrain3D]):
    node_type = Terrain3D
    commands = (
        BrushCommand(
            "Import Heightmap",
            "image-filter-hdr",
            "Black is 0, and white is Max Height.",
            _import_heightmap,
            IMAGE_SUFFIXES,
        ),
        BrushCommand("Clear Sculpting", "broom", "Restores the terrain that the seed generates.", _clear_sculpt),
    )

    radius = Number(6.0, "The radius of the brush.", unit="m", minimum=0.1, maximum=10_000, step=0.05)
    strength = Number(0.5, "How much one pass changes the ground.", minimum=0.01, maximum=1, step=0.005)

    def target_heights(self, heights: Array, start_height: float, pointer: ViewportPointer) -> Array:
        """Returns a patch of heights as it would be after a dab at full strength."""
        raise NotImplementedError

    def start_stroke(self, edited_scene: EditedScene, node: Terrain3D, pointer: ViewportPointer) -> ToolDrag:
        return _SculptStroke(edited_scene, node, self)

    def cursor_overlay(self, edited_scene: EditedScene, node: Terrain3D, pointer: ViewportPointer) -> list[OverlayItem]:
        if (centre := raycast_terrain(node, pointer.ray)) is None:
            return []
        points = horizontal_circle(centre, self.radius)
        points[:, 1] = node.shown_height_map.heights_under(points)
        return [brush_outline(pointer.view, transform_points(node.world_matrix, points))]


class _SculptStroke(Stroke):
    def __init__(self, edited_scene: EditedScene, node: Terrain3D, brush: _SculptBrush) -> None:
        super().__init__(edited_scene, node, f"{brush.name} Terrain")
        self._brush = brush
        self._heightfield = HeightMap(node.height_map.heights.copy(), node.size)
        self._last: Array | None = None
        self._start_height = 0.0

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        """Aims at the ground as it was at the press, or a rising hill would push the brush toward the camera."""
        if (point := raycast_terrain(self.node, pointer.ray)) is None:
            self._last = None
            return ""
        if self.draft is None:
            self._start_height = float(point[1])
        for centre in dab_positions(self._last, point, self._brush.radius / _DABS_PER_RADIUS):
            self._dab(centre, pointer)
            self._last = centre
        return self._show_heights(point)

    def hold(self, pointer: ViewportPointer, seconds: float) -> str:
        if self._last is None or (point := raycast_terrain(self.node, pointer.ray)) is None:
            return ""
        self._dab(point, pointer, min(seconds * _DABS_PER_SECOND, 1))
        return self._show_heights(point)

    def final_props(self) -> dict[str, Json]:
        return {"sculpt": _encode_sculpt(self.node, self.draft)}

    def _show_heights(self, point: Array) -> str:
        self.show_draft(self._heightfield.heights)
        return f"{float(self._heightfield.heights_under(point)):.2f} m"

    def _dab(self, centre: Array, pointer: ViewportPointer, amount: float = 1.0) -> None:
        ground = self._heightfield
        radius = max(self._brush.radius, float(ground.cell_size.max()))
        centre_cell = (centre[::2] + np.divide(ground.size, 2)) / ground.cell_size
        radius_cells = radius / ground.cell_size + 1
        low, high = centre_cell - radius_cells, centre_cell + radius_cells
        columns = slice(max(int(low[0]), 0), int(high[0]) + 1)
        rows = slice(max(int(low[1]), 0), int(high[1]) + 1)
        distances = np.linalg.norm((ground.points(rows, columns) - centre)[..., ::2], axis=-1)
        falloff = np.clip(1 - distances / radius, 0, 1)
        patch = ground.heights[rows, columns]
        change = self._brush.target_heights(patch, self._start_height, pointer) - patch
        patch += change * amount * self._brush.strength * falloff**2 * (3 - 2 * falloff)  # a smoothstep


class RaiseBrush(_SculptBrush):
    id = "terrain_raise"
    name = "Raise"
    icon = "arrow-expand-up"
    shortcut = "Shift+1"
    hint = "Hold or drag to raise the ground. Shift lowers it."
    order = 500
    _direction = 1

    def target_heights(self, heights: Array, start_height: float, pointer: ViewportPointer) -> Array:
        return heights + _RISE_PER_DAB * self.radius * (-self._direction if pointer.shift_held else self._direction)


class LowerBrush(RaiseBrush):
    id = "terrain_lower"
    name = "Lower"
    icon = "arrow-expand-down"
    shortcut = "Shift+2"
    hint = "Hold or drag to lower the ground. Shift raises it."
    order = 501
    _direction = -1


class SmoothBrush(_SculptBrush):
    id = "terrain_smooth"
    name = "Smooth"
    icon = "blur"
    shortcut = "Shift+3"
    hint = "Hold or drag to even out bumps."
    order = 502

    def target_heights(self, heights: Array, start_height: float, pointer: ViewportPointer) -> Array:
        for _ in range(4):
            padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
            heights = ((padded[:-2] + padded[1:-1] + padded[2:]) / 3).T
        return heights


class FlattenBrush(_SculptBrush):
    id = "terrain_flatten"
    name = "Flatten"
    icon = "arrow-collapse-vertical"
    shortcut = "Shift+4"
    hint = "Hold or drag to bring the ground to the height where you pressed."
    order = 503

    def target_heights(self, heights: Array, start_height: float, pointer: ViewportPointer) -> Array:
        return np.full_like(heights, start_height)
