"""Rays and shape queries against one tile map.

Each sector that a query reaches gets a small space of its own. The simulation never sees those, so no query, such as
one by the editor during Play, can change how a game runs.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from diorama.runtime.geometry.tiles.pieces import Box, grown
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.physics.chipmunk import tiles
from diorama.runtime.physics.chipmunk.tile_sectors import (
    MapPose,
    Sector,
    changed_sectors,
    sector_box,
    sector_ranges,
    sector_size,
    sectors_from_middle,
)

_NO_FILTER = pymunk.ShapeFilter()
_MAX_SPACES = 256
_MAX_SHAPES = 20_000
_FEW_SECTORS, _MANY_SECTORS = 16, 100
_TOLERANCE = 1e-2


class TileTouch(NamedTuple):
    """A point on the map, the map's normal there, and the distance to it. A negative distance is a penetration."""

    point: Vec2d
    normal: Vec2d
    distance: float
    one_way: bool = False


class _SectorSpace:
    def __init__(self, grid: TileGrid, sector: Sector, pose: MapPose) -> None:
        self.body = pymunk.Body(body_type=pymunk.Body.STATIC)
        self.body.position, self.body.angle = pose[:2], pose.angle
        self._pose = pose
        pieces = grid.surface.pieces_within(sector_box(grid, sector))
        # A piece that reaches into several sectors has the same key in each.
        self.keys: dict[pymunk.Shape, bytes] = {
            tiles.make_tile_shape(self.body, corners, is_one_way): corners.tobytes() for corners, is_one_way in pieces
        }
        self.space = pymunk.Space()
        self.space.add(self.body, *self.keys)

    def move_to(self, pose: MapPose) -> None:
        if pose != self._pose:
            self._pose = pose
            self.body.position, self.body.angle = pose[:2], pose.angle
            self.space.reindex_shapes_for_body(self.body)


class TileQueries:
    def __init__(self, grid: TileGrid) -> None:
        self.grid = grid
        self._spaces: dict[Sector, _SectorSpace] = {}  # the oldest first
        self._empty: set[Sector] = set()
        self._shape_count = 0

    def set_grid(self, grid: TileGrid) -> None:
        """The grid must have the same cell size as the last."""
        for sector in changed_sectors(self.grid, grid):
            self._forget(sector)
        self.grid = grid

    def world_box(self, pose: MapPose) -> Box:
        if not pose.angle:
            return pose.to_world(self.grid.box)
        cos, sin = math.cos(pose.angle), math.sin(pose.angle)
        points = self.grid.extreme_points @ ((cos, sin), (-sin, cos)) + pose[:2]
        return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]

    def touches(self, pose: MapPose, shape: pymunk.Shape, padding: float, finds_way_out: bool) -> list[TileTouch]:
        """Returns where the map's pieces overlap a shape that has been padded, and how far they are without that.

        With `finds_way_out`, a shape that has sunk in gets normals that lead out of the map, and not into the next
        piece. A shape that spans much of the map gets only some of its overlaps.
        """
        columns, rows = sector_ranges(self.grid, pose.to_local(shape.cache_bb()))
        stops_early = len(columns) * len(rows) > (_MANY_SECTORS if finds_way_out else _FEW_SECTORS)
        sectors = sectors_from_middle(columns, rows) if stops_early else itertools.product(columns, rows)
        found: dict[bytes, TileTouch] = {}
        sunken: list[list[Vec2d]] = []
        for sector in filter(None, (self._space_of(it, pose) for it in sectors)):
            for hit in sector.space.shape_query(shape):
                contact, key = hit.contact_point_set, sector.keys[hit.shape]
                if contact.points and key not in found:
                    # A point's own `distance` has the wrong sign for some orders of shapes.
                    depths = sorted(
                        ((it.point_b - it.point_a).dot(contact.normal), it.point_b) for it in contact.points
                    )
                    found[key] = TileTouch(
                        depths[0][1], -contact.normal, padding + depths[0][0], tiles.is_one_way(hit.shape)
                    )
                    sunken.append([point for _, point in depths])
            if stops_early and any(it.distance < 0 for it in found.values()):
                break
        touches = list(found.values())
        if finds_way_out and any(it.distance < -tiles.SUNK_PIXELS for it in touches):
            return self._leading_out(pose, shape, padding, touches, sunken)
        return touches

    def cast(self, pose: MapPose, start: Vec2d, end: Vec2d, radius: float) -> TileTouch | None:
        """Returns the first hit of a ray or a circle, and how far it went. If it starts inside, the normal is zero."""
        for begin, finish in self._stretches(pose, start, end, radius):
            box = grown((*map(min, begin, finish), *map(max, begin, finish)), radius + _TOLERANCE)
            sectors = itertools.product(*sector_ranges(self.grid, pose.to_local(box)))
            hits: list[pymunk.SegmentQueryInfo] = []
            for sector in filter(None, (self._space_of(it, pose) for it in sectors)):
                if radius:  # Chipmunk's own query finds candidates only along the thin line
                    near = sector.space.bb_query(pymunk.BB(*box), _NO_FILTER)
                    hits += filter(None, (piece.segment_query(start, finish, radius) for piece in near))
                else:
                    hits += sector.space.segment_query(start, finish, 0, _NO_FILTER)
            for hit in sorted(hits, key=lambda hit: hit.alpha):
                if touch := self._as_touch(pose, hit, start, finish, radius):
                    return touch
        return None

    def _stretches(self, pose: MapPose, start: Vec2d, end: Vec2d, radius: float) -> Iterator[tuple[Vec2d, Vec2d]]:
        """Yields the part of a line that is near the map, a sector's length at a time."""
        box = grown(pose.to_world(self.grid.box), radius + 1)
        span, first, last = end - start, 0.0, 1.0
        for origin, change, low, high in zip(start, span, box[:2], box[2:], strict=True):
            if change:
                enter, leave = sorted(((low - origin) / change, (high - origin) / change))
                first, last = max(first, enter), min(last, leave)
            elif not low <= origin <= high:
                return
        if first <= last:
            count = max(math.ceil(span.length * (last - first) / max(*sector_size(self.grid), radius)), 1)
            yield from itertools.pairwise(
                start + span * (first + (last - first) * it / count) for it in range(count + 1)
            )

    def _as_touch(
        self, pose: MapPose, hit: pymunk.SegmentQueryInfo, start: Vec2d, end: Vec2d, radius: float
    ) -> TileTouch | None:
        point, normal = hit.point, hit.normal
        inside = TileTouch(start, Vec2d.zero(), 0.0)
        if not hit.alpha:
            nearest = hit.shape.point_query(start)
            if nearest.distance < radius - _TOLERANCE:
                return inside
            point, normal = nearest.point, nearest.gradient
        surface, is_one_way = self.grid.surface, tiles.is_one_way(hit.shape)
        local = (point - pose[:2]).rotated(-pose.angle)
        if not radius and not surface.is_outer_contact([local], normal.rotated(-pose.angle), is_one_way):
            edges = surface.edges_through(local, is_one_way)
            if not edges and not hit.alpha:  # it starts on a seam
                return inside
            normals = (Vec2d(it.along_y, -it.along_x).rotated(pose.angle) for it in edges)
            normal = min(normals, key=(end - start).dot, default=normal)
        if not hit.alpha and normal.dot(end - start) >= 0:  # it starts on the surface, and heads away
            return None
        return TileTouch(point, normal, hit.alpha * start.get_distance(end), is_one_way)

    def _leading_out(
        self, pose: MapPose, shape: pymunk.Shape, padding: float, touches: list[TileTouch], points: list[list[Vec2d]]
    ) -> list[TileTouch]:
        surface, frame = self.grid.surface, pymunk.Body(body_type=pymunk.Body.STATIC)
        frame.position, frame.angle = pose[:2], pose.angle
        corrected = []
        for touch, on_piece in zip(touches, points, strict=True):
            is_sunk = touch.distance < -tiles.SUNK_PIXELS and not touch.one_way
            local = [frame.world_to_local(it) for it in on_piece]
            if is_sunk and not surface.is_outer_contact(local, touch.normal.rotated(-pose.angle), False):
                if not (way := tiles.way_out(surface, frame, shape, touch.point)):
                    continue
                normal, point, depth = way
                if tiles.is_buried(surface, frame, shape):  # then any other piece would only block its way out
                    return [TileTouch(point, normal, padding - depth)]
                touch = TileTouch(point + normal * depth, normal, min(padding - depth, touch.distance))
            corrected.append(touch)
        return corrected

    def _space_of(self, sector: Sector, pose: MapPose) -> _SectorSpace | None:
        if found := self._spaces.get(sector):
            found.move_to(pose)
            return found
        if sector in self._empty or not len(self.grid.surface.pieces_within(sector_box(self.grid, sector))):
            self._empty.add(sector)
            return None
        while len(self._spaces) >= _MAX_SPACES or self._shape_count > _MAX_SHAPES:
            self._forget(next(iter(self._spaces)))
        made = self._spaces[sector] = _SectorSpace(self.grid, sector, pose)
        self._shape_count += len(made.keys)
        return made

    def _forget(self, sector: Sector) -> None:
        self._empty.discard(sector)
        if old := self._spaces.pop(sector, None):
            self._shape_count -= len(old.keys)
