"""Converts joints. Godot measures limits from the pose that a joint starts in, and has no ropes."""

import math

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode, Link
from diorama.runtime.export.godot.transforms import set_matrix
from diorama.runtime.export.godot.values import vector
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

_MAX_GAP = {3: 0.01, 2: 1.0}
_PIN_SPACING = 200.0  # px between the two pins or grooves that keep a 2D body from turning
_ENDLESS = 100_000.0
_MOTOR_IMPULSE_PER_KG = 10.0


def convert_joint(node: LevelNode, context: Context) -> GodotNode | None:
    """Returns the joint, or None if Godot can't join its bodies."""
    joint = node["joint"]
    ends = [context.nodes[joint[end]] for end in ("body", "target")]
    if any(end["body"]["kind"] == "area" or "tiles" in end for end in ends):
        context.warn(node, "A joint to an area or a tile map is left out, since Godot joins only bodies.")
        return None
    if joint["type"] in ("rope", "spring"):
        return _distance_joint(joint, context)
    gap = np.subtract(joint["worldAnchor"], joint["worldTargetAnchor"])
    if joint["type"] == "prismatic":
        gap = gap - np.multiply(joint["worldAxis"], joint["position"])
    if np.linalg.norm(gap) > _MAX_GAP[context.dimension]:
        context.warn(
            node, "A joint's anchors are apart. Godot holds its bodies as they stand, without closing the gap."
        )
    is_hinge_3d = joint["type"] == "revolute" and context.dimension == 3
    if is_hinge_3d and any(abs(limit) > math.pi + 1e-3 for limit in _limits_from_start(joint)):
        context.warn(node, "A hinge's 'limits' are cut to half a turn each way, which is the most that Godot's hold.")
    converted = _joint_3d(joint, ends[0]["body"]) if context.dimension == 3 else _joint_2d(joint, context)
    if joint["type"] != "prismatic":
        context.warn_if_changed(node, ["motorStrength"], "is left out, and a hinge's motor holds its speed")
    elif joint["motorSpeed"]:
        converted.add(_slide_motor(joint, context))
    return converted


def _joint(type_name: str, joint: Json) -> GodotNode:
    converted = GodotNode(type_name, node_a=Link(joint["target"]), node_b=Link(joint["body"]))
    exclusion = "exclude_nodes_from_collision" if type_name.endswith("3D") else "disable_collision"
    converted.set(exclusion, not joint["collide"], True)
    return converted


def _frame(origin: list[float], axis: list[float] | None = None, column: int = 0) -> Array:
    """Returns a matrix at `origin`, with one of its own axes along `axis`."""
    matrix = np.eye(4)
    matrix[:3, 3] = in_3d(origin)
    if axis and len(axis) == 2:
        matrix[:2, :2] = [[axis[1], axis[0]], [-axis[0], axis[1]]]  # a groove runs along y
    elif axis:
        along = normalized(np.array(axis))
        across = normalized(rotations.cross(np.eye(3)[np.argmin(np.abs(along))], along))
        matrix[:3, :3] = np.roll(np.column_stack([along, across, rotations.cross(along, across)]), column, axis=1)
    return matrix


def _limits_from_start(joint: Json) -> list[float]:
    return [limit - joint["position"] for limit in joint["limits"] or ()]


def _joint_3d(joint: Json, body: Json) -> GodotNode:
    types = {"revolute": "HingeJoint3D", "prismatic": "SliderJoint3D", "spherical": "PinJoint3D"}
    converted = _joint(types.get(joint["type"], "Generic6DOFJoint3D"), joint)  # which locks every axis by default
    converted.own_matrix = _frame(joint["anchor"], joint.get("axis"), 2 if joint["type"] == "revolute" else 0)
    if joint["type"] == "prismatic":
        low, high = _limits_from_start(joint) or (-_ENDLESS, _ENDLESS)
        converted.set("linear_limit/upper_distance", high)
        converted.set("linear_limit/lower_distance", low)
    elif joint["type"] == "revolute":
        if limits := _limits_from_start(joint):  # Godot's hinges turn clockwise
            converted.set("angular_limit/enable", True, False)
            converted.set("angular_limit/upper", min(-limits[0], math.pi))
            converted.set("angular_limit/lower", max(-limits[1], -math.pi))
        converted.set("motor/enable", joint["motorSpeed"] != 0, False)
        if joint["motorSpeed"]:
            converted.set("motor/target_velocity", -joint["motorSpeed"], 1.0)
            converted.set("motor/max_impulse", body.get("mass", 1.0) * _MOTOR_IMPULSE_PER_KG, 1.0)
    return converted


def _joint_2d(joint: Json, context: Context) -> GodotNode:
    if joint["type"] == "prismatic":
        return _slide_2d(joint, context.nodes[joint["body"]]["body"]["centerOfMass"])
    converted = _joint("PinJoint2D", joint)
    converted.own_matrix = _frame(joint["anchor"])
    if joint["type"] == "fixed":
        second = _joint("PinJoint2D", joint)
        second.name = "SecondPin"
        set_matrix(second, _frame([_PIN_SPACING, 0]), 2)
        return converted.add(second)
    if joint["limits"] or joint["motorSpeed"]:
        converted.set("script", context.files.script("hinge_drive"))
        converted.set("speed", joint["motorSpeed"], 0.0)
    if limits := _limits_from_start(joint):
        converted.set("has_limits", True, False)
        converted.set("lower", limits[0], 0.0)
        converted.set("upper", limits[1], 0.0)
    return converted


def _slide_2d(joint: Json, centre_of_mass: list[float]) -> GodotNode:
    """Returns two grooves. The first is at the centre of mass, where Godot solves it best."""
    low, high = _limits_from_start(joint) or (-_ENDLESS / 10, _ENDLESS / 10)
    first, second = grooves = _joint("GrooveJoint2D", joint), _joint("GrooveJoint2D", joint)
    for groove in grooves:
        groove.set("length", max(high - low, 0.01))
        groove.set("initial_offset", -low)
    first.own_matrix = _frame(centre_of_mass, joint["axis"]) @ _frame([0, low])
    second.name = "SecondGroove"
    set_matrix(second, _frame([0, _PIN_SPACING]), 2)
    return first.add(second)


def _slide_motor(joint: Json, context: Context) -> GodotNode:
    return GodotNode(
        "Node",
        "Motor",
        script=context.files.script("slide_motor"),
        body=Link(joint["body"]),
        target=Link(joint["target"]),
        axis=vector(in_3d(joint["axis"])),
        speed=joint["motorSpeed"],
        strength=joint["motorStrength"],
    )


def _distance_joint(joint: Json, context: Context) -> GodotNode:
    converted = GodotNode(
        "Node",
        script=context.files.script("distance_joint"),
        body=Link(joint["body"]),
        target=Link(joint["target"]),
        anchor=vector(in_3d(joint["anchor"])),
        target_anchor=vector(in_3d(joint["targetAnchor"])),
        length=joint["length"],
    )
    converted.set("bodies_collide", joint["collide"], True)
    if joint["type"] == "spring":
        converted.set("is_spring", True, False)
        converted.set("stiffness", joint["stiffness"], 0.0)
        converted.set("damping", joint["damping"], 0.0)
    return converted
