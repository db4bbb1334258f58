"""Converts a body that has a Vehicle3D to a VehicleBody3D, whose wheels are raycast as Diorama's are."""

import math

from diorama.runtime.export.godot.bodies import convert_body
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.input_actions import InputActions
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.transforms import set_pose
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

_MAX_SUSPENSION_ACCELERATION = 200.0  # Godot's default limit is too low for a heavy car


def convert_vehicle(node: LevelNode, vehicle: LevelNode, actions: InputActions, context: Context) -> GodotNode:
    props = vehicle["props"]
    converted = convert_body(node, context)
    converted.type = "VehicleBody3D"
    converted.set("mass", node["body"]["mass"])  # a VehicleBody3D's default is not 1
    converted.set("script", context.files.script("vehicle"))
    converted.set("is_parked", not props["enabled"], False)
    converted.set("max_engine_force", props["engineForce"])
    converted.set("max_brake", props["brakeForce"])
    converted.set("max_steering", math.radians(props["maxSteerDeg"]))
    actions.set_on(converted, props)
    return converted.add(*(_wheel(wheel, props, node["body"]["mass"]) for wheel in props["wheels"]))


def _wheel(wheel: Json, props: Json, mass: float) -> GodotNode:
    converted = GodotNode("VehicleWheel3D")
    set_pose(converted, {"position": wheel["position"], "rotation": [0, 0, 0, 1]})
    converted.set("use_as_traction", wheel["drive"], False)
    converted.set("use_as_steering", wheel["steer"], False)
    converted.properties |= {
        "wheel_radius": wheel["radius"],
        "wheel_rest_length": wheel["rest"],
        "wheel_friction_slip": props["friction"],
        "suspension_travel": props["maxTravel"],
        "suspension_stiffness": props["suspensionStiffness"],
        "suspension_max_force": mass * _MAX_SUSPENSION_ACCELERATION,
        "damping_compression": props["suspensionCompression"],
        "damping_relaxation": props["suspensionRelaxation"],
    }
    return converted
