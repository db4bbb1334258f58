"""Ropes and springs, which pybullet lacks: the impulses that they will give in the coming step, solved together."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from runtime.geometry.poses import compose
from runtime.geometry.rotations import Array, cross, normalized
from runtime.nodes.joints import JointType
from runtime.physics.engine import NewJoint

if TYPE_CHECKING:
    from runtime.physics.bullet.engine import BulletEngine

_FASTEST_REEL = 10.0  # a rope that is suddenly too short would otherwise fling its load
_SMALL_TURN = 0.2  # radians
_GIVE = 1e-6  # lets ropes that hold one load share it


def pull_tethers(engine: BulletEngine, tethers: list[NewJoint], dt: float) -> None:
    ends = dict.fromkeys(body for it in tethers for body in (it.first, it.second) if body is not None)
    poses = dict(zip(ends, engine.poses(list(ends)), strict=True))
    hefts = {body: engine.heft(body) for body in ends if engine.bodies[body].role.is_free}
    levers = {body: np.zeros((len(tethers), 6)) for body in hefts}
    rates, stretches = np.zeros(len(tethers)), np.zeros(len(tethers))
    for row, tether in enumerate(tethers):
        bodies = (tether.first, tether.second)
        own, other = (_end(engine, poses, *end, dt) for end in zip(bodies, tether.frames, strict=True))
        span, velocity = own - other
        stretches[row] = np.linalg.norm(span) - tether.length
        rates[row] = (np.linalg.norm(span + velocity * dt) - np.linalg.norm(span)) / dt
        # A pull along where it lies keeps a swing's energy, but would add some if the step turned it far.
        if np.linalg.norm(velocity) * dt > _SMALL_TURN * np.linalg.norm(span):
            span = span + velocity * dt
        for body, point, sign in zip(bodies, (own[0], other[0]), (1, -1), strict=True):
            if body is not None and body in hefts:
                levers[body][row] = hefts[body].lever(sign * normalized(span), point)
    response = np.zeros((len(tethers), len(tethers)))
    for body, lever in levers.items():
        held = np.flatnonzero(lever.any(axis=1))
        response[np.ix_(held, held)] += lever[held] @ hefts[body].mobility @ lever[held].T
    rows = zip(tethers, stretches.tolist(), response.diagonal().tolist(), strict=True)
    extra_rates, softness = np.array([_demand(*row, dt) for row in rows]).T
    pulls = _solve(
        response + np.diag(softness),
        rates + extra_rates,
        np.array([tether.type is JointType.ROPE for tether in tethers]),
    )
    for body, lever in levers.items():
        if (push := -pulls @ lever).any():
            engine.shove(body, push)


def _end(engine: BulletEngine, poses: dict[int, Array], body: int | None, frame: Array, dt: float) -> Array:
    """Where an anchor is, and the velocity that it would have with no tether."""
    if body is None:
        return np.array([frame[:3], np.zeros(3)])
    record, point = engine.bodies[body], compose(poses[body], frame)[:3]
    linear, angular = engine.velocity(body)
    fall = engine.gravity * record.traits.gravity_scale * dt * record.role.is_free
    return np.array([point, linear + fall + cross(angular, point - poses[body][:3])])


def _demand(tether: NewJoint, stretch: float, mobility: float, dt: float) -> tuple[float, float]:
    """The rate at which it is to shorten, and how much of that is let off for each unit of pull."""
    if tether.type is JointType.ROPE:
        return min(stretch / dt, _FASTEST_REEL), 0.0
    # A stiff spring pulls as at the end of the step, which can't explode. A soft one as now, which loses no bounce.
    hardness = tether.stiffness * dt**2 * mobility
    resistance = max(tether.damping + tether.stiffness * dt * hardness / (1 + hardness), 1e-9)
    return tether.stiffness * stretch / resistance, 1 / (dt * resistance)


def _solve(response: Array, rates: Array, is_rope: Array) -> Array:
    """Ropes that would have to push are let go, until none does."""
    response = response + np.diag(_GIVE * response.diagonal() + 1e-12)
    taut = np.ones(len(rates), dtype=bool)
    while True:
        pulls = np.zeros(len(rates))
        pulls[taut] = np.linalg.solve(response[np.ix_(taut, taut)], rates[taut])
        pushing = is_rope & (pulls < 0)
        if not pushing.any():
            return pulls
        slack = pushing & (rates < 0)
        taut &= ~(slack if slack.any() else pushing)
