"""The motor of a hinge or slider joint, which is the same in both backends."""

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import Array, cross
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import JointSpec
from diorama.runtime.physics.sync.body_registry import BodyRegistry


class JointMotor:
    """A motor whose acceleration is its strength times the speed that will be missing at the end of the step.

    The load is not known until then, so it is assumed to be the same as in the last step.
    """

    def __init__(self) -> None:
        self.force = 0.0
        self._rate = 0.0

    def update_force(self, speed: float, strength: float, rate: float, inertia: float, dt: float) -> float:
        """Works out and returns the force for the coming step. A `speed` of 0 switches the motor off."""
        predicted_rate = 2 * rate - self._rate if self.force else rate
        gain = strength * dt
        force = (inertia / dt * (speed - predicted_rate) + self.force) * gain / (1 + gain)
        self._rate = rate
        self.force = force if speed else 0.0
        return self.force


def joint_rate_and_inertia(spec: JointSpec, colliders: BodyRegistry) -> tuple[float, float]:
    """Returns the speed of a hinge or slider, and the effective inertia along its axis."""
    backend = colliders.backend
    mass_properties = backend.mass_properties(spec.first)
    frame = compose(mass_properties.pose, spec.frames[0])
    axis = rotations.rotate(frame[3:], spec.axis)
    relative = np.concatenate(backend.velocity(spec.first))

    def per_unit(centre: Array) -> Array:
        if spec.type is JointType.REVOLUTE:
            return np.concatenate([cross(axis, centre - frame[:3]), axis])
        return np.concatenate([axis, np.zeros(3)])

    momentum = mass_properties.inertia @ per_unit(mass_properties.centre)
    own = inertia = max(float(momentum @ per_unit(mass_properties.centre)), 1e-9)
    if spec.second is not None:
        linear, angular = backend.velocity(spec.second)
        centre = backend.poses([spec.second])[0, :3]
        relative -= np.concatenate([linear + cross(angular, mass_properties.centre - centre), angular])
        if colliders.by_body[spec.second].motion_type.is_dynamic:
            other = float(per_unit(centre) @ backend.mass_properties(spec.second).inertia @ per_unit(centre))
            inertia = own * other / (own + other) if other else own
    return float(momentum @ relative) / own, inertia
