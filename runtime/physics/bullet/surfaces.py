"""Combines the friction and restitution of a pair of bodies by our rules, although Bullet can only multiply them.

Each body stores the value that makes the product right against a default surface. Before a step, a dynamic body that
touches another authored surface is given the value that makes that product right instead. If it touches several that
need different values it gets the lowest, so a pair never has more than the rule gives it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from runtime.nodes.bodies import DEFAULT_FRICTION
from runtime.physics.engine import pair_friction

if TYPE_CHECKING:
    from runtime.physics.bullet.engine import BulletEngine

_MARGIN = 0.05  # Bullet makes contacts a little before bodies touch
_MOST_A_STEP = 24
_NEXT_TO_NOTHING = 1e-7  # used instead of zero, which no factor could raise


class Coefficient:
    def __init__(
        self,
        backend: BulletEngine,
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
        self._plain = stored_default
        self._rule = rule
        self._most_a_step = max_per_step
        self._unsettled: dict[int, None] = {}
        self._authored: dict[int, float] = {}
        self._stored: dict[int, float] = {}

    def author(self, body: int, value: float) -> dict[str, float]:
        """Records a body's authored value, and returns the keyword argument for the caller to pass to Bullet."""
        self.forget(body)
        if value != self._default:
            self._authored[body] = max(value, _NEXT_TO_NOTHING)
            self._stored[body] = self._authored[body] / self._plain
        return {self._name: self._stored.get(body, self._plain)}

    def forget(self, body: int) -> None:
        self._authored.pop(body, None)
        self._stored.pop(body, None)
        self._unsettled.pop(body, None)

    def adapt(self) -> None:
        """Updates the stored values from the ground up, so that each body in a stack fits the one below it."""
        backend = self._engine
        if not self._unsettled and self._authored:
            movers = [body for body in backend.free_among(self._authored) if not backend.is_asleep(body)]
            order = (backend.poses(movers)[:, :3] @ -backend.gravity).argsort(kind="stable")
            self._unsettled = dict.fromkeys(movers[index] for index in order.tolist())
        for body in list(islice(self._unsettled, self._most_a_step)):
            wanted = self._wanted(body)
            del self._unsettled[body]
            if wanted != self._stored[body]:
                self._stored[body] = wanted
                backend.client.changeDynamics(body, -1, **{self._name: wanted})

    def _wanted(self, body: int) -> float:
        backend, own = self._engine, self._authored[body]
        around = backend.within(*backend.client.getAABB(body)) if len(self._authored) > 1 else []
        others = [other for other in around if other not in self._unsettled and backend.can_touch(body, other)]
        if any(other in self._authored for other in others):
            for value, other in sorted((self._share(own, other), other) for other in others):
                if backend.client.getClosestPoints(body, other, _MARGIN):
                    return value
        return own / self._plain

    def _share(self, own: float, other: int) -> float:
        return self._rule(own, self._authored.get(other, self._default)) / self._stored.get(other, self._plain)


def friction(backend: BulletEngine) -> Coefficient:
    """When there are many bodies they are updated in turns, since a briefly wrong friction does no harm."""
    return Coefficient(backend, "lateralFriction", DEFAULT_FRICTION, DEFAULT_FRICTION**0.5, pair_friction, _MOST_A_STEP)


def restitution(backend: BulletEngine) -> Coefficient:
    """Two default surfaces bounce by the square of the stored 0.01, which is too little to see."""
    return Coefficient(backend, "restitution", 0.0, 0.01, max, None)
