"""The queries of the Chipmunk backend: poses, casts, closest points and contacts."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pymunk
from pymunk import batch

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.physics.backend import BodyParams, ContactPoint, MotionType, PhysicsBackend
from diorama.runtime.physics.chipmunk.shapes import angle_of, make_shapes
from diorama.runtime.physics.chipmunk.tile_queries import TileQueries, TileTouch
from diorama.runtime.physics.chipmunk.tile_sectors import MapPose
from diorama.runtime.physics.chipmunk.tiles import TileShape

# Chipmunk treats an edge as touching anything exactly on its line, however far along. Round coordinates often are, so
# poses are offset slightly.
POSE_JITTER = np.array([1.37e-7, 0.71e-7, 0, 0, 0, 0, 0])
_NO_FILTER = pymunk.ShapeFilter()
_FEW_BODIES = 16
_TOLERANCE = 1e-2
_FIELDS = batch.BodyFields.BODY_ID | batch.BodyFields.ANGLE | batch.BodyFields.POSITION | batch.BodyFields.VELOCITY


@dataclass
class ChipmunkBody:
    number: int
    shape: Shape
    motion_type: MotionType
    params: BodyParams
    body: pymunk.Body
    pieces: list[pymunk.Shape]  # of a tile map, only those that the solver needs now
    probe_pieces: dict[Any, float] = field(default_factory=dict)  # copies for queries, each with its own radius

    @property
    def group(self) -> int:
        """The filter group of its pieces. Chipmunk takes 0 for none."""
        return self.number + 1

    @property
    def map_pose(self) -> MapPose:
        return MapPose(*self.body.position, self.body.angle)

    @property
    def is_sensor(self) -> bool:
        return self.motion_type is MotionType.SENSOR or not self.params.enabled


class ChipmunkQueries(PhysicsBackend):
    def __init__(self) -> None:
        self._space = pymunk.Space()
        self._bodies: dict[int, ChipmunkBody] = {}
        self._by_piece: dict[pymunk.Shape, ChipmunkBody] = {}
        self._tile_maps: dict[int, TileQueries] = {}  # queries use these, and skip the pieces that are in the space
        self._probe = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self._buffer = batch.Buffer()
        self._cached_bodies: Sequence[int] = ()
        self._ids = b""
        self._cached_rows: Array = np.zeros(0, int)
        self._cached_states: Array | None = None  # of the cached bodies; every write clears it

    def poses(self, bodies: Sequence[int]) -> Array:
        if len(bodies) > _FEW_BODIES:
            rows = self._read_all(bodies)
        else:
            rows = np.array([(it.angle, *it.position) for it in [self._bodies[body].body for body in bodies]])
        poses = np.zeros((len(bodies), 7))
        half = rows[:, 0] / 2
        poses[:, :2] = rows[:, 1:3]
        poses[:, 5] = np.sin(half)
        poses[:, 6] = np.cos(half)
        return poses

    def linear_velocities(self, bodies: Sequence[int]) -> Array:
        if len(bodies) <= _FEW_BODIES:
            return super().linear_velocities(bodies)
        velocities = np.zeros((len(bodies), 3))
        velocities[:, :2] = self._read_all(bodies)[:, 3:]
        return velocities

    def bounds(self, body: int) -> Array:
        record, tile_map = self._bodies[body], self._tile_maps.get(body)
        boxes = [tile_map.world_box(record.map_pose)] if tile_map else [piece.bb for piece in record.pieces]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return np.array([[min(lefts), min(tops), 0.0], [max(rights), max(bottoms), 0.0]])

    def query_aabb(self, low: Sequence[float], high: Sequence[float]) -> list[int]:
        found = self._space.bb_query(pymunk.BB(low[0], low[1], high[0], high[1]), _NO_FILTER)
        bodies = {self._by_piece[piece].number for piece in found if not isinstance(piece, TileShape)}
        for number, tile_map in self._tile_maps.items():
            left, top, right, bottom = self._bodies[number].map_pose.to_world(tile_map.grid.box)
            if left <= high[0] and top <= high[1] and right >= low[0] and bottom >= low[1]:
                bodies.add(number)
        return sorted(bodies)

    def cast(self, start: Array, end: Array, radius: float, accepts: Callable[[int], bool]) -> ContactPoint | None:
        first = self._cast_in_space(start, end, radius, accepts)
        for number, tile_map in self._tile_maps.items():
            record = self._bodies[number]
            if not record.is_sensor and accepts(number):
                touch = tile_map.cast(record.map_pose, pymunk.Vec2d(*to_xy(start)), pymunk.Vec2d(*to_xy(end)), radius)
                if touch and not (first and (first.distance, first.body) < (touch.distance, number)):
                    first = ContactPoint(number, to_xyz(touch.point), to_xyz(touch.normal), touch.distance)
        return first

    def _cast_in_space(
        self, start: Array, end: Array, radius: float, accepts: Callable[[int], bool]
    ) -> ContactPoint | None:
        """Chipmunk's own query finds candidates along the thin line, so a cast with a radius finds them by box."""
        low, high = np.minimum(start, end) - radius, np.maximum(start, end) + radius
        if radius:
            found = self._space.bb_query(pymunk.BB(*to_xy(low), *to_xy(high)), _NO_FILTER)
            hits = [hit for piece in found if (hit := piece.segment_query(to_xy(start), to_xy(end), radius))]
        else:
            hits = self._space.segment_query(to_xy(start), to_xy(end), 0, _NO_FILTER)
        for hit in sorted(hits, key=lambda hit: (hit.alpha, self._by_piece[hit.shape].number)):
            body = self._by_piece[hit.shape].number
            if hit.shape.sensor or body in self._tile_maps or not accepts(body):
                continue
            if hit.alpha:
                return ContactPoint(body, to_xyz(hit.point), to_xyz(hit.normal), hit.alpha * math.dist(start, end))
            nearest = hit.shape.point_query(to_xy(start))
            if nearest.distance < radius - _TOLERANCE:
                return ContactPoint(body, start, np.zeros(3), 0.0)
            if to_xyz(nearest.gradient) @ (end - start) < 0:  # it starts on the surface, and heads in
                return ContactPoint(body, to_xyz(nearest.point), to_xyz(nearest.gradient), 0.0)
        return None

    def closest_points(
        self, body: int, pose: Array, reach: float, among: Collection[int] | None = None
    ) -> list[ContactPoint]:
        """Chipmunk reports only overlaps, so this queries the shape padded by `reach`."""
        if body in self._tile_maps:
            contacts = list(self._closest_to_tile_map(body, pose, reach, among))
            return sorted(contacts, key=lambda touch: (touch.body, touch.distance))
        record, contacts = self._bodies[body], []
        tile_maps = [it for it in self._tile_maps if among is None or it in among]
        has_other_bodies = among is None or len(among) > len(tile_maps)
        probe_pose = (pose + POSE_JITTER).tolist()
        self._probe.position = probe_pose[:2]
        if (angle := angle_of(probe_pose)) != self._probe.angle:
            self._probe.angle = angle
        for padded in self._padded_pieces(record, reach):
            for found in self._space.shape_query(padded) if has_other_bodies else ():
                contact, other = found.contact_point_set, self._by_piece[found.shape].number
                if other not in self._tile_maps and contact.points and (among is None or other in among):
                    # A point's own `distance` has the wrong sign for some orders of shapes.
                    depth, point = min(
                        ((it.point_b - it.point_a).dot(contact.normal), it.point_b) for it in contact.points
                    )
                    one_way = self._bodies[other].params.one_way
                    contacts.append(ContactPoint(other, to_xyz(point), -to_xyz(contact.normal), reach + depth, one_way))
            for number in tile_maps:
                for touch in self._touches(number, self._bodies[number].map_pose, record, padded, reach):
                    contacts.append(ContactPoint(number, to_xyz(touch.point), to_xyz(touch.normal), *touch[2:]))
        return sorted(contacts, key=lambda touch: (touch.body, touch.distance))

    def _padded_pieces(self, record: ChipmunkBody, padding: float) -> Iterator[pymunk.Shape]:
        """Yields copies of a body's pieces, on the probe. They are in its group, so that queries skip the body."""
        if not record.probe_pieces:
            for piece in make_shapes(self._probe, record.shape):
                piece.filter = pymunk.ShapeFilter(group=record.group)
                record.probe_pieces[piece] = piece.radius
        for piece, radius in record.probe_pieces.items():
            piece.unsafe_set_radius(radius + padding)
            yield piece

    def _closest_to_tile_map(
        self, body: int, pose: Array, reach: float, among: Collection[int] | None
    ) -> Iterator[ContactPoint]:
        """Queries each other body against the map, which has too many pieces to be a query. Maps never meet maps."""
        map_pose = MapPose(*to_xy(pose - POSE_JITTER), angle_of(tuple(pose)))
        if among is None:
            left, top, right, bottom = map_pose.to_world(self._tile_maps[body].grid.box)
            among = self.query_aabb((left - reach, top - reach), (right + reach, bottom + reach))
        for other in (self._bodies[it] for it in among if it not in self._tile_maps):
            if reach:
                self._probe.position, self._probe.angle = other.body.position, other.body.angle
            for shape in self._padded_pieces(other, reach) if reach else other.pieces:
                for point, normal, distance, one_way in self._touches(body, map_pose, other, shape, reach):
                    on_other = to_xyz(point + normal * distance)
                    yield ContactPoint(
                        other.number, on_other, -to_xyz(normal), distance, one_way or other.params.one_way
                    )

    def _touches(
        self, tile_map: int, pose: MapPose, other: ChipmunkBody, shape: pymunk.Shape, padding: float
    ) -> list[TileTouch]:
        can_be_pushed = other.motion_type not in (MotionType.STATIC, MotionType.SENSOR)
        finds_way_out = can_be_pushed and self._bodies[tile_map].motion_type is not MotionType.SENSOR
        return self._tile_maps[tile_map].touches(pose, shape, padding, finds_way_out)

    def contact_pairs(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        pairs = set()

        def note(arbiter: pymunk.Arbiter) -> None:
            first, second = arbiter.shapes
            pairs.add((self._by_piece[first].number, self._by_piece[second].number))

        for body in bodies:
            self._bodies[body].body.each_arbiter(note)
        return pairs

    def contact_points(self) -> Array:
        found: dict[pymunk.Vec2d, Array] = {}

        def note(arbiter: pymunk.Arbiter) -> None:
            contact = arbiter.contact_point_set
            for it in contact.points:
                found.setdefault(min(it.point_a, it.point_b), np.array([to_xyz(it.point_b), -to_xyz(contact.normal)]))

        for record in self._bodies.values():
            if record.motion_type.is_dynamic:
                record.body.each_arbiter(note)
        return np.array(list(found.values())).reshape(-1, 2, 3)

    def _read_all(self, bodies: Sequence[int]) -> Array:
        """Returns each body's angle, position and velocity from one batch call, which is twenty times faster."""
        if self._cached_states is None or bodies is not self._cached_bodies:
            self._buffer.clear()
            batch.get_space_bodies(self._space, _FIELDS, self._buffer)
            listed = bytes(self._buffer.int_buf())
            if bodies is not self._cached_bodies or listed != self._ids:  # bodies change their order when they sleep
                ids = np.frombuffer(listed, np.uintp)
                wanted = np.array([self._bodies[body].body.id for body in bodies], np.uintp)
                order = ids.argsort()
                self._cached_bodies = bodies
                self._ids = listed
                self._cached_rows = order[ids[order].searchsorted(wanted)]
            self._cached_states = np.frombuffer(self._buffer.float_buf()).reshape(-1, 5).take(self._cached_rows, axis=0)
        return self._cached_states


def set_body_pose(body: pymunk.Body, pose: Sequence[float]) -> None:
    """Sets a body's pose. The angle keeps its count of whole turns, which joints depend on."""
    body.position = (pose[0], pose[1])
    if turn := math.remainder(angle_of(pose) - body.angle, math.tau):
        body.angle += turn


def to_xy(vector: Array) -> tuple[float, float]:
    return float(vector[0]), float(vector[1])


def to_xyz(vector: pymunk.Vec2d) -> Array:
    return np.array([vector.x, vector.y, 0.0])
