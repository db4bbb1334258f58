"""The DamageOnContact behaviour, which makes an area a hitbox."""

from __future__ import annotations

import math
from collections.abc import Iterator
from weakref import WeakSet

from diorama.runtime.behaviors.behavior_fields import seconds_field
from diorama.runtime.behaviors.helpers import check_on_area, count_down
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world_transform import world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.controllers.base import controllers_of
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node, is_being_freed
from diorama.runtime.nodes.physics.bodies import Area, Body, body_of
from diorama.runtime.nodes.physics.results import SweptHit
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Text

_MAX_DIRECT_QUERY_TARGETS = 8
_TILE_REACH_PIXELS = 2.0


class DamageOnContact(Behavior):
    """On an area: hurts what touches it, and shoves that away. It never hurts the creature that it is part of."""

    category = "Combat"
    signals = ("dealtDamage",)

    amount = Number(10.0, "How much.", minimum=0, step=0.25, required=True)
    target_group = Text("", "Whom it hurts. Empty is anything with Health.")
    once_per_target = Flag(False, "Hurts each only once, ever.")
    repeat_every = seconds_field(
        0.0, "Hurts again this often. At 0, only on entry.", when=lambda it: not it.once_per_target
    )

    def __init__(self, node: Node) -> None:
        super().__init__(node)
        # Seconds until each may be hurt again. Infinity means until it leaves.
        self._cooldowns: dict[Health, float] = {}
        self._already_hurt: WeakSet[Health] = WeakSet()

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return check_on_area(self)

    def apply(self, name: str) -> None:
        if name == "enabled":
            self._cooldowns = {}

    def update(self, game: GameContext) -> None:
        if not game.is_time_running or not isinstance(self.node, Body):
            return
        if self._cooldowns:
            waits = ((health, count_down(wait, game.dt)) for health, wait in self._cooldowns.items())
            self._cooldowns = {health: wait for health, wait in waits if wait}
        swept = game.physics.swept_hits(self.node)
        touched = self._hurt_in_passing(game, swept) if swept else []
        bodies = self._overlapping_targets(game, self.node)
        if swept:
            bodies = [body for body in bodies if all(body is not hit.node for hit in swept)]
        for health in filter(None, map(self._health_of, bodies)):
            touched.append(health)
            self._hurt(game, health, world_position(self.node))
        if math.inf in self._cooldowns.values():
            self._cooldowns = {health: wait for health, wait in self._cooldowns.items() if health in touched}

    def _hurt_in_passing(self, game: GameContext, hits: list[SweptHit]) -> list[Health]:
        """Hurts the targets that were met at speed, in order, until a hit frees the area. Returns those targets."""
        touched = []
        for hit in hits:
            if not hit.is_too_late and self._is_target(hit.node) and (health := self._health_of(hit.node)):
                touched.append(health)
                if self._hurt(game, health, world_position(self.node) + hit.offset) and is_being_freed(self.node):
                    break
        return touched

    def _hurt(self, game: GameContext, health: Health, source: Array) -> bool:
        """Hurts a target unless it must wait, and returns whether it took the damage."""
        if health in self._cooldowns or (self.once_per_target and health in self._already_hurt):
            return False
        if any(controller.fends_off(self.node, game) for controller in controllers_of(health.creature)):
            return False
        self._cooldowns[health] = self.repeat_every or math.inf
        if not health.damage(self.amount, self._shove_origin(health, source)):
            return False
        self._already_hurt.add(health)
        self.emit("dealtDamage", self.amount, health.creature)
        return True

    def _shove_origin(self, health: Health, usual: Array) -> Array | None:
        """Tiles lie anywhere in their map, so they shove away from their surface, and not from their node."""
        own, body, physics = self.node, body_of(health.creature), self.node.tree.physics
        if not (physics and isinstance(own, Body) and physics.has_body(own)):
            return usual
        if not isinstance(physics.shape_of(own).shape, TileGrid):
            return usual
        contacts = physics.contacts_of(body, _TILE_REACH_PIXELS, among=[own]) if body and physics.has_body(body) else []
        return world_position(health.creature) - contacts[0].normal if contacts else None

    def _health_of(self, body: Body) -> Health | None:
        health = Health.find_in_ancestors(body)
        return health if health and health.creature not in self.node.self_and_ancestors() else None

    def _overlapping_targets(self, game: GameContext, area: Body) -> list[Body]:
        """Returns the targets that the area touches now.

        A small target group is queried body by body, since in a crowd the area overlaps many other bodies.
        """
        group = self.target_group
        members = game.tree.in_group(group) if group else None
        few = (
            [it for it in members if isinstance(it, Body)]
            if members and len(members) <= _MAX_DIRECT_QUERY_TARGETS
            else []
        )
        if few == members:
            waiting = [health.creature for health, wait in self._cooldowns.items() if wait < math.inf]
            due = [it for it in few if it not in waiting]
            return game.physics.touching(area, due) if due else []
        return list(filter(self._is_target, game.physics.touching(area)))

    def _is_target(self, body: Body) -> bool:
        """Returns whether touching this body is a hit. An area attached to a body does not count as that body."""
        holders = (
            [it for it in body.self_and_ancestors() if self.target_group in it.groups] if self.target_group else [body]
        )
        is_attached_area = isinstance(body, Area) and not Health.find_on_node(body) and isinstance(body.parent, Body)
        return bool(holders) and not is_attached_area and (holders[0] is body or not isinstance(holders[0], Body))
