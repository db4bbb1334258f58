"""The Mount behaviour, with which the player gets on a horse or into a vehicle."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from diorama.runtime.behaviors.behavior_fields import Offset, node_link
from diorama.runtime.behaviors.helpers import behavior_warning, sphere_guide
from diorama.runtime.behaviors.world_transform import (
    heading_of,
    set_world_transform,
    units_per_metre,
    world_direction,
    world_position,
)
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.base import BodyController, controllers_of
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.text import Text

_MOUNTED_RIDER_PROPS = {"enabled": False, "visible": False, "gravityScale": 0.0}


class Mount(Behavior):
    """Lets a rider get on its parent and drive that. The rider's body rides along, hidden and touching nothing."""

    category = "Physical"
    signals = ("mounted", "dismounted")
    readable = ("mounted",)

    rider = node_link("The player's body.")
    steed = node_link("What is ridden.", "..")
    drive = node_link("The steed's controller or vehicle. Empty is its first.")
    walk = node_link("The rider's controller. Empty is its first.")
    skin = Text("Skin", "The name of the rider's child that moves to the saddle. Empty is none.")
    saddle = node_link("Where that sits. Empty is the steed itself.")
    skin_on_saddle = Offset((0.0, 0.0, 0.0), "The skin's position there.")
    skin_on_rider = Offset((0.0, 0.0, 0.0), "Its position back on the rider. At zero, where it was.")
    dismount_at = Offset((1.8, 0.3, 0.0), "Where the rider gets off, along the steed's own axes.")

    mounted = False
    _moved_skin: tuple[Spatial, Any, Any] | None = None  # the skin, with the position and rotation that it had

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.rider or ((rider := self.find(self.rider)) and not isinstance(rider, Body)):
            yield behavior_warning("no-rider", "Mount does nothing until 'rider' leads to the player's body.", "rider")

    def guide(self) -> Array | None:
        steed = self.find(self.steed)
        return sphere_guide(steed, self._dismount_position(steed), 0.3 * units_per_metre(steed)) if steed else None

    def update(self, game: GameContext) -> None:
        if self.mounted and (pair := self._rider_and_steed):
            rider, steed = pair
            set_world_transform(rider, world_position(steed))

    @handler("toggle")
    def toggle(self) -> None:
        """Gets on, or else gets off."""
        if self.mounted:
            self.dismount()
        else:
            self.mount()

    @handler("mount")
    def mount(self) -> None:
        """Puts the rider on the steed."""
        if self.mounted or not self.enabled or not (pair := self._rider_and_steed):
            return
        rider, steed = pair
        if not rider.enabled:
            return
        self.mounted = True
        self._saved_rider_props = {name: rider.get(name) for name in _MOUNTED_RIDER_PROPS if name in rider.fields}
        self._stop_and_set_props(rider, {name: _MOUNTED_RIDER_PROPS[name] for name in self._saved_rider_props})
        if isinstance(skin := rider.tree.find(self.skin, rider), Spatial) and skin.parent is rider:
            self._moved_skin = (skin, skin.position, skin.get("rotation"))
            _reparent_skin(skin, self.find(self.saddle) or steed, self.skin_on_saddle, skin.fields["rotation"].default)
        self._switch_controllers(rider, steed)
        self.emit("mounted", steed)

    @handler("dismount")
    def dismount(self) -> None:
        """Takes the rider off the steed."""
        if not self.mounted or not (pair := self._rider_and_steed):
            return
        rider, steed = pair
        self.mounted = False
        set_world_transform(rider, self._dismount_position(steed))
        self._stop_and_set_props(rider, self._saved_rider_props)
        if self._moved_skin and self._moved_skin[0] in rider.tree:
            skin, position, rotation = self._moved_skin
            _reparent_skin(
                skin, rider, self.skin_on_rider if any(self.skin_on_rider) else position, rotation, self.skin
            )
        self._moved_skin = None
        self._switch_controllers(rider, steed)
        self.emit("dismounted", steed)

    @property
    def _rider_and_steed(self) -> tuple[Body, Node] | None:
        rider, steed = self.find(self.rider), self.find(self.steed)
        return (rider, steed) if isinstance(rider, Body) and steed and rider not in steed.self_and_ancestors() else None

    def _dismount_position(self, steed: Node) -> Array:
        return world_position(steed) + world_direction(steed, self.dismount_at)

    def _stop_and_set_props(self, rider: Body, props: dict[str, Any]) -> None:
        zero_velocity = {
            name: rider.fields[name].default for name in ("linearVelocity", "velocity") if name in rider.fields
        }
        for name, value in (props | zero_velocity).items():
            rider.set(name, value)

    def _switch_controllers(self, rider: Body, steed: Node) -> None:
        walk, drive = _find_controller(self.find(self.walk), rider), _find_controller(self.find(self.drive), steed)
        if walk:
            walk.enabled = not self.mounted
            walk.is_passenger = self.mounted
        if drive:
            drive.enabled = self.mounted
        previous, active = (walk, drive) if self.mounted else (drive, walk)
        if isinstance(active, CharacterController3D):
            yaw = previous.yaw if isinstance(previous, CharacterController3D) else heading_of(steed) + math.pi
            active.take_camera(yaw)


def _find_controller(named: Node | None, body: Node) -> BodyController | None:
    return named if isinstance(named, BodyController) else next(iter(controllers_of(body)), None)


def _reparent_skin(skin: Spatial, parent: Node, position: Any, rotation: Any, name: str = "") -> None:
    name = name or skin.name
    skin.name = skin.tree.unique_child_name(name, parent) if skin.tree.find(name, parent) else name
    skin.tree.move(skin, parent, len(parent.children))
    skin.position = position
    skin.set("rotation", rotation)
    skin.tree.poses.reset_interpolation(skin.pose_slot)
