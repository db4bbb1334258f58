"""Paints a 2D level's drawings, to ask where they make level floors and whether any is near a point."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from diorama.editor.colliders.silhouette import OPAQUE, Drawing, paint_alpha
from diorama.editor.explore.jumps.plans import UP
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.surprises.drawn import MAX_TILT, drawn_in, ground_like, solid_for_player
from diorama.editor.explore.surprises.reached_ground import ReachedGround
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import StaticBody, body_of
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION
from diorama.runtime.nodes.visual.meshes import ColorRect2D
from diorama.runtime.nodes.visual.polygon import Polygon2D

_MAX_PIXELS = 4_000_000
_BACKDROP_HEIGHTS = 2.5  # a backdrop is at least this many of the player's heights, both wide and high


class _Part(NamedTuple):
    """All that one node draws."""

    node: Node
    drawings: list[Drawing]
    box: Array  # its lowest and highest corners in the scene
    is_ground_like: bool


class Drawn2D:
    def __init__(self, run: Run, ground: ReachedGround) -> None:
        self._run, self._ground, self._layout = run, ground, run.abilities.layout
        reached = self._layout.to_scene(ground.points)[:, :2]
        margin = 2 * run.abilities.height
        if self._layout is Layout.SIDE_VIEW:
            margin += ground.jump_length + ground.max_drop
        self._corner, extent = reached.min(axis=0) - margin, np.ptp(reached, axis=0) + 2 * margin
        self.spacing = max(0.4 * run.abilities.radius, float(np.sqrt(extent.prod() / _MAX_PIXELS)))
        self._size = np.ceil(extent / self.spacing).astype(int)
        # Whatever is drawn just above a floor is something that the player walks in front of.
        surface = ground.level.terrain.surface
        self._walked = surface.points[surface.has_room] + self._layout.to_scene(ground.sag * UP)
        self._parts: list[_Part] = []
        self._backdrops: list[_Part] = []
        for part in _parts_of(run):
            (self._backdrops if self._is_backdrop(part) else self._parts).append(part)

    def floor_samples(self) -> tuple[Array, Array]:
        """Returns points on a grid, in ground coordinates, where level ground is drawn, and the node of each."""
        # Each tile map is a layer of its own, since one is often drawn across another.
        maps = [it for it in self._parts if isinstance(it.node, TileMap2D)]
        layers = [[it for it in self._parts if not isinstance(it.node, TileMap2D)]]
        layers += [[it] for it in maps if it.is_ground_like and not solid_for_player(it.node, self._run)]
        found = [sample for layer in layers if self._layout is Layout.SIDE_VIEW for sample in self._top_edges(layer)]
        points = np.vstack([np.zeros((0, 3)), *(it for it, _ in found)])
        owners = np.fromiter((node for it, node in found for _ in it), object)
        return self._layout.to_ground(points), owners

    def is_drawn_near(self, points: Array, distance: float) -> Array:
        """Takes scene points."""
        reach = max(round(distance / self.spacing), 1)
        windows = (
            self._everything[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
            for row, column in zip(*self._pixels_at(points), strict=True)
        )
        return np.array([it.any() for it in windows], bool)

    def is_floor_drawn(self, feet: Array) -> Array:
        """Takes scene points. Seen from above, the floor is the backdrop."""
        if self._layout is Layout.TOP_DOWN:
            return np.asarray(self._paint(self._backdrops)[self._pixels_at(feet)])
        return self.is_drawn_near(feet, self._ground.sag)

    @cached_property
    def _everything(self) -> Array:
        return self._paint(self._parts)

    def _top_edges(self, layer: Sequence[_Part]) -> Iterable[tuple[Array, Node]]:
        """Yields the scene points of each node's top edges, unless it is part of something that stands on a floor."""
        if not (candidates := [it for it in layer if it.is_ground_like and not _lies_behind(it.node)]):
            return
        is_drawn = self._paint(layer)
        rows, columns = np.nonzero(is_drawn[1:] & ~is_drawn[:-1])  # the empty pixels just above drawn ones
        points = np.zeros((len(rows), 3))
        points[:, :2] = self._corner + np.column_stack([columns + 0.5, rows + 1]) * self.spacing
        is_standing = self._standing_on_floors(is_drawn)[rows + 1, columns]
        inside = points + np.array([0, self.spacing / 2, 0])
        for part in candidates:
            # A static body that does not stop the player is no scenery, wherever it stands.
            is_meant_solid = isinstance(body_of(part.node), StaticBody) and not solid_for_player(part.node, self._run)
            own = np.flatnonzero(_are_in(part.box, inside, self.spacing) & (is_meant_solid | ~is_standing))
            if isinstance(tiles := part.node, TileMap2D):
                is_floor = np.array([_is_ground_tile(tiles, it) for it in inside[own]], bool)
            else:
                is_floor = _are_on_level_edges(part, points[own], self.spacing)
            yield points[own[is_floor]], part.node

    def _standing_on_floors(self, is_drawn: Array) -> Array:
        """Returns the pixels that are joined to one that the player walks in front of, other than through a floor."""
        rows, columns = self._pixels_at(self._walked)
        apart = is_drawn.copy()
        for down in range(1, round(self._ground.sag / self.spacing) + 1):
            for across in range(-3, 4):  # the floor reaches a radius further than the places where the player has room
                apart[(rows + down).clip(max=len(apart) - 1), (columns + across).clip(0, apart.shape[1] - 1)] = False
        labels, count = ndimage.label(apart)
        is_touched = np.zeros(count + 1, bool)
        is_touched[labels[rows, columns]] = True
        is_touched[0] = False
        return np.asarray(is_touched[labels])

    def _is_backdrop(self, part: _Part) -> bool:
        """Returns whether it is large, and the player walks in front of it.

        A picture, or a map seen from above, is never one, since it may also show walls.
        """
        kinds = (ColorRect2D, Polygon2D, *([TileMap2D] if self._layout is Layout.SIDE_VIEW else []))
        least_size = _BACKDROP_HEIGHTS * self._run.abilities.height
        if np.ptp(part.box, axis=0).min() < least_size:
            return False
        if not isinstance(part.node, kinds) or (body_of(part.node) and solid_for_player(part.node, self._run)):
            return False
        walked = self._walked[_are_in(part.box, self._walked, 0)]
        if not len(walked):
            return False
        is_in_front = self._covers(part, walked)
        if isinstance(part.node, TileMap2D):  # the art for a hidden collision layer overlaps some floors too
            return bool(is_in_front.mean() > 0.5)
        return bool(is_in_front.sum() * self._ground.level.terrain.surface.cell_size >= least_size / 2)

    def _covers(self, part: _Part, points: Array) -> Array:
        rows, columns = self._pixels_at(points)
        first = np.array([columns.min(), rows.min()])
        size = np.array([columns.max(), rows.max()]) - first + 1
        return np.asarray(self._paint([part], first, size)[rows - first[1], columns - first[0]])

    def _paint(self, parts: Iterable[_Part], first: Array | int = 0, size: Array | None = None) -> Array:
        """Returns rows of pixels: all, or a window whose first column and row are given."""
        to_pixels = np.diag([1 / self.spacing, 1 / self.spacing, 1, 1])
        to_pixels[:2, 3] = -self._corner / self.spacing - first
        width, height = (self._size if size is None else size).tolist()
        return paint_alpha((it for part in parts for it in part.drawings), to_pixels, (width, height)) >= OPAQUE

    def _pixels_at(self, points: Array) -> tuple[Array, Array]:
        columns, rows = np.floor((points[:, :2] - self._corner) / self.spacing).astype(int).clip(0, self._size - 1).T
        return rows, columns


def _parts_of(run: Run) -> list[_Part]:
    drawings: dict[Node, list[Drawing]] = {}
    like_ground: dict[Node, bool] = {}
    for copies in drawn_in(run):
        for node, matrix, is_ground_like in zip(copies.owners, copies.matrices, ground_like(copies), strict=True):
            drawings.setdefault(node, []).append(Drawing(copies.mesh, matrix, _corner_radius(node)))
            like_ground[node] = bool(is_ground_like)
    parts = []
    for node, own in drawings.items():
        corners = np.vstack([transform_points(it.matrix, it.mesh.vertices)[:, :2] for it in own])
        parts.append(_Part(node, own, np.array([corners.min(axis=0), corners.max(axis=0)]), like_ground[node]))
    return parts


def _corner_radius(node: Node) -> float:
    if not isinstance(node, ColorRect2D):
        return 0.0
    return node.corner_radius * float(np.linalg.norm(node.world_matrix[:2, :2], axis=0).min())


def _are_in(box: Array, points: Array, margin: float) -> Array:
    return np.asarray(((points[:, :2] >= box[0] - margin) & (points[:, :2] <= box[1] + margin)).all(axis=1))


def _are_on_level_edges(part: _Part, points: Array, margin: float) -> Array:
    """Pixels alone would take the top of a round hill for a floor."""
    corners = np.vstack([transform_points(it.matrix, it.mesh.vertices)[it.mesh.triangles, :2] for it in part.drawings])
    edges = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2, 2)
    widths, heights = np.ptp(edges, axis=1).T
    rounding = np.array([[part.drawings[0].corner_radius, 0], [-part.drawings[0].corner_radius, 0]])
    is_on_edge = np.zeros(len(points), bool)
    for edge in edges[(widths >= margin) & (heights <= widths * np.tan(MAX_TILT))]:
        is_on_edge |= _are_in(np.sort(edge, axis=0) + rounding, points, margin)
    return is_on_edge


def _lies_behind(node: Node) -> bool:
    """A low render order, and the tint of a tile map, are how a level shows that something is in the background."""
    is_tinted = isinstance(node, TileMap2D) and node.tint != node.default_of("tint")
    return is_tinted or sum(it.values.get("renderOrder", 0) for it in node.self_and_ancestors()) < 0


def _is_ground_tile(tiles: TileMap2D, point: Array) -> bool:
    tile = tiles.tile_at(point)
    return tile is not None and tile.collision != NO_COLLISION
