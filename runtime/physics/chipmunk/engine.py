"""The Chipmunk backend: it creates, changes and steps bodies. Its queries are in its base class."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pymunk

from runtime.geometry.rotations import Array
from runtime.geometry.shapes import Shape
from runtime.geometry.tile_boxes import TileBoxes
from runtime.nodes.bodies import DEFAULT_FRICTION
from runtime.nodes.spatial import Node2D
from runtime.physics.chipmunk import tiles
from runtime.physics.chipmunk.joints import ChipmunkJoint
from runtime.physics.chipmunk.queries import OFF_THE_GRID, BodyRecord, ChipmunkQueries, flat, place, solid
from runtime.physics.chipmunk.shapes import pieces, unit_moment
from runtime.physics.engine import (
    SLEEP_METRES_A_SECOND,
    SLEEP_SECONDS,
    Heft,
    NewBody,
    NewJoint,
    Role,
    Traits,
    pair_friction,
)

ITERATIONS = 20

_ITERATIONS_WITH_JOINTS = 50
_AUTHORED_SURFACE = 1  # a collision type; only these pairs pay for a callback
_TILES = 2
_SLOWEST_BOUNCE = 30.0
_BODY_TYPES = {
    Role.FIXED: pymunk.Body.STATIC,
    Role.DRIVEN: pymunk.Body.KINEMATIC,
    Role.SENSOR: pymunk.Body.KINEMATIC,
    Role.FREE: pymunk.Body.DYNAMIC,
}


class ChipmunkEngine(ChipmunkQueries):
    moves_first = True

    def __init__(self) -> None:
        super().__init__()
        self._space.idle_speed_threshold = SLEEP_METRES_A_SECOND * Node2D.metre
        self._space.sleep_time_threshold = SLEEP_SECONDS
        self._space.on_collision(_AUTHORED_SURFACE, None, pre_solve=self._pair_surfaces)
        self._space.on_collision(_TILES, None, pre_solve=self._pair_with_tiles, separate=tiles.part)
        self._numbers = itertools.count()
        self._joints: dict[Any, ChipmunkJoint] = {}
        self._pushes: list[tuple[pymunk.Body, Array, tuple[float, float]]] = []

    def close(self) -> None:
        for joint in list(self._joints):
            self.unjoin(joint)
        for body in list(self._bodies):
            self.remove(body)

    def set_gravity(self, gravity: Array) -> None:
        self.gravity = gravity
        self._space.gravity = flat(gravity)

    def step(self, dt: float) -> None:
        for body, impulse, point in self._pushes:
            body.apply_force_at_world_point(flat(impulse / dt), point)
        self._pushes = []
        for joint in self._joints.values():
            joint.before_step(dt)
        self._space.iterations = _ITERATIONS_WITH_JOINTS if self._joints else ITERATIONS
        self._space.step(dt)
        self._motions = None

    def add(self, bodies: Sequence[NewBody]) -> list[int]:
        return [self._add(*body) for body in bodies]

    def _add(self, shape: Shape, motion_type: Role, pose: Sequence[float], params: Traits) -> int:
        body = pymunk.Body(body_type=_BODY_TYPES[motion_type])
        place(body, (pose + OFF_THE_GRID).tolist() if motion_type is Role.FREE else pose)
        record = BodyRecord(next(self._numbers), shape, motion_type, params, body, pieces(body, shape))
        self._bodies[record.number] = record
        self._by_piece.update(dict.fromkeys(record.pieces, record))
        self.configure(record.number, params)
        self._space.add(body, *record.pieces)
        return record.number

    def remove(self, body: int) -> None:
        record = self._bodies.pop(body)
        self._space.remove(*record.pieces, record.body)
        for piece in record.pieces:
            del self._by_piece[piece]

    def amend(self, body: int, shape: Shape) -> bool:
        record = self._bodies[body]
        old = record.shape
        if not (isinstance(old, TileBoxes) and isinstance(shape, TileBoxes) and old.cell_size == shape.cell_size):
            return False
        stale = {piece.box: piece for piece in record.pieces if isinstance(piece, tiles.TilePiece)}
        held = {box: stale.pop(box, None) for box in tiles.boxes_of(shape)}
        fresh = tiles.tile_pieces(record.body, shape, [box for box, piece in held.items() if piece is None])
        self._space.remove(*stale.values())
        for piece in stale.values():
            del self._by_piece[piece]
        record.shape = shape
        record.pieces = [*filter(None, held.values()), *fresh]
        self._by_piece.update(dict.fromkeys(fresh, record))
        _finish(record, fresh)
        self._space.add(*fresh)
        return True

    def configure(self, body: int, params: Traits) -> None:
        record = self._bodies[body]
        record.traits = params
        if record.body.space and _collision_type(record) != record.pieces[0].collision_type:
            self._space.remove(*record.pieces)  # a contact keeps the callbacks that it began with
            self._space.add(*record.pieces)
        _finish(record, record.pieces)
        if record.role is Role.FREE:
            record.body.mass = params.mass
            record.body.moment = math.inf if params.fixed_rotation else params.mass * unit_moment(record.shape)
            if params.fixed_rotation:
                record.body.angular_velocity = 0
            record.body.velocity_func = _integrator(params)

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        self._motions = None
        place(self._bodies[body].body, pose)
        self._space.reindex_shapes_for_body(self._bodies[body].body)

    def heft(self, body: int) -> Heft:
        moving = self._bodies[body].body
        moment = moving.moment if moving.moment < math.inf else 0.0
        return Heft(self.poses([body])[0], moving.mass, np.array([0.0, 0.0, moment]))

    def velocity(self, body: int) -> tuple[Array, Array]:
        moving = self._bodies[body].body
        return solid(moving.velocity), np.array([0, 0, moving.angular_velocity])

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        record = self._bodies[body]
        self._motions = None
        record.body.velocity = flat(linear)
        record.body.angular_velocity = 0 if record.traits.fixed_rotation else float(angular[2])

    def push(self, body: int, impulse: Array, point: Array) -> None:
        """Queues the impulse as a force. A true impulse would move the body before contacts and joints could resist."""
        self._pushes.append((self._bodies[body].body, impulse, flat(point)))

    def is_asleep(self, body: int) -> bool:
        return self._bodies[body].body.is_sleeping

    def wake(self, body: int) -> None:
        self._bodies[body].body.activate()

    def join(self, joint: NewJoint) -> object:
        second = self._space.static_body if joint.second is None else self._bodies[joint.second].body
        made = ChipmunkJoint(joint, self._bodies[joint.first].body, second)
        self._joints[made] = made
        self._space.add(*made.constraints)
        return made

    def unjoin(self, handle: object) -> None:
        self._space.remove(*self._joints.pop(handle).constraints)

    def drive(self, handle: object, speed: float, force: float) -> None:
        self._joints[handle].drive(speed, force)

    def _pair_surfaces(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        ours, theirs = (self._by_piece[piece] for piece in arbiter.shapes)
        arbiter.friction = pair_friction(ours.traits.friction, theirs.traits.friction)
        closing = (ours.body.velocity - theirs.body.velocity).dot(arbiter.normal)
        arbiter.restitution = (
            max(ours.traits.restitution, theirs.traits.restitution) if closing > _SLOWEST_BOUNCE else 0.0
        )
        for side, outward in ((ours, 1), (theirs, -1)):
            if side.traits.one_way and arbiter.is_first_contact and arbiter.normal.y * outward > -0.7:
                arbiter.process_collision = False

    def _pair_with_tiles(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        shape = self._by_piece[arbiter.shapes[0]].shape
        assert isinstance(shape, TileBoxes)
        arbiter.process_collision = tiles.is_real(arbiter, shape)
        self._pair_surfaces(arbiter, space, data)


def _collision_type(record: BodyRecord) -> int:
    if isinstance(record.shape, TileBoxes):
        return _TILES
    params = record.traits
    return _AUTHORED_SURFACE if params.friction != DEFAULT_FRICTION or params.restitution or params.one_way else 0


def _finish(record: BodyRecord, shapes: list[pymunk.Shape]) -> None:
    collision_type = _collision_type(record)
    for piece in shapes:
        piece.sensor = record.role is Role.SENSOR or not record.traits.enabled
        piece.friction = DEFAULT_FRICTION**0.5  # Chipmunk multiplies the frictions of a pair
        piece.collision_type = collision_type


def _integrator(params: Traits) -> Callable[[pymunk.Body, pymunk.Vec2d, float, float], None]:
    if (params.gravity_scale, params.linear_damping, params.angular_damping) == (1, 0, 0):
        return pymunk.Body.update_velocity  # which pymunk runs in C

    def integrate(body: pymunk.Body, gravity: pymunk.Vec2d, damping: float, dt: float) -> None:
        spin = body.angular_velocity * math.exp(-params.angular_damping * dt) + body.torque / body.moment * dt
        pymunk.Body.update_velocity(body, gravity * params.gravity_scale, math.exp(-params.linear_damping * dt), dt)
        body.angular_velocity = spin

    return integrate
