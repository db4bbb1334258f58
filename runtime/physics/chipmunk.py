"""The 2D engine, on pymunk. Units are pixels."""

import itertools
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymunk

from runtime.geometry import shapes
from runtime.geometry.rotations import Array
from runtime.geometry.shapes import Shape
from runtime.nodes.bodies import DEFAULT_FRICTION
from runtime.physics.engine import Engine, NewBody, Role, Touch, Traits

_AUTHORED_SURFACE = 1  # a collision type; only these pairs pay for a callback
_SLOWEST_BOUNCE = 30.0
# Chipmunk takes two edges that lie on exactly one line for touching, however far apart they are along it.
_OFF_THE_GRID = np.array([1.37e-7, 0.71e-7, 0, 0, 0, 0, 0])
_BODY_TYPES = {
    Role.FIXED: pymunk.Body.STATIC,
    Role.DRIVEN: pymunk.Body.KINEMATIC,
    Role.SENSOR: pymunk.Body.KINEMATIC,
    Role.FREE: pymunk.Body.DYNAMIC,
}


def _stadium(body: pymunk.Body, shape: shapes.Stadium, padding: float) -> pymunk.Shape:
    if not shape.height:
        return pymunk.Circle(body, shape.radius + padding)
    return pymunk.Segment(body, (0, -shape.height / 2), (0, shape.height / 2), shape.radius + padding)


_GEOMETRY: dict[type[Shape], Callable[[pymunk.Body, Any, float], pymunk.Shape]] = {
    shapes.Rect: lambda body, rect, padding: pymunk.Poly.create_box(body, rect.size, padding),
    shapes.Circle: lambda body, circle, padding: pymunk.Circle(body, circle.radius + padding),
    shapes.Stadium: _stadium,
}


@dataclass
class _Body:
    number: int
    record: Shape
    role: Role
    traits: Traits
    body: pymunk.Body
    shape: pymunk.Shape


class ChipmunkEngine(Engine):
    def __init__(self, dt: float) -> None:
        self._dt = dt
        self._space = pymunk.Space()
        self._space.iterations = 20
        self._space.on_collision(_AUTHORED_SURFACE, None, pre_solve=self._pair_surfaces)
        self._numbers = itertools.count()
        self._bodies: dict[int, _Body] = {}
        self._by_shape: dict[pymunk.Shape, _Body] = {}
        self._probe = pymunk.Body(body_type=pymunk.Body.KINEMATIC)

    def close(self) -> None:
        for body in list(self._bodies):
            self.remove(body)

    def set_gravity(self, gravity: Array) -> None:
        self._space.gravity = _flat(gravity)

    def add(self, bodies: Sequence[NewBody]) -> list[int]:
        return [self._add(*body) for body in bodies]

    def _add(self, shape: Shape, role: Role, pose: Sequence[float], traits: Traits) -> int:
        body = pymunk.Body(body_type=_BODY_TYPES[role])
        _pose(body, pose)
        record = _Body(next(self._numbers), shape, role, traits, body, _GEOMETRY[type(shape)](body, shape, 0))
        self._bodies[record.number] = self._by_shape[record.shape] = record
        self.configure(record.number, traits)
        self._space.add(body, record.shape)
        return record.number

    def remove(self, body: int) -> None:
        record = self._bodies.pop(body)
        self._space.remove(record.shape, record.body)
        del self._by_shape[record.shape]

    def configure(self, body: int, traits: Traits) -> None:
        record = self._bodies[body]
        record.traits = traits
        record.shape.sensor = record.role is Role.SENSOR or not traits.enabled
        record.shape.friction = traits.stored_friction
        authored = traits.friction != DEFAULT_FRICTION or traits.restitution or traits.one_way
        record.shape.collision_type = _AUTHORED_SURFACE if authored else 0
        if record.role is Role.FREE:
            record.body.mass = traits.mass
            record.body.moment = math.inf if traits.fixed_rotation else traits.mass * _unit_moment(record.record)
            if traits.fixed_rotation:
                record.body.angular_velocity = 0
            record.body.velocity_func = _integrator(traits)

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        _pose(self._bodies[body].body, pose)
        self._space.reindex_shapes_for_body(self._bodies[body].body)

    def poses(self, bodies: Sequence[int]) -> Array:
        flat = np.array([(*it.position, it.angle) for it in [self._bodies[body].body for body in bodies]])
        poses = np.zeros((len(bodies), 7))
        poses[:, :2], poses[:, 5], poses[:, 6] = flat[:, :2], np.sin(flat[:, 2] / 2), np.cos(flat[:, 2] / 2)
        return poses

    def bounds(self, body: int) -> Array:
        box = self._bodies[body].shape.bb
        return np.array([[box.left, box.bottom, 0], [box.right, box.top, 0]])

    def velocity(self, body: int) -> tuple[Array, Array]:
        moving = self._bodies[body].body
        return _solid(moving.velocity), np.array([0, 0, moving.angular_velocity])

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        record = self._bodies[body]
        record.body.velocity = _flat(linear)
        record.body.angular_velocity = 0 if record.traits.fixed_rotation else float(angular[2])

    def push(self, body: int, impulse: Array, point: Array) -> None:
        self._bodies[body].body.apply_impulse_at_world_point(_flat(impulse), _flat(point))

    def step(self) -> None:
        self._space.step(self._dt)

    def cast_ray(self, start: Array, end: Array, accepts: Callable[[int], bool]) -> Touch | None:
        hits = self._space.segment_query(_flat(start), _flat(end), 0, pymunk.ShapeFilter())
        for hit in sorted(hits, key=lambda hit: hit.alpha):
            if not hit.shape.sensor and accepts(body := self._by_shape[hit.shape].number):
                return Touch(
                    body, start + (end - start) * hit.alpha, _solid(hit.normal), hit.alpha * math.dist(start, end)
                )
        return None

    def near(self, body: int, pose: Array, reach: float) -> list[Touch]:
        """Chipmunk reports only overlaps, so this asks about the shape padded by `reach`."""
        record = self._bodies[body]
        _pose(self._probe, (pose + _OFF_THE_GRID).tolist())
        padded = _GEOMETRY[type(record.record)](self._probe, record.record, reach)
        touches = []
        for found in self._space.shape_query(padded):
            contact = found.contact_point_set
            if found.shape is not record.shape and contact.points:
                # A point's own `distance` has the wrong sign for some orders of shapes.
                depth, point = min(((it.point_b - it.point_a).dot(contact.normal), it.point_b) for it in contact.points)
                other = self._by_shape[found.shape].number
                touches.append(Touch(other, _solid(point), -_solid(contact.normal), reach + depth))
        padded.body = None
        return sorted(touches, key=lambda touch: touch.body)

    def contacts(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        pairs = set()

        def note(arbiter: pymunk.Arbiter) -> None:
            first, second = arbiter.shapes
            pairs.add((self._by_shape[first].number, self._by_shape[second].number))

        for body in bodies:
            self._bodies[body].body.each_arbiter(note)
        return pairs

    def _pair_surfaces(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        """An authored value wins against a default one. When both are authored, more grip and more bounce win."""
        ours, theirs = (self._by_shape[shape] for shape in arbiter.shapes)
        frictions = (ours.traits.friction, theirs.traits.friction)
        arbiter.friction = max(frictions) if max(frictions) > DEFAULT_FRICTION else min(frictions)
        closing = (ours.body.velocity - theirs.body.velocity).dot(arbiter.normal)
        arbiter.restitution = max(ours.traits.restitution, theirs.traits.restitution) * (closing > _SLOWEST_BOUNCE)
        if ours.traits.one_way and arbiter.is_first_contact and arbiter.normal.y > -0.7:
            arbiter.process_collision = False


def _integrator(traits: Traits) -> Callable[[pymunk.Body, pymunk.Vec2d, float, float], None]:
    if (traits.gravity_scale, traits.linear_damping, traits.angular_damping) == (1, 0, 0):
        return pymunk.Body.update_velocity  # which pymunk runs in C

    def integrate(body: pymunk.Body, gravity: pymunk.Vec2d, damping: float, dt: float) -> None:
        spin = body.angular_velocity * math.exp(-traits.angular_damping * dt)
        pymunk.Body.update_velocity(body, gravity * traits.gravity_scale, math.exp(-traits.linear_damping * dt), dt)
        body.angular_velocity = spin

    return integrate


def _unit_moment(shape: Shape) -> float:
    sample = _GEOMETRY[type(shape)](pymunk.Body(), shape, 0)
    sample.mass = 1
    return sample.moment


def _pose(body: pymunk.Body, pose: Sequence[float]) -> None:
    body.position = (pose[0], pose[1])
    body.angle = 2 * math.atan2(pose[5], pose[6])


def _flat(vector: Array) -> tuple[float, float]:
    return float(vector[0]), float(vector[1])


def _solid(vector: pymunk.Vec2d) -> Array:
    return np.array([vector.x, vector.y, 0.0])
