"""The Chipmunk backend: it creates, changes and steps bodies. Its queries are in its base class."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pymunk

from diorama.runtime.geometry.mass_properties import MassProperties
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.geometry.tiles.pieces import grown
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.physics.backend import (
    SLEEP_METRES_PER_SECOND,
    SLEEP_SECONDS,
    BodyParams,
    BodySpec,
    ContactPoint,
    JointSpec,
    MotionType,
    combine_friction,
)
from diorama.runtime.physics.chipmunk import outlines, seams, tiles
from diorama.runtime.physics.chipmunk.joints import ChipmunkJoint
from diorama.runtime.physics.chipmunk.queries import (
    POSE_JITTER,
    ChipmunkBody,
    ChipmunkQueries,
    set_body_pose,
    to_xy,
    to_xyz,
)
from diorama.runtime.physics.chipmunk.shapes import make_shapes, unit_moment
from diorama.runtime.physics.chipmunk.tile_queries import TileQueries
from diorama.runtime.physics.chipmunk.tile_sectors import MapPose
from diorama.runtime.physics.chipmunk.tile_streaming import TileStreamer
from diorama.runtime.physics.filter_bits import FilterBitTable
from diorama.runtime.scene.steps import Steps

MIN_BOUNCE_SPEED = 30.0

# A contact with no depth comes and goes, which rocks a stack. So bodies that are placed flush start just apart, and
# land on each other.
_DYNAMIC_PADDING = -1e-6
_AUTHORED_SURFACE = 1  # a collision type; only these pairs pay for a callback
_TILES = 2
_OUTLINE = 3
_GROUND = 4  # until it is known to have no seam
_BODY_TYPES = {
    MotionType.STATIC: pymunk.Body.STATIC,
    MotionType.KINEMATIC: pymunk.Body.KINEMATIC,
    MotionType.SENSOR: pymunk.Body.KINEMATIC,
    MotionType.DYNAMIC: pymunk.Body.DYNAMIC,
}


class ChipmunkBackend(ChipmunkQueries):
    moves_before_contacts = True

    def __init__(self) -> None:
        super().__init__()
        self._space.idle_speed_threshold = SLEEP_METRES_PER_SECOND * Node2D.scene_units_per_metre
        self._space.sleep_time_threshold = SLEEP_SECONDS
        self._space.on_collision(_AUTHORED_SURFACE, None, pre_solve=self._pre_solve_surfaces)
        self._space.on_collision(_TILES, None, pre_solve=self._pre_solve_tiles, separate=tiles.on_separate)
        self._space.on_collision(_OUTLINE, None, pre_solve=self._pre_solve_outline)
        self._space.on_collision(_GROUND, None, pre_solve=self._pre_solve_ground)
        self._seams = seams.SeamFilter(self._space, self._collides)
        self._filter_bits = FilterBitTable()
        self._numbers = itertools.count()
        self._joints: dict[Any, ChipmunkJoint] = {}
        self._passing_pairs: dict[frozenset[int], pymunk.PivotJoint] = {}
        self._streamers: dict[int, TileStreamer] = {}
        self._radii: tuple[Sequence[int], Array] = ((), np.zeros(0))  # the dynamic bodies, and their bounding radii
        self._impulses: list[tuple[pymunk.Body, Array, tuple[float, float]]] = []

    def close(self) -> None:
        for joint in list(self._joints):
            self.remove_joint(joint)
        for body in list(self._bodies):
            self.remove(body)

    def set_gravity(self, gravity: Array) -> None:
        self.gravity = gravity
        self._space.gravity = to_xy(gravity)

    def smooth_seams(self, bodies: Sequence[int], poses: Array, dt: float) -> None:
        """Gives the solver the tiles that the bodies can reach in this step. Their seams are filtered as it runs."""
        if not self._streamers:
            return
        if self._radii[0] is not bodies:
            self._radii = (bodies, np.array([self._bodies[body].shape.bounding_radius for body in bodies]))
        centres = poses[:, :2] + self.linear_velocities(bodies)[:, :2] * dt
        for number, streamer in self._streamers.items():
            record = self._bodies[number]
            body = record.body
            pose = MapPose(*(body.position + body.velocity * dt), body.angle + body.angular_velocity * dt)
            self._add_pieces(record, streamer.load_around(pose, centres, self._radii[1] + record.shape.thickness))
            self._remove_pieces(record, streamer.unload_idle())

    def step(self, dt: float, iterations: int) -> None:
        for body, impulse, point in self._impulses:
            body.apply_force_at_world_point(to_xy(impulse / dt), point)
        self._impulses = []
        for joint in self._joints.values():
            joint.before_step(dt)
        self._space.iterations = iterations
        self._space.step(dt)
        self._cached_states = None

    def add_in_steps(self, bodies: Sequence[BodySpec]) -> Steps[list[int]]:
        made = []
        for body in bodies:
            made.append(self._add(*body))
            yield
        return made

    def _add(self, shape: Shape, motion_type: MotionType, pose: Sequence[float], params: BodyParams) -> int:
        body = pymunk.Body(body_type=_BODY_TYPES[motion_type])
        set_body_pose(body, (pose + POSE_JITTER).tolist() if motion_type is MotionType.DYNAMIC else pose)
        record = ChipmunkBody(next(self._numbers), shape, motion_type, params, body, [])
        if isinstance(shape, TileGrid):
            self._tile_maps[record.number] = TileQueries(shape)
            if motion_type is not MotionType.SENSOR:
                self._streamers[record.number] = TileStreamer(shape, body)
        else:
            record.pieces = make_shapes(body, shape, _DYNAMIC_PADDING if motion_type is MotionType.DYNAMIC else 0.0)
        self._bodies[record.number] = record
        self._by_piece.update(dict.fromkeys(record.pieces, record))
        self.configure(record.number, params)
        self._space.add(body, *record.pieces)
        self._check_seams_again(record.pieces)
        return record.number

    def remove(self, body: int) -> None:
        record = self._bodies.pop(body)
        self._remove_pieces(record, record.pieces)
        self._space.remove(record.body)
        for piece in record.probe_pieces:
            piece.body = None
        self._tile_maps.pop(body, None)
        self._streamers.pop(body, None)

    def update_shape(self, body: int, shape: Shape) -> bool:
        record = self._bodies[body]
        old = record.shape
        if not (isinstance(old, TileGrid) and isinstance(shape, TileGrid) and old.cell_size == shape.cell_size):
            return False
        record.shape = shape
        self._tile_maps[body].set_grid(shape)
        if streamer := self._streamers.get(body):
            stale, fresh = streamer.set_grid(shape)
            self._remove_pieces(record, stale)
            self._add_pieces(record, fresh)
        return True

    def _add_pieces(self, record: ChipmunkBody, pieces: list[pymunk.Shape]) -> None:
        if pieces:
            record.pieces += pieces
            self._by_piece.update(dict.fromkeys(pieces, record))
            self._configure_shapes(record, pieces)
            self._space.add(*pieces)
            self._check_seams_again(pieces)

    def _remove_pieces(self, record: ChipmunkBody, pieces: list[pymunk.Shape]) -> None:
        if pieces:
            self._check_seams_again(pieces)
            self._space.remove(*pieces)
            for piece in pieces:
                self._seams.remove(piece)
                del self._by_piece[piece]
            record.pieces = [piece for piece in record.pieces if piece in self._by_piece]

    def configure(self, body: int, params: BodyParams) -> None:
        record = self._bodies[body]
        has_new_filter = params.collision_filter != record.params.collision_filter
        record.params = params
        is_in_space = record.body.space and record.pieces
        if is_in_space and (has_new_filter or self._collision_type(record) != record.pieces[0].collision_type):
            self._space.remove(*record.pieces)  # a contact keeps the callbacks that it began with, and their verdict
            self._space.add(*record.pieces)
        self._configure_shapes(record, record.pieces)
        if record.motion_type is MotionType.DYNAMIC:
            record.body.mass = params.mass
            record.body.moment = math.inf if params.fixed_rotation else params.mass * unit_moment(record.shape)
            if params.fixed_rotation:
                record.body.angular_velocity = 0
            record.body.velocity_func = velocity_function(params)

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        self._cached_states = None
        record = self._bodies[body]
        self._check_seams_again(record.pieces)
        set_body_pose(record.body, pose)
        self._space.reindex_shapes_for_body(record.body)
        self._check_seams_again(record.pieces)

    def mass_properties(self, body: int) -> MassProperties:
        moving = self._bodies[body].body
        moment = moving.moment if moving.moment < math.inf else 0.0
        return MassProperties(self.poses([body])[0], moving.mass, np.array([0.0, 0.0, moment]))

    def velocity(self, body: int) -> tuple[Array, Array]:
        moving = self._bodies[body].body
        return to_xyz(moving.velocity), np.array([0, 0, moving.angular_velocity])

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        record = self._bodies[body]
        self._cached_states = None
        record.body.velocity = to_xy(linear)
        record.body.angular_velocity = 0 if record.params.fixed_rotation else float(angular[2])

    def apply_impulse(self, body: int, impulse: Array, point: Array) -> None:
        """Queues the impulse as a force. A true impulse would move the body before contacts and joints could resist."""
        self._impulses.append((self._bodies[body].body, impulse, to_xy(point)))

    def set_passes_through(self, first: int, second: int, passes: bool) -> None:
        """Chipmunk's only filter for one pair is that of a joint, so this adds a joint with no force."""
        if passes:
            joint = pymunk.PivotJoint(self._bodies[first].body, self._bodies[second].body, (0, 0), (0, 0))
            joint.max_force = 0
            joint.collide_bodies = False
            self._passing_pairs[frozenset((first, second))] = joint
            self._space.add(joint)
        else:
            self._space.remove(self._passing_pairs.pop(frozenset((first, second))))

    def passes_through(self, first: int, second: int) -> bool:
        return frozenset((first, second)) in self._passing_pairs

    def without_ghosts(self, body: int, contacts: list[ContactPoint]) -> list[ContactPoint]:
        def is_ghost(contact: ContactPoint) -> bool:
            point, normal = pymunk.Vec2d(*to_xy(contact.point)), pymunk.Vec2d(*to_xy(contact.normal))
            if streamer := self._streamers.get(contact.body):
                tile_map = self._bodies[contact.body]
                self._add_pieces(tile_map, streamer.load_box(tile_map.map_pose.to_local(grown((*point, *point), 1))))
            near = self._space.point_query(point, seams.FLUSH_PIXELS, pymunk.ShapeFilter())
            pieces = (it.shape for it in near if self._by_piece[it.shape].number == contact.body)
            return any(self._seams.is_covered(it, self._bodies[body].pieces[0], point, normal) for it in pieces)

        return list(itertools.filterfalse(is_ghost, contacts))

    def is_asleep(self, body: int) -> bool:
        return self._bodies[body].body.is_sleeping

    def wake(self, body: int) -> None:
        self._bodies[body].body.activate()

    def add_joint(self, joint: JointSpec) -> object:
        second = self._space.static_body if joint.second is None else self._bodies[joint.second].body
        made = ChipmunkJoint(joint, self._bodies[joint.first].body, second)
        self._joints[made] = made
        self._space.add(*made.constraints)
        return made

    def remove_joint(self, handle: object) -> None:
        self._space.remove(*self._joints.pop(handle).constraints)

    def set_motor(self, handle: object, speed: float, force: float) -> None:
        self._joints[handle].set_motor(speed, force)

    def _collides(self, first: pymunk.Shape, second: pymunk.Shape) -> bool:
        ours, theirs = self._by_piece[first], self._by_piece[second]
        meets = ours.params.collision_filter.meets(theirs.params.collision_filter)
        return meets and not first.sensor and not self.passes_through(ours.number, theirs.number)

    def _check_seams_again(self, pieces: list[pymunk.Shape]) -> None:
        for piece in pieces:
            for stale in self._seams.forget_around(piece):
                stale.collision_type = stale.collision_type or _GROUND

    def _pre_solve_ground(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._seams.drop_if_ghost(arbiter)
        if self._seams.is_seamless(piece := arbiter.shapes[0]):
            piece.collision_type = 0

    def _pre_solve_surfaces(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._apply_surfaces(arbiter, self._seams.drop_if_ghost(arbiter))

    def _apply_surfaces(self, arbiter: pymunk.Arbiter, was_ghost: bool = False) -> None:
        is_new = was_ghost or arbiter.is_first_contact
        ours, theirs = (self._by_piece[piece] for piece in arbiter.shapes)
        if not ours.params.collision_filter.meets(theirs.params.collision_filter):
            arbiter.process_collision = False
        arbiter.friction = combine_friction(ours.params.friction, theirs.params.friction)
        closing = (ours.body.velocity - theirs.body.velocity).dot(arbiter.normal)
        arbiter.restitution = (
            max(ours.params.restitution, theirs.params.restitution) if closing > MIN_BOUNCE_SPEED else 0.0
        )
        for side, outward in ((ours, 1), (theirs, -1)):
            if side.params.one_way and is_new and arbiter.normal.y * outward > -tiles.UPWARD_COSINE:
                arbiter.process_collision = False

    def _pre_solve_outline(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        was_ghost = self._seams.drop_if_ghost(arbiter)
        if arbiter.process_collision:
            outlines.correct_ghost_contact(arbiter)
        self._apply_surfaces(arbiter, was_ghost)

    def _pre_solve_tiles(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        shape = self._by_piece[arbiter.shapes[0]].shape
        assert isinstance(shape, TileGrid)
        arbiter.process_collision = tiles.filter_contact(arbiter, shape.surface) and not self._seams.is_ghost(arbiter)
        self._apply_surfaces(arbiter)

    def _collision_type(self, record: ChipmunkBody) -> int:
        if isinstance(record.shape, TileGrid):
            return _TILES
        is_ground = record.motion_type in (MotionType.STATIC, MotionType.KINEMATIC)
        if is_ground and any(isinstance(piece, outlines.OutlinePiece) for piece in record.pieces):
            return _OUTLINE
        params = record.params
        is_authored = params.friction != DEFAULT_FRICTION or params.restitution or params.one_way
        if is_authored or self._filter_bits.bits_of(params.collision_filter).is_shared:
            return _AUTHORED_SURFACE
        return _GROUND if is_ground else 0

    def _configure_shapes(self, record: ChipmunkBody, shapes: list[pymunk.Shape]) -> None:
        collision_type = self._collision_type(record)
        categories, mask = self._filter_bits.bits_of(record.params.collision_filter)
        shape_filter = pymunk.ShapeFilter(record.group, categories, mask)
        for piece in shapes:
            piece.sensor = record.is_sensor
            piece.friction = DEFAULT_FRICTION**0.5  # Chipmunk multiplies the frictions of a pair
            piece.collision_type = collision_type
            piece.filter = shape_filter


def velocity_function(params: BodyParams) -> Callable[[pymunk.Body, pymunk.Vec2d, float, float], None]:
    if (params.gravity_scale, params.linear_damping, params.angular_damping) == (1, 0, 0):
        return pymunk.Body.update_velocity  # which pymunk runs in C
    return functools.partial(_update_velocity, params)  # unlike a closure, it lets a space be pickled


def _update_velocity(params: BodyParams, body: pymunk.Body, gravity: pymunk.Vec2d, damping: float, dt: float) -> None:
    spin = body.angular_velocity * damping * math.exp(-params.angular_damping * dt) + body.torque / body.moment * dt
    kept = damping * math.exp(-params.linear_damping * dt)
    pymunk.Body.update_velocity(body, gravity * params.gravity_scale, kept, dt)
    body.angular_velocity = spin
