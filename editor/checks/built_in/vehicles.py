"""Checks for vehicles that will not drive as expected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.editor.checks.check import Check
from diorama.editor.document.property_layers import write_value
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


class SharedControls(Check):
    id = "shared-controls"
    node_type = Vehicle3D
    order = 140
    fix_label = "Control Only the Car"

    def warning(self, vehicle: Vehicle3D, physics: PhysicsWorld) -> str:
        conflicts = _conflicting_controllers(vehicle)
        if not conflicts:
            return ""
        return f"'{vehicle.move_action}' also works {conflicts[0].path}, so both will move at once."

    def can_fix(self, vehicle: Vehicle3D) -> bool:
        return not any(node.key.inner for node in (*_conflicting_controllers(vehicle), *vehicle.tree.of_type(Camera)))

    def fix(self, transaction: Transaction, vehicle: Vehicle3D, physics: PhysicsWorld) -> None:
        """Disables the conflicting controllers, and makes the vehicle's camera current if it has one."""
        for controller in _conflicting_controllers(vehicle):
            write_value(transaction, controller, ("props", "enabled"), False)
        cameras = vehicle.tree.of_type(Camera)
        vehicle_camera = next(
            (camera for camera in cameras if vehicle.parent in list(camera.self_and_ancestors())), None
        )
        if not vehicle_camera:
            return
        for camera in cameras:
            if camera.current != (camera is vehicle_camera):
                write_value(transaction, camera, ("props", "current"), camera is vehicle_camera)


def _conflicting_controllers(vehicle: Vehicle3D) -> list[CharacterController]:
    if not vehicle.enabled or not vehicle.move_action:
        return []
    controllers = vehicle.tree.of_type(CharacterController)
    return [it for it in controllers if it.enabled and it.move_action == vehicle.move_action]
