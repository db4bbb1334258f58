"""2D joints, each built from one to three of Chipmunk's constraints."""

import math

import pymunk
from pymunk import Vec2d

from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import JointSpec
from diorama.runtime.physics.chipmunk.shapes import angle_of

_UNLIMITED_TRAVEL = 1e6
_ERROR_LEFT_AFTER_A_SECOND = 0.7**60
_MAX_BIAS = 1000.0


class ChipmunkJoint:
    def __init__(self, spec: JointSpec, first: pymunk.Body, second: pymunk.Body) -> None:
        self._spec = spec
        self._first, self._second = first, second
        self._own, self._other = (Vec2d(*frame[:2].tolist()) for frame in spec.frames)
        self._axis = Vec2d(*spec.axis[:2].tolist()).rotated(angle_of(tuple(spec.frames[1])))
        self._motor: pymunk.SimpleMotor | None = None
        self._spring: pymunk.DampedSpring | None = None
        self._thrust = 0.0
        self.constraints = [self._linear_constraint()]
        if first.moment < math.inf or second.moment < math.inf:  # or else Chipmunk would divide by zero
            self.constraints += self._angular_constraints()
        for constraint in self.constraints:
            constraint.collide_bodies = spec.collide
            constraint.error_bias = _ERROR_LEFT_AFTER_A_SECOND
            constraint.max_bias = _MAX_BIAS

    def set_motor(self, speed: float, force: float) -> None:
        if self._motor:
            self._motor.rate = -speed * self._spec.axis[2]
            self._motor.max_force = abs(force)
        self._thrust = force if self._spec.type is JointType.PRISMATIC else 0.0

    def before_step(self, dt: float) -> None:
        if self._thrust:  # Chipmunk has no linear motor
            force = self._axis.rotated(self._second.angle) * self._thrust
            point = self._first.local_to_world(self._own)
            self._first.apply_force_at_world_point(force, point)
            if self._second.body_type == pymunk.Body.DYNAMIC:
                self._second.apply_force_at_world_point(-force, point)
        if self._spring:  # Chipmunk's spring explodes if it is stiff, so it is given the implicit stiffness
            ends = ((self._first, self._own), (self._second, self._other))
            arms = ((body, anchor - body.center_of_gravity) for body, anchor in ends)
            mobility = sum(1 / body.mass + arm.length_squared / body.moment for body, arm in arms)
            stiffness = self._spec.stiffness / (1 + self._spec.stiffness * dt**2 * mobility)
            if stiffness != self._spring.stiffness:
                self._spring.stiffness = stiffness

    def _linear_constraint(self) -> pymunk.Constraint:
        spec = self._spec
        ends = (self._second, self._first, self._other, self._own)
        if spec.type is JointType.ROPE:
            return pymunk.SlideJoint(*ends, 0, spec.length)
        if spec.type is JointType.SPRING:
            self._spring = pymunk.DampedSpring(*ends, spec.length, 0, spec.damping)
            return self._spring
        if spec.type is JointType.PRISMATIC:
            low, high = spec.limits or (-_UNLIMITED_TRAVEL, _UNLIMITED_TRAVEL)
            start, end = self._other + self._axis * low, self._other + self._axis * max(high, low + 1e-3)
            return pymunk.GrooveJoint(self._second, self._first, start, end, self._own)
        return pymunk.PivotJoint(*ends)

    def _angular_constraints(self) -> list[pymunk.Constraint]:
        """Chipmunk's angles count whole turns, so each constraint is set from the angle that the bodies have now."""
        spec = self._spec
        bodies = (self._second, self._first)
        turned = self._first.angle - self._second.angle
        if spec.type in (JointType.FIXED, JointType.PRISMATIC):
            wanted = angle_of(tuple(spec.frames[1])) - angle_of(tuple(spec.frames[0]))
            return [pymunk.GearJoint(*bodies, turned + math.remainder(wanted - turned, math.tau), 1)]
        if spec.type is not JointType.REVOLUTE:
            return []
        self._motor = pymunk.SimpleMotor(*bodies, 0)
        self._motor.max_force = 0
        stops = sorted(turned + (limit - spec.position) * spec.axis[2] for limit in spec.limits)
        return [self._motor, pymunk.RotaryLimitJoint(*bodies, *stops)] if stops else [self._motor]
