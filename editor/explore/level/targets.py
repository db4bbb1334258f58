"""Sorts a level's triggers and pickups into what the player should reach, and what it should keep out of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from diorama.editor.explore.findings import TargetKind
from diorama.editor.explore.groups import OUT_OF_BOUNDS_GROUP, TARGET_GROUP
from diorama.editor.explore.jumps.abilities import Abilities
from diorama.runtime.behaviors.rules.checkpoint import Checkpoint
from diorama.runtime.behaviors.rules.damage_on_contact import DamageOnContact
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.rules.interactable import Interactable
from diorama.runtime.behaviors.rules.pickups import Pickup
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Box, Rect
from diorama.runtime.nodes.core.node import Node, behaviors_of, script_nodes_of
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Area, Body, StaticBody
from diorama.runtime.nodes.protocols import B
from diorama.runtime.tree.connections.declared import Connection

_ENDING_HANDLERS = {"win", "changeScene"}
_DEADLY_HANDLERS = {"lose", "restart"}
_DEADLY_TO_RECEIVER = {"kill", "respawn", "queueFree"}
_MARK_METRES = 0.25  # how near the player must come to a marked node that has no collider
_INSCRIBED = 0.55  # half the side of a cube that fits in a sphere of radius 1, or a little less


SIGNALS = {
    TargetKind.PICKUP: "collected",
    TargetKind.CHECKPOINT: "reached",
    TargetKind.INTERACTABLE: "interacted",
    TargetKind.TRIGGER: "triggerEnter",
}


class Harm(Enum):
    NONE = 0
    HURTS = 1
    KILLS = 2


@dataclass(frozen=True, eq=False)
class Target:
    path: str
    kind: TargetKind
    position: Array  # in the scene
    box: Array  # the lowest and highest ground coordinates of feet that are sure to touch it
    outer_box: Array  # those of feet that may touch it
    ends_level: bool = False
    action: str = ""  # the button that uses it
    group: str = ""  # whom it answers, if that is a group that the player is not in

    @property
    def is_switch(self) -> bool:
        """Whether touching it may be what opens a door."""
        return self.kind in (TargetKind.TRIGGER, TargetKind.INTERACTABLE) and not self.ends_level


def find_targets(game: Game, player: Body, abilities: Abilities, marked: Sequence[Node]) -> list[Target]:
    """Returns them in the order of the tree. Those that only another body can reach, such as a boat, are included."""
    own = set(player.walk())
    nodes = (it for it in game.tree.root.walk() if isinstance(it, Spatial) and not it.is_template and it not in own)
    targets = []
    for node in nodes:
        kind, group, action = _role_of(node, game, player)
        if not kind and (node in marked or TARGET_GROUP in node.groups):
            kind = TargetKind.MARKED
        if kind:
            centre, box, outer_box = touch_boxes(node, kind, game, player, abilities)
            ends_level = any(it.declared["handler"] in _ENDING_HANDLERS for it in _connections(node, game))
            group = "" if group in player.groups else group
            targets.append(Target(node.path, kind, centre, box, outer_box, ends_level, action, group))
    return targets


def harm_of(body: Body, game: Game, player: Body) -> Harm:
    """Returns what touching a body does to the player."""
    harm = Harm.NONE
    health, hitbox = Health.find_in_ancestors(player), _behavior(body, DamageOnContact)
    if health and hitbox and hitbox.enabled and hitbox.target_group in ("", *player.groups):
        harm = Harm.KILLS if hitbox.amount >= health.max else Harm.HURTS
    for connection in _player_triggers(body, game, player):
        handler = connection.declared["handler"]
        is_to_player = any(player in it.self_and_ancestors() for it in connection.receivers())
        if handler in _DEADLY_HANDLERS or (is_to_player and handler in _DEADLY_TO_RECEIVER):
            return Harm.KILLS
        if harm is Harm.NONE and (handler == "loseLife" or (is_to_player and handler == "damage")):
            harm = Harm.HURTS
    return harm


def touch_boxes(
    node: Spatial, kind: TargetKind, game: Game, player: Body, abilities: Abilities
) -> tuple[Array, Array, Array]:
    """Returns where a target is in the scene now, and its `box` and `outer_box`."""
    layout = abilities.layout
    half_player = np.array([abilities.radius, abilities.radius, abilities.height / 2])
    to_middle = layout.to_ground(np.array(player.up)) * (0, 0, abilities.height / 2)
    centre = node.world_matrix[:3, 3]
    if kind is TargetKind.INTERACTABLE and (interactable := _behavior(node, Interactable)):
        to_middle += layout.to_ground(player.rigid_pose[:3] - game.physics.bounds_of(player).mean(axis=0))
        outer = np.full(3, interactable.range)
        inner = outer * _INSCRIBED
    elif isinstance(node, Body) and game.physics.has_body(node):
        bounds = game.physics.bounds_of(node)
        centre, half = bounds.mean(axis=0), np.abs(layout.to_ground(np.ptp(bounds, axis=0))) / 2
        outer = half + half_player
        if isinstance(node, Area):
            is_boxy = isinstance(game.physics.shape_of(node).shape, Box | Rect)
            inner = half * (0.95 if is_boxy else 0.6) + half_player * (0.5, 0.5, 0.8)
        else:
            outer += abilities.radius / 4
            inner = outer - (abilities.radius, abilities.radius, 0)
    else:
        inner = outer = half_player + _MARK_METRES * abilities.metre
    feet = layout.to_ground(centre) - to_middle
    return centre, np.array([feet - inner, feet + inner]), np.array([feet - outer, feet + outer])


def _role_of(node: Spatial, game: Game, player: Body) -> tuple[TargetKind | None, str, str]:
    """Returns a node's kind of target, the group that it answers, and its action."""
    if OUT_OF_BOUNDS_GROUP in node.groups:
        return TargetKind.OUT_OF_BOUNDS, "", ""
    if isinstance(node, Body) and harm_of(node, game, player) is not Harm.NONE:
        return None, "", ""
    if pickup := _behavior(node, Pickup):
        return TargetKind.PICKUP, pickup.collector_group, ""
    if checkpoint := _behavior(node, Checkpoint):
        return TargetKind.CHECKPOINT, checkpoint.group, ""
    if interactable := _behavior(node, Interactable):
        return TargetKind.INTERACTABLE, interactable.actor_group, interactable.action
    if isinstance(node, Area | StaticBody) and any(_player_triggers(node, game, player)):
        return TargetKind.TRIGGER, "", ""
    return None, "", ""


def _behavior(node: Node, kind: type[B]) -> B | None:
    return next((it for it in behaviors_of(node) if isinstance(it, kind)), None)


def _connections(node: Node, game: Game) -> list[Connection]:
    emitters = dict.fromkeys([node, *script_nodes_of(node)])
    return [it for emitter in emitters for it in game.tree.connections.declared_from(emitter)]


def _player_triggers(body: Body, game: Game, player: Body) -> Iterator[Connection]:
    for connection in _connections(body, game):
        is_for_player = connection.declared["filter"]["group"] in ("", *player.groups) and body.meets(player)
        if connection.declared["signal"] == "triggerEnter" and is_for_player:
            yield connection
