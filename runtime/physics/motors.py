"""The motor of a hinge or slide, which is the same in both engines."""

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.poses import compose
from runtime.geometry.rotations import Array, cross
from runtime.nodes.joints import JointType
from runtime.physics.colliders import Colliders
from runtime.physics.engine import NewJoint


class Motor:
    """It accelerates by its strength times the speed that will be lacking at the end of the step.

    The load is not known until then, so it is taken to be what it was in the last step.
    """

    def __init__(self) -> None:
        self.force = 0.0
        self._rate = 0.0

    def push(self, speed: float, strength: float, rate: float, inertia: float, dt: float) -> float:
        """The force for the coming step. A `speed` of 0 is no motor."""
        coasting, firmness = 2 * rate - self._rate if self.force else rate, strength * dt
        force = (inertia / dt * (speed - coasting) + self.force) * firmness / (1 + firmness)
        self._rate, self.force = rate, force if speed else 0.0
        return self.force


def motion_along(spec: NewJoint, colliders: Colliders) -> tuple[float, float]:
    """The rate of a hinge or slide, and the inertia that a force along it meets."""
    engine = colliders.engine
    heft = engine.heft(spec.first)
    frame = compose(heft.pose, spec.frames[0])
    axis, relative = rotations.rotate(frame[3:], spec.axis), np.concatenate(engine.velocity(spec.first))

    def per_unit(centre: Array) -> Array:
        turns = spec.type is JointType.REVOLUTE
        return np.concatenate([cross(axis, centre - frame[:3]), axis] if turns else [axis, np.zeros(3)])

    momentum = heft.inertia @ per_unit(heft.centre)
    own = inertia = max(float(momentum @ per_unit(heft.centre)), 1e-9)
    if spec.second is not None:
        linear, angular = engine.velocity(spec.second)
        centre = engine.poses([spec.second])[0, :3]
        relative -= np.concatenate([linear + cross(angular, heft.centre - centre), angular])
        if colliders.by_body[spec.second].role.is_free:
            other = float(per_unit(centre) @ engine.heft(spec.second).inertia @ per_unit(centre))
            inertia = own * other / (own + other) if other else own
    return float(momentum @ relative) / own, inertia
