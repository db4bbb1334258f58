"""Ropes and springs, which pybullet lacks. Their impulses for the coming step are solved together."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import JointSpec

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_MAX_SHORTENING_SPEED = 10.0  # a rope that is suddenly too short would otherwise fling its load
_SMALL_ANGLE = 0.2  # radians
_REGULARIZATION = 1e-6  # lets ropes that hold the same load share it


def solve_ropes_and_springs(backend: BulletBackend, tethers: list[JointSpec], dt: float) -> None:
    ends = dict.fromkeys(body for it in tethers for body in (it.first, it.second) if body is not None)
    poses = dict(zip(ends, backend.poses(list(ends)), strict=True))
    mass_properties = {
        body: backend.mass_properties(body) for body in ends if backend.bodies[body].motion_type.is_dynamic
    }
    jacobians = {body: np.zeros((len(tethers), 6)) for body in mass_properties}
    rates, stretches = np.zeros(len(tethers)), np.zeros(len(tethers))
    for row, tether in enumerate(tethers):
        bodies = (tether.first, tether.second)
        own, other = (_anchor_state(backend, poses, *end, dt) for end in zip(bodies, tether.frames, strict=True))
        span, velocity = own - other
        stretches[row] = np.linalg.norm(span) - tether.length
        rates[row] = (np.linalg.norm(span + velocity * dt) - np.linalg.norm(span)) / dt
        # Pulling along the current direction keeps a swing's energy, but would add some if the step turned it far.
        if np.linalg.norm(velocity) * dt > _SMALL_ANGLE * np.linalg.norm(span):
            span = span + velocity * dt
        for body, point, sign in zip(bodies, (own[0], other[0]), (1, -1), strict=True):
            if body is not None and body in mass_properties:
                jacobians[body][row] = mass_properties[body].jacobian(sign * normalized(span), point)
    response = np.zeros((len(tethers), len(tethers)))
    for body, jacobian in jacobians.items():
        held = np.flatnonzero(jacobian.any(axis=1))
        response[np.ix_(held, held)] += jacobian[held] @ mass_properties[body].inverse_inertia @ jacobian[held].T
    rows = zip(tethers, stretches.tolist(), response.diagonal().tolist(), strict=True)
    extra_rates, softness = np.array([_bias_and_softness(*row, dt) for row in rows]).T
    pulls = _solve(
        response + np.diag(softness),
        rates + extra_rates,
        np.array([tether.type is JointType.ROPE for tether in tethers]),
    )
    for body, jacobian in jacobians.items():
        if (impulse := -pulls @ jacobian).any():
            backend.queue_impulse(body, impulse)


def _anchor_state(backend: BulletBackend, poses: dict[int, Array], body: int | None, frame: Array, dt: float) -> Array:
    """Returns an anchor's position, and the velocity that it would have without the rope or spring."""
    if body is None:
        return np.array([frame[:3], np.zeros(3)])
    record = backend.bodies[body]
    point = compose(poses[body], frame)[:3]
    linear, angular = backend.velocity(body)
    fall = backend.gravity * record.params.gravity_scale * dt if record.motion_type.is_dynamic else np.zeros(3)
    return np.array([point, linear + fall + cross(angular, point - poses[body][:3])])


def _bias_and_softness(tether: JointSpec, stretch: float, mobility: float, dt: float) -> tuple[float, float]:
    """Returns the rate at which a rope or spring should shorten, and how much less for each unit of impulse."""
    if tether.type is JointType.ROPE:
        return min(stretch / dt, _MAX_SHORTENING_SPEED), 0.0
    # A stiff spring is integrated implicitly, which can't explode. A soft one is explicit, which loses no bounce.
    hardness = tether.stiffness * dt**2 * mobility
    resistance = max(tether.damping + tether.stiffness * dt * hardness / (1 + hardness), 1e-9)
    return tether.stiffness * stretch / resistance, 1 / (dt * resistance)


def _solve(response: Array, rates: Array, is_rope: Array) -> Array:
    """Returns the impulses. Ropes that would have to push go slack, until none does."""
    response = response + np.diag(_REGULARIZATION * response.diagonal() + 1e-12)
    taut = np.ones(len(rates), dtype=bool)
    while True:
        pulls = np.zeros(len(rates))
        pulls[taut] = np.linalg.solve(response[np.ix_(taut, taut)], rates[taut])
        pushing = is_rope & (pulls < 0)
        if not pushing.any():
            return pulls
        slack = pushing & (rates < 0)
        taut &= ~(slack if slack.any() else pushing)
