"""The Carry behaviour, with which the player picks up, holds and throws rigid bodies."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, node_link
from diorama.runtime.behaviors.helpers import check_default_actions, enabled_behaviors, sphere_guide
from diorama.runtime.behaviors.world_transform import (
    circle_guide,
    nearest_node,
    units_per_metre,
    up_vector,
    world_direction,
    world_position,
)
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.physics.bodies import BodyKind, RigidBody, body_of
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Text

_MAX_METRES_PER_SECOND = 12.0
_SPIN_DAMPING_FACTOR = 0.8  # a held body's angular velocity is multiplied by this on each step
_THROW_LIFT = 0.25


class Carry(Behavior):
    """Picks up a rigid body, carries it ahead, and drops or throws it. Put it on a child of the player."""

    category = "Physical"
    signals = ("grabbed", "dropped", "thrown")
    readable = ("held",)

    action = ReferenceField(ReferenceKind.ACTION, "grab", "Picks up the nearest thing, or drops what is held.")
    throw_action = ReferenceField(ReferenceKind.ACTION, "throw", "Throws what is held. Empty is no throwing.")
    range = Length(2.2, "How far it reaches.")
    group = Text("carryable", "What can be carried.")
    max_mass = Number(30.0, "Anything heavier stays where it is.", unit="kg", minimum=0, step=0.25)
    hold_distance = Length(1.2, "How far ahead it is held.")
    hold_height = Length(0.5, "How far above the body's centre.", minimum=-1e9)
    throw_speed = Length(9.0, "How fast it is thrown.", "/s")
    gain = Number(14.0, "How stiffly it follows the hand.", unit="/s", minimum=0, maximum=60, step=0.1)
    inherit_motion = Number(1.0, "The share of the thrower's own motion that it takes along.", minimum=0, maximum=1)
    face_path = node_link("The node whose facing is ahead. Without one, it is the body's.", "../Skin")

    held: RigidBody | None = None
    _saved_gravity_scale = 1.0

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return check_default_actions(self, "action", "throwAction")

    def guide(self) -> Array:
        hand = sphere_guide(self.node, self._hold_position, 0.15 * units_per_metre(self.node))
        return np.concatenate([circle_guide(self.node, world_position(self.node), self.range), hand])

    def apply(self, name: str) -> None:
        if not self.enabled:
            self.drop()

    def fixed_update(self, game: GameContext) -> None:
        actions = game.input.optional
        if self.held and self.held not in game.tree:
            self.held = None
        if actions.just_pressed(self.action):
            if self.held:
                self.drop()
            else:
                self.grab()
        elif (body := self.held) and actions.just_pressed(self.throw_action):
            carrier = body_of(self.node)
            motion = game.physics.velocity_of(carrier) if carrier else None
            velocity = (self._forward + up_vector(body) * _THROW_LIFT) * self.throw_speed
            velocity += motion[0] * self.inherit_motion if motion else 0
            body.linear_velocity = tuple(velocity[: body.dimension].tolist())
            self._release("thrown")
        if body := self.held:
            pull = (self._hold_position - world_position(body)) * self.gain
            pull = normalized(pull) * min(
                float(np.linalg.norm(pull)), _MAX_METRES_PER_SECOND * body.scene_units_per_metre
            )
            reach = float(np.linalg.norm(pull)) * game.dt
            if game.physics.has_body(body):
                for wall in game.physics.contacts_of(body, reach):
                    if wall.node.kind is BodyKind.STATIC:  # the 2D solver moves a body before it looks for contacts
                        pull -= wall.normal * min(float(pull @ wall.normal) + max(wall.distance, 0) / game.dt, 0)
            body.linear_velocity = tuple(pull[: body.dimension].tolist())
            body.set("angularVelocity", np.multiply(body.get("angularVelocity"), _SPIN_DAMPING_FACTOR).tolist())

    @handler("grab", incanto=Incanto.UNKNOWN)
    def grab(self) -> None:
        """Picks up the nearest body within reach."""
        taken = {it.held for it in enabled_behaviors(Carry, self.node)} | set(self.node.self_and_ancestors())
        loose = (it for it in self.node.tree.in_group(self.group) if isinstance(it, RigidBody) and it not in taken)
        body = nearest_node(
            (it for it in loose if it.enabled and it.mass <= self.max_mass), world_position(self.node), self.range
        )
        if isinstance(body, RigidBody) and self.enabled and not self.held:
            self.held = body
            self._saved_gravity_scale = body.gravity_scale
            body.gravity_scale = 0.0
            self.emit("grabbed", body)

    @handler("drop", incanto=Incanto.UNKNOWN)
    def drop(self) -> None:
        """Puts down what it carries."""
        self._release("dropped")

    def _release(self, signal: str) -> None:
        body, self.held = self.held, None
        if body and body in body.tree:
            body.gravity_scale = self._saved_gravity_scale
            self.emit(signal, body)

    @property
    def _forward(self) -> Array:
        carrier = body_of(self.node) or self.node
        if controllers := [it for it in carrier.children if isinstance(it, CharacterController2D)]:
            return np.array(in_3d(controllers[0].facing.tolist()))
        ahead = world_direction(self.find(self.face_path) or carrier)
        return normalized(ahead * (1, 0, 1)) if self.node.tree.dimension == 3 else ahead

    @property
    def _hold_position(self) -> Array:
        origin = world_position(body_of(self.node) or self.node)
        return origin + self._forward * self.hold_distance + up_vector(self.node) * self.hold_height
