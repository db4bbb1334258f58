"""The DamageOnContact behaviour, which makes an area a hitbox."""

from __future__ import annotations

import math
from collections.abc import Iterator
from weakref import WeakSet

from diorama.runtime.behaviors.behavior_fields import seconds_field
from diorama.runtime.behaviors.helpers import check_on_area, count_down
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world_transform import world_position
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Area, Body
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Text

_MAX_DIRECT_QUERY_TARGETS = 8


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
        touched = self._overlapping_healths(game, self.node)
        for health in touched:
            if health not in self._cooldowns and not (self.once_per_target and health in self._already_hurt):
                self._cooldowns[health] = self.repeat_every or math.inf
                if health.damage(self.amount, world_position(self.node)):
                    self._already_hurt.add(health)
                    self.emit("dealtDamage", self.amount, health.creature)
        if math.inf in self._cooldowns.values():
            self._cooldowns = {health: wait for health, wait in self._cooldowns.items() if health in touched}

    def _overlapping_healths(self, game: GameContext, area: Body) -> list[Health]:
        """Returns the Health of each overlapping target.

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
            bodies = game.physics.touching(area, due) if due else []
        else:
            bodies = list(filter(self._is_target, game.physics.touching(area)))
        if not bodies:
            return []
        healths = dict.fromkeys(map(Health.find_in_ancestors, bodies))
        return [it for it in healths if it and it.creature not in area.self_and_ancestors()]

    def _is_target(self, body: Body) -> bool:
        """Returns whether touching this body is a hit. An area attached to a body does not count as that body."""
        holders = (
            [it for it in body.self_and_ancestors() if self.target_group in it.groups] if self.target_group else [body]
        )
        is_attached_area = isinstance(body, Area) and not Health.find_on_node(body) and isinstance(body.parent, Body)
        return bool(holders) and not is_attached_area and (holders[0] is body or not isinstance(holders[0], Body))
