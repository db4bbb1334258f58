"""Vehicles that won't drive as expected."""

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
        rivals = _rivals(vehicle)
        return f"'{vehicle.move_action}' also works {rivals[0].path}, so both will move at once." if rivals else ""

    def can_fix(self, vehicle: Vehicle3D) -> bool:
        return not any(node.key.inner for node in (*_rivals(vehicle), *vehicle.tree.of_type(Camera)))

    def fix(self, transaction: Transaction, vehicle: Vehicle3D) -> None:
        """If the car has a camera, that becomes the current one."""
        for controller in _rivals(vehicle):
            write(transaction, controller, ("props", "enabled"), False)
        cameras = vehicle.tree.of_type(Camera)
        own = next((camera for camera in cameras if vehicle.parent in list(camera.lineage())), None)
        for camera in cameras if own else ():
            if camera.current != (camera is own):
                write(transaction, camera, ("props", "current"), camera is own)


def _rivals(vehicle: Vehicle3D) -> list[CharacterController]:
    controllers = vehicle.tree.of_type(CharacterController) if vehicle.enabled and vehicle.move_action else []
    return [it for it in controllers if it.enabled and it.move_action == vehicle.move_action]
