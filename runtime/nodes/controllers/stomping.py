"""Stomping in 2D: telling a landing on an enemy from a touch on its side."""

from diorama.runtime.nodes.controllers.health_lookup import health_of
from diorama.runtime.nodes.core.node import Node, is_being_freed
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody2D
from diorama.runtime.nodes.protocols import GameContext

_SAFE_SECONDS = 0.2  # after a stomp, in which the player bounces clear of the hitboxes around


class Stomper:
    """The state of one character's stomping. Call `begin_step` before the character moves."""

    def __init__(self) -> None:
        self._falling_from: float | None = None  # the height of its feet as the step began, if it was falling
        self._stomped: list[Node] = []  # in this step
        self._safe_seconds = 0.0

    def begin_step(self, game: GameContext, body: CharacterBody2D, is_falling: bool) -> None:
        self._falling_from = float(game.physics.bounds_of(body)[1, 1]) if is_falling else None
        self._stomped = []
        self._safe_seconds -= game.dt

    def touched_parts(self, game: GameContext, body: CharacterBody2D, group: str) -> list[Body]:
        """Returns the enemies' bodies that it touches while falling. An area under one, as for sight, is left out."""
        if self._falling_from is None:
            return []
        touched = [*game.physics.touching(body), *(hit.node for hit in game.physics.swept_hits(body))]
        return [it for it in touched if (enemy := enemy_of(it, group)) and (enemy is it or not isinstance(enemy, Body))]

    def lands_on(self, game: GameContext, part: Body, enemy: Node) -> bool:
        """Returns whether touching a part of an enemy is a new stomp: its feet came down from above the middle."""
        if self._falling_from is None or enemy in self._stomped or _is_dead(enemy):
            return False
        solid = enemy if isinstance(enemy, Body) and game.physics.has_body(enemy) else part
        if self._falling_from > game.physics.bounds_of(solid)[:, 1].mean():
            return False
        self._stomped.append(enemy)
        self._safe_seconds = _SAFE_SECONDS
        return True

    def is_safe_from(self, enemy: Node) -> bool:
        return self._safe_seconds > 0 or _is_dead(enemy)


def enemy_of(part: Node, group: str) -> Node | None:
    return next((it for it in part.self_and_ancestors() if group in it.groups), None)


def _is_dead(enemy: Node) -> bool:
    return is_being_freed(enemy) or bool((health := health_of(enemy)) and health.is_dead)
