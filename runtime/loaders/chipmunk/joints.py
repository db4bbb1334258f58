"""Builds a level's joint from the constraints that Diorama's own world uses, driven by the space's own step."""

import math

import pymunk
from pymunk import Vec2d

from diorama.runtime.loaders.joints import LevelJoint
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import JointSpec
from diorama.runtime.physics.chipmunk.joints import ChipmunkJoint
from diorama.runtime.physics.chipmunk.shapes import angle_of
from diorama.runtime.physics.simulation.motors import JointMotor
from diorama.runtime.physics.simulation.solver_iterations import ITERATIONS_WITH_JOINTS

_MIN_INERTIA = 1e-9


def make_constraints(
    joint: LevelJoint, first: pymunk.Body, second: pymunk.Body, iterations: int
) -> list[pymunk.Constraint]:
    """`iterations` is the space's."""
    data = joint.data
    spec = JointSpec(
        joint.type,
        first.id,
        second.id,
        joint.frames,
        data["collide"],
        joint.axis,
        position=data.get("position", 0.0),
        limits=joint.limits,
        length=joint.length,
        stiffness=data.get("stiffness", 0.0),
        damping=data.get("damping", 0.0),
    )
    made = ChipmunkJoint(spec, first, second)
    if joint.type is JointType.SPRING or data.get("motorSpeed"):
        made.constraints[0].pre_solve = _Drive(made, spec, data.get("motorSpeed", 0.0), data.get("motorStrength", 0.0))
    constraints = list(made.constraints)
    if joint.type is JointType.REVOLUTE and joint.limits:
        # With fewer iterations than Diorama's, a hinge rebounds from its stop. Each copy is solved as often again.
        for _ in range(1, math.ceil(ITERATIONS_WITH_JOINTS / max(iterations, 1))):
            copy = ChipmunkJoint(spec, first, second)
            constraints += [it for it in copy.constraints if not isinstance(it, pymunk.SimpleMotor)]
    return constraints


class _Drive:
    """Updates a motor or a spring in each step, before the forces on its bodies are applied."""

    def __init__(self, joint: ChipmunkJoint, spec: JointSpec, speed: float, strength: float) -> None:
        self._joint = joint
        self._spec = spec
        self._speed = speed
        self._strength = strength
        self._motor = JointMotor()

    def __call__(self, constraint: pymunk.Constraint, space: pymunk.Space) -> None:
        dt = space.current_time_step
        if self._speed:
            rate, inertia = self._rate_and_inertia(constraint.b, constraint.a)
            self._joint.set_motor(self._speed, self._motor.update_force(self._speed, self._strength, rate, inertia, dt))
        self._joint.before_step(dt)

    def _rate_and_inertia(self, first: pymunk.Body, second: pymunk.Body) -> tuple[float, float]:
        spec = self._spec
        anchor = first.local_to_world(tuple(spec.frames[0][:2]))
        if spec.type is JointType.REVOLUTE:
            rate = (first.angular_velocity - second.angular_velocity) * spec.axis[2]
            inertias = [_moment_about(body, anchor) for body in (first, second)]
        else:
            axis = Vec2d(*spec.axis[:2]).rotated(second.angle + angle_of(tuple(spec.frames[1])))
            rate = (first.velocity_at_world_point(anchor) - second.velocity_at_world_point(anchor)).dot(axis)
            inertias = [first.mass, second.mass]
        mobility = sum(1 / inertia for inertia in inertias)
        return rate, 1 / mobility if mobility else _MIN_INERTIA


def _moment_about(body: pymunk.Body, point: Vec2d) -> float:
    if body.moment == math.inf:
        return math.inf
    return body.moment + body.mass * (body.local_to_world(body.center_of_gravity) - point).length_squared
