"""The Blast behaviour, an explosion that damages and pushes what is around it."""

from __future__ import annotations

import math

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.helpers import connect_signals, enabled_behaviors, owner_of, sphere_guide, split_names
from diorama.runtime.behaviors.line_of_sight import has_line_of_sight
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world_transform import nearest_spatial, units_per_metre, up_vector, world_position
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.physics.bodies import RigidBody, body_of
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers, CollisionFilter, LayerMask
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice, Text

_FLOOR_CLEARANCE_METRES = 0.1


class Blast(Behavior):
    """Hurts everything around it, once. By default, it goes off when its node's Health dies."""

    category = "Physical"
    signals = ("blasted",)
    readable = saved = ("spent",)

    radius = Length(4.0, "How far it reaches.")
    damage = Number(40.0, "At its centre.", minimum=0, step=0.25)
    falloff = Choice("linear", ["linear", "none"], "Whether that fades to nothing at the rim.")
    groups = Text("", "Whom it hurts, with commas between. Empty is everything with Health.")
    when = Text("died", "The signals that set it off, with commas between. Empty is only a call to blast.")
    self_ = Flag(False, "Whether what carries it is hurt too.")
    through_walls = Flag(True, "When off, a static body shields what is behind it.")
    blocked_by = BlockingLayers("it", when=lambda it: not it.through_walls)
    reaches = LayerMask("The layers of the bodies that it hurts and throws, or all if absent.")
    push = Length(0.0, "The speed that it throws rigid bodies at, at its centre.", "/s", incanto=Incanto.NO)

    spent = False

    def guide(self) -> Array:
        return sphere_guide(self.node, world_position(self.node), self.radius)

    def ready(self, game: GameContext) -> None:
        self._game = game
        connect_signals(owner_of(self), self.when, self.blast)

    @handler("blast")
    def blast(self) -> int:
        """Explodes. Returns how many nodes were hurt."""
        if self.spent or not self.enabled:
            return 0
        self.spent = True
        centre = world_position(self.node)
        owner = owner_of(self)
        if self.push:
            for body in self.node.tree.of_type(RigidBody):
                if body is not owner and (strength := self._strength_at(body)):
                    velocity = normalized(world_position(body) - centre) * self.push * strength
                    body.apply_impulse((velocity * body.mass)[: body.dimension].tolist())
        wanted = set(split_names(self.groups))
        count = 0
        for health in enabled_behaviors(Health, self.node):
            victim = health.creature
            is_wanted = not wanted or wanted.intersection(victim.groups + health.node.groups)
            if is_wanted and (self.self_ or victim is not owner) and nearest_spatial(victim):
                was_hurt = health.damage(self.damage * self._strength_at(victim), centre)
                if was_hurt:
                    count += 1
        self.emit("blasted", count)
        return count

    def _is_in_reached_layer(self, victim: Node) -> bool:
        """A victim with no body counts as being in the default layer."""
        body = body_of(victim)
        own = body.collision_filter if body else CollisionFilter()
        return self.reaches is None or not own.layers.isdisjoint(self.reaches)

    def _strength_at(self, victim: Node) -> float:
        centre, spot = world_position(self.node), world_position(victim)
        distance = math.dist(centre, spot)
        if distance > self.radius or not self._is_in_reached_layer(victim):
            return 0.0
        lift = up_vector(victim) * _FLOOR_CLEARANCE_METRES * units_per_metre(victim)
        if not self.through_walls and not has_line_of_sight(
            self._game, self.node, victim, self.blocked_by, centre + lift, spot + lift
        ):
            return 0.0
        return 1 - distance / self.radius if self.falloff == "linear" and self.radius else 1.0
