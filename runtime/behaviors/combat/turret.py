"""The FaceTarget and Turret behaviours, which turn toward the nearest node of a group and shoot at it."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length, Offset, node_link, seconds_field
from diorama.runtime.behaviors.combat.ballistics import ballistic_aim, ballistic_path, max_range_aim
from diorama.runtime.behaviors.combat.clones import check_clone_parent
from diorama.runtime.behaviors.combat.prefab_shelf import PrefabShelf
from diorama.runtime.behaviors.combat.projectile import Projectile, path_segments
from diorama.runtime.behaviors.helpers import behavior_warning, count_down
from diorama.runtime.behaviors.line_of_sight import has_line_of_sight
from diorama.runtime.behaviors.motion.base import turn_speed_field
from diorama.runtime.behaviors.rules.health import Health, living_in_group
from diorama.runtime.behaviors.world_transform import (
    circle_guide,
    look_along,
    nearest_node,
    nearest_spatial,
    set_world_transform,
    turn_toward,
    up_vector,
    world_direction,
    world_position,
)
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node, behaviors_of
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice, Text

_AIM_TOLERANCE = math.radians(3)
_MAX_FLIGHT_SECONDS = 30


class _TargetTracker(Behavior):
    category = "Combat"

    target_group = Text("enemy", "It takes the nearest living one of these.")
    range = Length(6.0, "How far it reaches.")
    require_sight = Flag(False, "Passes over those behind a static body.")
    blocked_by = BlockingLayers("its sight", when=lambda it: it.require_sight)

    target: Node | None = None

    def update_target(self, game: GameContext) -> Node | None:
        here = world_position(self.node)
        previous = self.target
        near = (
            it
            for it in living_in_group(self.node, self.target_group)
            if math.dist(here, world_position(it)) <= self.range
        )
        self.target = nearest_node(
            (it for it in near if not self.require_sight or has_line_of_sight(game, self.node, it, self.blocked_by)),
            here,
        )
        if self.target and self.target is not previous:
            self.emit("acquired", self.target)
        elif previous and not self.target:
            self.emit("lost")
        return self.target

    def guide(self) -> Array:
        return circle_guide(self.node, world_position(self.node), self.range)


class FaceTarget(_TargetTracker, incanto=Incanto.UNKNOWN):
    """Turns toward the nearest of a group, and says when it is pointing at it."""

    signals = ("acquired", "aimed", "lost")
    readable = ("target", "is_aimed")

    target_group = Text("player", "It takes the nearest living one of these.")
    face_path = node_link("The node that turns. Empty is this one.")
    turn_speed = Number(6.0, "How fast it turns.", unit="rad/s", minimum=0, step=0.1)
    tolerance_deg = Number(3.0, "How near counts as pointing at it.", unit="°", minimum=0, maximum=180, step=0.25)

    is_aimed = False

    def fixed_update(self, game: GameContext) -> None:
        pivot = nearest_spatial(self.find(self.face_path) or self.node)
        was_aimed = self.is_aimed
        self.is_aimed = False
        target = self.update_target(game)
        if target and pivot:
            angle_left = turn_toward(pivot, world_position(target) - world_position(pivot), self.turn_speed * game.dt)
            self.is_aimed = math.degrees(angle_left) <= self.tolerance_deg
            if self.is_aimed and not was_aimed:
                self.emit("aimed", target)


def _fires_clones(turret: Turret) -> bool:
    return bool(turret.shelf)


class Turret(_TargetTracker):
    """Shoots the nearest of a group: at once, or with clones from a PrefabShelf, which it can lob."""

    signals = ("acquired", "fired", "lost")
    readable = ("target", "shots")

    damage = Number(10.0, "What each shot takes.", minimum=0, step=0.25, when=lambda it: not it.shelf)
    cooldown = seconds_field(0.6, "Between shots.")
    shelf = node_link("The PrefabShelf that holds its shot. Without one, it hits at once.")
    prefab = Text("", "The shot's name on the shelf. It needs a Projectile.", when=_fires_clones)
    into = node_link("The shots' parent. Empty is the turret's.", when=_fires_clones)
    muzzle = Offset((0.0, 0.0, 0.0), "Where shots start, along the barrel's own axes.", when=_fires_clones)
    arc = Choice("flat", ["flat", "low", "high"], "Straight at the target, or lobbed onto it.", when=_fires_clones)
    face_path = node_link("The barrel, which turns toward the target. It fires once that points there.")
    turn_speed = turn_speed_field()

    shots = 0
    _cooldown_left = 0.0

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        holder, shelf = self.find(self.shelf), self._shelf
        if holder and not shelf:
            yield behavior_warning("no-template", f"'shelf' leads to {holder.path}, which has no PrefabShelf.", "shelf")
        elif shelf and not shelf.template(self.prefab):
            yield behavior_warning("no-template", shelf.missing_template_message(self.prefab), "prefab")
        elif shelf and self.arc != "flat" and not ((projectile := self._projectile) and projectile.gravity > 0):
            message = f"'arc' is {self.arc}, but '{self.prefab}' has no Projectile with gravity to arc against."
            yield Diagnostic("error", "no-arc", message, ("script", "props", "arc"))
        yield from check_clone_parent(self.node, self.find(self.into))

    def trajectory(self, point: Array) -> Array:
        """Returns the position after each step of a shot fired at `point` now, until the shot has passed it."""
        dimension = self.node.tree.dimension
        projectile = self._projectile
        start = self._muzzle_position
        if not projectile:
            return np.array([start, point])[:, :dimension]
        heading = self._aim_direction(point)[:dimension]
        to_point = (point - start)[:dimension]
        up = up_vector(self.node)[:dimension]
        along = to_point if self.arc == "flat" else to_point - up * (to_point @ up)

        def is_past(at: Array) -> bool:
            offset = at - start[:dimension]
            return bool(offset @ along >= to_point @ along or offset @ up < min(to_point @ up, 0) - self.range)

        return ballistic_path(
            start[:dimension], heading, projectile.speed, projectile.gravity, _MAX_FLIGHT_SECONDS, is_past
        )

    def guide(self) -> Array:
        """Returns the range circle, and the path of a shot at the nearest target or else at the range's edge."""
        here = world_position(self.node)
        target = nearest_node(living_in_group(self.node, self.target_group), here, self.range)
        point = world_position(target) if target else here + world_direction(self._barrel or self.node) * self.range
        return np.concatenate([super().guide(), path_segments(self.trajectory(point))])

    def fixed_update(self, game: GameContext) -> None:
        self._cooldown_left = count_down(self._cooldown_left, game.dt)
        if not (target := self.update_target(game)):
            return
        point = world_position(target)
        if barrel := self._barrel:
            if turn_toward(barrel, point - world_position(barrel), self.turn_speed * game.dt) > _AIM_TOLERANCE:
                return
            if self.arc != "flat" and self._projectile and "flipX" not in barrel.fields:
                look_along(barrel, self._aim_direction(point))
        if not self._cooldown_left:
            self._cooldown_left = self.cooldown
            self.shots += 1
            self._fire(target)
            self.emit("fired", target)

    def _fire(self, target: Node) -> None:
        if shelf := self._shelf:
            start, heading = self._muzzle_position, self._aim_direction(world_position(target))

            def launch(shot: Node) -> None:
                set_world_transform(shot, start)
                look_along(shot, heading)
                if projectile := Projectile.find_on_node(shot):
                    projectile.aim(heading.tolist())

            if shelf.template(self.prefab):
                shelf.make(self.prefab, self.find(self.into) or self.node.parent, launch)
        elif health := Health.find_on_node(target):
            health.damage(self.damage, world_position(self.node))

    def _aim_direction(self, point: Array) -> Array:
        dimension = self.node.tree.dimension
        projectile = self._projectile
        start, end = self._muzzle_position[:dimension], point[:dimension]
        if self.arc == "flat" or not projectile:
            return normalized(point - self._muzzle_position)
        heading = ballistic_aim(
            start, end, projectile.speed, projectile.gravity, "low" if self.arc == "low" else "high"
        )
        if heading is None:
            heading = max_range_aim(start, end)
        return np.array(in_3d(heading.tolist()))

    @property
    def _barrel(self) -> Spatial | None:
        barrel = self.find(self.face_path)
        return barrel if isinstance(barrel, Spatial) else None

    @property
    def _muzzle_position(self) -> Array:
        return world_position(self.node) + world_direction(self._barrel or self.node, self.muzzle)

    @property
    def _shelf(self) -> PrefabShelf | None:
        holder = self.find(self.shelf)
        return next((it for it in behaviors_of(holder) if isinstance(it, PrefabShelf)), None) if holder else None

    @property
    def _projectile(self) -> Projectile | None:
        template = self._shelf.template(self.prefab) if self._shelf else None
        return Projectile.find_on_node(template) if template else None
