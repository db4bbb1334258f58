"""The Health behaviour: hit points, and knockback, stagger and invulnerability after a hit."""

from __future__ import annotations

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, parent_flag, seconds_field
from diorama.runtime.behaviors.helpers import count_down
from diorama.runtime.behaviors.rules.knockback import Knockback
from diorama.runtime.behaviors.world_transform import nearest_spatial, world_position
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.nodes.controllers.base import controllers_of
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number

_AMOUNT = Number(1.0, "amount")


def _has_knockback(health: Health) -> bool:
    return bool(health.knockback or health.knock_up)


class Health(Behavior):
    """Hit points. A hit can shove its node, stagger it and leave it immune for a while.

    Once dead, it stays dead until it is revived.
    """

    category = "State"
    signals = ("damaged", "healed", "healthChanged", "died", "revived", "staggerEnded")
    readable = ("current", "is_dead", "invulnerable_remaining", "staggered", "knocked")
    saved = ("current", "is_dead")

    max = Number(100.0, "Its full health.", minimum=0, step=0.5, required=True)
    invulnerable_for = seconds_field(0.0, "How long it is safe after a hit.")
    regen_per_sec = Number(0.0, "How fast it heals by itself.", unit="/s", minimum=0, step=0.1, incanto=Incanto.UNKNOWN)
    regen_delay = seconds_field(
        0.0, "How long after a hit that starts.", when=lambda it: it.regen_per_sec, incanto=Incanto.UNKNOWN
    )
    free_on_death = Flag(False, "Removes the node when it dies.")
    free_parent = parent_flag("freeParent", "Removes its parent instead.", lambda it: it.free_on_death)
    knockback = Length(0.0, "How fast a hit shoves it away. It goes half as far as that speed would take it.", "/s")
    knockback_seconds = seconds_field(0.15, "How long the shove takes to fade.", when=lambda it: it.knockback)
    knock_up = Length(0.0, "The upward speed of the hop that a hit gives it.", "/s")
    stagger_seconds = seconds_field(0.0, "How long a hit stops its movers and its controller.")
    apply_knockback = Flag(
        True, "When off, a script of your own reads the kick and moves the body.", when=_has_knockback
    )

    current = 0.0
    is_dead = False
    staggered = False
    invulnerable_remaining = 0.0
    hit_direction = np.zeros(3)  # away from the source of the last hit

    _creature: Node | None = None
    _knockback_motion: Knockback | None = None
    _stagger_left = 0.0
    _regen_delay_left = 0.0

    @classmethod
    def find_in_ancestors(cls, node: Node) -> Health | None:
        """Returns the Health of the creature that a node is part of. The upward search stops at a moving body."""
        for above in node.self_and_ancestors():
            is_body = isinstance(above, Body)
            if not (above.parent or is_body or above is node):
                break
            if isinstance(above.behavior, cls):
                return above.behavior
            for child in above.children:
                if isinstance(child.behavior, cls) and child.behavior.creature is above:
                    return child.behavior
            if isinstance(above, Body) and above.is_movable_body:
                break
        return None

    @property
    def creature(self) -> Node:
        """The node whose health this is: the behaviour's own, or the parent if that node only holds the behaviour."""
        return self._creature or (self.node.parent if self.node.parent and self._belongs_to_parent() else self.node)

    @property
    def can_be_hurt(self) -> bool:
        return not (self.is_dead or self.invulnerable_remaining) and self.enabled

    @property
    def knocked(self) -> bool:
        return self.kick_velocity is not None

    @property
    def kick_velocity(self) -> Array | None:
        return self._knockback_motion.velocity if self._knockback_motion else None

    def take_lift(self) -> float:
        """Returns the upward speed from the last hit, and resets it to zero."""
        return self._knockback_motion.take_lift() if self._knockback_motion else 0.0

    def ready(self, game: GameContext) -> None:
        self._creature = self.creature
        self._set_current(self.max)

    def restored(self, game: GameContext) -> None:
        self._set_current(self.current)
        self._free_if_dead()

    def apply(self, name: str) -> None:
        if name == "max" and self._creature:
            self._set_current(self.current)
        elif not self.enabled:
            self._recover()

    def fixed_update(self, game: GameContext) -> None:
        self.invulnerable_remaining = count_down(self.invulnerable_remaining, game.dt)
        if self._stagger_left:
            self._stagger_left = count_down(self._stagger_left, game.dt)
            self._suspend_controllers()
        elif self.staggered:
            self._end_stagger()
        if kick := self._knockback_motion:
            kick.advance(game.dt)
            if self.apply_knockback and (mover := nearest_spatial(self.creature)):
                kick.apply_to(mover, game)
            self._knockback_motion = None if kick.is_over else kick
        if self._regen_delay_left:
            self._regen_delay_left = count_down(self._regen_delay_left, game.dt)
        elif self.regen_per_sec and self.current < self.max and not self.is_dead:
            self._set_current(self.current + self.regen_per_sec * game.dt)

    @handler("damage", _AMOUNT, optional=1)
    def damage(self, amount: float = 1.0, source: Array | None = None) -> bool:
        """Takes health away. Returns whether the hit landed. `source` is the world position that it came from."""
        if not (amount > 0 and self.can_be_hurt):
            return False
        self.invulnerable_remaining = self.invulnerable_for
        self._regen_delay_left = self.regen_delay
        self._react_to_hit(source)
        self.current = max(self.current - amount, 0.0)
        is_fatal = not self.current
        self.is_dead = is_fatal
        self.emit("damaged", amount, self.current)
        self._set_current(self.current)
        if is_fatal:
            self._die()
        return True

    @handler("heal", _AMOUNT, optional=1)
    def heal(self, amount: float = 1.0) -> None:
        """Gives health back, up to the maximum."""
        if self.enabled and not self.is_dead and (gain := min(amount, self.max - self.current)) > 0:
            self._set_current(self.current + gain)
            self.emit("healed", gain, self.current)

    @handler("kill")
    def kill(self) -> None:
        """Kills the creature, even while it is invulnerable."""
        if self.enabled and not self.is_dead:
            self.is_dead = True
            self._set_current(0.0)
            self._die()

    @handler("revive", Number(1.0, "health"), optional=1)
    def revive(self, health: float = 0.0) -> None:
        """Revives the creature with the given health, or by default with full health."""
        if self.enabled:
            self.is_dead = False
            self._recover()
            self._set_current(health if health > 0 else self.max)
            self.emit("revived", self.current)

    @handler("reviveFull")
    def revive_full(self) -> None:
        """Revives the creature with full health."""
        self.revive()

    @handler("protect", Number(1.0, "seconds"), optional=1)
    def protect(self, seconds: float = 1.0) -> None:
        """Makes it invulnerable for some seconds."""
        self.invulnerable_remaining = max(self.invulnerable_remaining, seconds)

    def _set_current(self, current: float) -> None:
        self.current = min(current, self.max)
        self.emit("healthChanged", self.current, self.max)

    def _die(self) -> None:
        self.emit("died")
        self._free_if_dead()

    def _free_if_dead(self) -> None:
        if self.is_dead and self.free_on_death:  # a listener of `died` may have revived it
            freed = self.node.parent if self.free_parent and self.node.parent else self.node
            freed.queue_free()

    def _react_to_hit(self, source: Array | None) -> None:
        if self.stagger_seconds:
            self.staggered = True
            self._stagger_left = self.stagger_seconds
            self._suspend_controllers()
        away = np.zeros(3) if source is None else world_position(self.creature) - in_3d(list(source))
        away = np.where(np.abs(away) < 1e-6, 0.0, away)
        axes = (1, 1, 1) if self.node.tree.dimension == 2 else (1, 0, 1)  # in 3D, a hit pushes horizontally
        self.hit_direction = normalized(away * axes)
        if away.any() and (self.knockback or self.knock_up):
            kick = Knockback(self.hit_direction * self.knockback, self.knockback_seconds, self.knock_up)
            if self._knockback_motion:
                kick.inherit_hop(self._knockback_motion)
            self._knockback_motion = kick

    def _suspend_controllers(self) -> None:
        for driver in controllers_of(self.creature):
            driver.is_stunned = True

    def _end_stagger(self) -> None:
        self.staggered = False
        self._stagger_left = 0.0
        self.emit("staggerEnded")

    def _recover(self) -> None:
        self._knockback_motion = None
        for driver in controllers_of(self.creature):
            driver.clear_knockback()
        if self.staggered:
            self._end_stagger()

    def _belongs_to_parent(self) -> bool:
        node, parent = self.node, self.node.parent
        if self.script_node is not node:
            return False
        if not isinstance(parent, Spatial) or (isinstance(node, Body) and node.kind is not BodyKind.AREA):
            return False
        if any(isinstance(it.behavior, Health) and it is not node for it in (parent, *parent.children)):
            return False
        if isinstance(parent, Body):
            return True
        return parent.parent is not None and ((self.free_on_death and self.free_parent) or _is_only_a_holder(node))


def living_in_group(seeker: Node, group: str) -> list[Node]:
    """Returns the members of a group that are not dead, other than the seeker and its ancestors."""
    members = (it for it in seeker.tree.in_group(group) if it not in seeker.self_and_ancestors())
    return [it for it in members if not ((health := Health.find_on_node(it)) and health.is_dead)]


def _is_only_a_holder(node: Node) -> bool:
    """Returns whether a node has no group and no offset, and its subtree has no body and nothing to draw."""
    if node.groups or (isinstance(node, Spatial) and any(node.position)):
        return False
    return not any(isinstance(it, Body) or type(it).visual is not Node.visual for it in node.walk())
