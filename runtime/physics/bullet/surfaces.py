"""The pair rules for friction and restitution, on an engine that can only multiply a pair's two values.

Each body stores what makes the product right against a default surface. Before a step, a free body that touches
another authored surface is given what makes that product right instead. If it touches several that want different
values it gets the least, so a pair never has more than the rule gives it.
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
_NEXT_TO_NOTHING = 1e-7  # in place of a zero, which no factor could raise


class Coefficient:
    def __init__(
        self,
        engine: BulletEngine,
        name: str,
        default: float,
        plain: float,
        rule: Callable[[float, float], float],
        most_a_step: int | None,
    ) -> None:
        """`name` is Bullet's, and `plain` is what a default surface stores."""
        self._engine = engine
        self._name = name
        self._default = default
        self._plain = plain
        self._rule = rule
        self._most_a_step = most_a_step
        self._unsettled: dict[int, None] = {}
        self._authored: dict[int, float] = {}
        self._stored: dict[int, float] = {}

    def author(self, body: int, value: float) -> dict[str, float]:
        """Gives the setting for the caller to pass to Bullet."""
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
        """From the ground up, so that each body in a stack fits the one that it rests on."""
        engine = self._engine
        if not self._unsettled and self._authored:
            movers = [body for body in engine.free_among(self._authored) if not engine.is_asleep(body)]
            order = (engine.poses(movers)[:, :3] @ -engine.gravity).argsort(kind="stable")
            self._unsettled = dict.fromkeys(movers[index] for index in order.tolist())
        for body in list(islice(self._unsettled, self._most_a_step)):
            wanted = self._wanted(body)
            del self._unsettled[body]
            if wanted != self._stored[body]:
                self._stored[body] = wanted
                engine.client.changeDynamics(body, -1, **{self._name: wanted})

    def _wanted(self, body: int) -> float:
        engine, own = self._engine, self._authored[body]
        around = engine.within(*engine.client.getAABB(body)) if len(self._authored) > 1 else []
        others = [other for other in around if other not in self._unsettled and engine.can_touch(body, other)]
        if any(other in self._authored for other in others):
            for share, other in sorted((self._share(own, other), other) for other in others):
                if engine.client.getClosestPoints(body, other, _MARGIN):
                    return share
        return own / self._plain

    def _share(self, own: float, other: int) -> float:
        return self._rule(own, self._authored.get(other, self._default)) / self._stored.get(other, self._plain)


def friction(engine: BulletEngine) -> Coefficient:
    """In a crowd the bodies take turns, since a friction that is wrong for a moment does no harm."""
    return Coefficient(engine, "lateralFriction", DEFAULT_FRICTION, DEFAULT_FRICTION**0.5, pair_friction, _MOST_A_STEP)


def restitution(engine: BulletEngine) -> Coefficient:
    """Two default surfaces bounce by the square of this plain value, which is too little to see."""
    return Coefficient(engine, "restitution", 0.0, 0.01, max, None)
