"""Combines the friction and restitution of a pair of bodies by our rules, although Bullet can only multiply them.

Each body stores the value that makes the product right against a default surface. Before a step, a dynamic body that
touches another authored surface is given the value that makes that product right instead. If it touches several that
need different values it gets the lowest, so a pair never has more than the rule gives it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.physics.backend import combine_friction

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_MARGIN = 0.05  # Bullet makes contacts a little before bodies touch
_MAX_BODIES_PER_STEP = 24
_MIN_VALUE = 1e-7  # used instead of zero, which no factor could raise


class PairCoefficient:
    def __init__(
        self,
        backend: BulletBackend,
        name: str,
        default: float,
        stored_default: float,
        rule: Callable[[float, float], float],
        max_per_step: int | None,
    ) -> None:
        """`name` is Bullet's name for the coefficient, and `stored_default` is what a default surface stores."""
        self._engine = backend
        self._name = name
        self._default = default
        self._stored_default = stored_default
        self._combine = rule
        self._max_per_step = max_per_step
        self._pending: dict[int, None] = {}
        self._authored: dict[int, float] = {}
        self._stored: dict[int, float] = {}

    def set_value(self, body: int, value: float) -> None:
        """Records a body's authored value. The caller passes `stored_value` to Bullet."""
        self.forget(body)
        if value != self._default:
            self._authored[body] = max(value, _MIN_VALUE)
            self._stored[body] = self._authored[body] / self._stored_default

    def stored_value(self, body: int) -> dict[str, float]:
        return {self._name: self._stored.get(body, self._stored_default)}

    def forget(self, body: int) -> None:
        self._authored.pop(body, None)
        self._stored.pop(body, None)
        self._pending.pop(body, None)

    def update(self) -> None:
        """Updates the stored values from the ground up, so that each body in a stack fits the one below it."""
        backend = self._engine
        if not self._pending and self._authored:
            movers = [body for body in backend.dynamic_among(self._authored) if not backend.is_asleep(body)]
            order = (backend.poses(movers)[:, :3] @ -backend.gravity).argsort(kind="stable")
            self._pending = dict.fromkeys(movers[index] for index in order.tolist())
        for body in list(islice(self._pending, self._max_per_step)):
            wanted = self._value_to_store(body)
            del self._pending[body]
            if wanted != self._stored[body]:
                self._stored[body] = wanted
                backend.client.changeDynamics(body, -1, **{self._name: wanted})

    def _value_to_store(self, body: int) -> float:
        backend, own = self._engine, self._authored[body]
        around = backend.query_aabb(*backend.client.getAABB(body)) if len(self._authored) > 1 else []
        others = [other for other in around if other not in self._pending and backend.can_collide(body, other)]
        if any(other in self._authored for other in others):
            for value, other in sorted((self._value_against(own, other), other) for other in others):
                if backend.client.getClosestPoints(body, other, _MARGIN):
                    return value
        return own / self._stored_default

    def _value_against(self, own: float, other: int) -> float:
        return self._combine(own, self._authored.get(other, self._default)) / self._stored.get(
            other, self._stored_default
        )


def friction_coefficient(backend: BulletBackend) -> PairCoefficient:
    """When there are many bodies they are updated in turns, since a briefly wrong friction does no harm."""
    return PairCoefficient(
        backend, "lateralFriction", DEFAULT_FRICTION, DEFAULT_FRICTION**0.5, combine_friction, _MAX_BODIES_PER_STEP
    )


def restitution_coefficient(backend: BulletBackend) -> PairCoefficient:
    """Two default surfaces bounce by the square of the stored 0.01, which is too little to see."""
    return PairCoefficient(backend, "restitution", 0.0, 0.01, max, None)
