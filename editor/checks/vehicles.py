"""Checks for vehicles that will not drive as expected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from editor.checks.rule import Rule
from editor.values import write
from runtime.nodes.cameras import Camera
from runtime.nodes.controller import CharacterController
from runtime.nodes.vehicle import Vehicle3D

if TYPE_CHECKING:
    from editor.transaction import Transaction


class SharedControls(Rule):
    code = "shared-controls"
    subject = Vehicle3D
    fix_label = "Drive the Car"

    def warning(self, vehicle: Vehicle3D) -> str:
        conflicts = _rivals(vehicle)
        if not conflicts:
            return ""
        return f"'{vehicle.move_action}' also works {conflicts[0].path}, so both will move at once."

    def can_fix(self, vehicle: Vehicle3D) -> bool:
        return not any(node.key.inner for node in (*_rivals(vehicle), *vehicle.tree.of_type(Camera)))

    def fix(self, transaction: Transaction, vehicle: Vehicle3D) -> None:
        """Disables the conflicting controllers, and makes the vehicle's camera current if it has one."""
        for controller in _rivals(vehicle):
            write(transaction, controller, ("props", "enabled"), False)
        cameras = vehicle.tree.of_type(Camera)
        vehicle_camera = next((camera for camera in cameras if vehicle.parent in list(camera.lineage())), None)
        if not vehicle_camera:
            return
        for camera in cameras:
            if camera.current != (camera is vehicle_camera):
                write(transaction, camera, ("props", "current"), camera is vehicle_camera)


def _rivals(vehicle: Vehicle3D) -> list[CharacterController]:
    if not vehicle.enabled or not vehicle.move_action:
        return []
    controllers = vehicle.tree.of_type(CharacterController)
    return [it for it in controllers if it.enabled and it.move_action == vehicle.move_action]
