"""Converts a body that has a character controller to a CharacterBody with a script."""

import math

from diorama.runtime.export.godot.bodies import collision_shapes, set_character_properties, set_layers
from diorama.runtime.export.godot.cameras import camera_rig
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.input_actions import InputActions
from diorama.runtime.export.godot.models import clip_named
from diorama.runtime.export.godot.node import GodotNode, Link
from diorama.runtime.export.godot.transforms import set_pose
from diorama.runtime.export.godot.values import Literal, Resource, string_name, vector
from diorama.runtime.level.data import LevelNode
from diorama.runtime.nodes.animation.animated_skin import FALLBACK_ANIMATIONS
from diorama.runtime.scene.json_text import Json

CONTROLLER_TYPES = ("CharacterController2D", "CharacterController3D", "Vehicle3D")

_SCRIPT_VARIABLES = {
    "maxSpeed": "max_speed",
    "sprintMultiplier": "sprint_multiplier",
    "strideLength": "stride_length",
    "airControl": "air_control",
    "jumpVelocity": "jump_velocity",
    "fallGravity": "fall_gravity",
    "jumpCutMultiplier": "jump_cut_multiplier",
    "coyoteSeconds": "coyote_seconds",
    "jumpBufferSeconds": "jump_buffer_seconds",
    "dashSpeed": "dash_speed",
    "dashSeconds": "dash_seconds",
    "dashCooldown": "dash_cooldown",
    "climbSpeed": "climb_speed",
    "wallSlideSpeed": "wall_slide_speed",
    "wallJumpPush": "wall_jump_push",
    "stompBounce": "stomp_bounce",
    "stompDamage": "stomp_damage",
}
_DROP_THROUGH = ("never", "downAndJump", "down")  # in the order of the script's enum
_STATES_LEFT_OUT = {2: ("swim",), 3: ("swim", "fall", "climb", "wallSlide")}
_RIGID_BODY_PROPS = ("friction", "restitution", "linearDamping", "angularDamping", "angularVelocity")
_STEEPEST_FLOOR = math.radians(50)
_MIN_FLOAT_HEIGHT = 0.01
_POINTING_DOWN = [1, 0, 0, 1]  # a quarter turn about x
_MOTION_MODE_FLOATING = 1
_NO_PATH = Literal('NodePath("")')


def controller_of(node: LevelNode, context: Context) -> LevelNode | None:
    controllers = [it for it in context.children[node["path"]] if it["baseType"] in CONTROLLER_TYPES]
    if len(controllers) > 1:
        context.warn(node, "A body has several controllers, and only one of them is exported.")
    return max(controllers, key=lambda it: it["props"]["enabled"]) if controllers else None


def drives_camera(controller: LevelNode) -> bool:
    props = controller["props"]
    return bool(props["enabled"] and props.get("camera", "none") != "none" and not controller["isTemplate"])


def convert_player(node: LevelNode, controller: LevelNode, actions: InputActions, context: Context) -> GodotNode:
    props = controller["props"]
    player = GodotNode(context.typed("CharacterBody")).add(*collision_shapes(node, context))
    set_layers(player, node["body"], context)
    player.set("floor_constant_speed", True)
    player.set("script", context.files.script(f"player_{context.dimension}d"))
    player.set("accepts_input", props["enabled"], True)
    for name, variable in _SCRIPT_VARIABLES.items():
        if name in props:
            player.set(variable, float(props[name]))
    player.set("max_jumps", int(props["maxJumps"]))
    actions.set_on(player, props)
    if context.dimension == 3:
        _set_3d_properties(player, node, controller, context)
    else:
        set_character_properties(player, node["props"], 2)
        player.set("motion_mode", _MOTION_MODE_FLOATING if props["mode"] == "topDown" else 0, 0)
        player.set("step_height", node["props"]["stepHeight"])
        player.set("push_mass", node["props"]["pushes"], 0.0)
        player.set("drop_through", _DROP_THROUGH.index(props["dropThrough"]), 0)
        player.set("plays_fall", props["playsFall"], False)
        player.set("stomp_group", string_name(props["stompGroup"]), string_name("enemy"))
    _set_skin(player, controller, context)
    return player


def _set_3d_properties(player: GodotNode, node: LevelNode, controller: LevelNode, context: Context) -> None:
    body, props = node["body"], controller["props"]
    player.set("floor_max_angle", _STEEPEST_FLOOR)
    player.set("floor_snap_length", max(props["stepHeight"], 0.1), 0.1)
    player.set("platform_floor_layers", 0xFFFFFFFF if props["platformCarry"] else 0, 0xFFFFFFFF)
    player.set("velocity", vector(body["linearVelocity"]), vector((0, 0, 0)))
    player.set("axis_lock_linear_z", props["view"] == "side", False)
    player.set("step_height", props["stepHeight"] + props["floatHeight"])
    player.set("mass", body["mass"], 1.0)
    player.set("gravity_scale", body["gravityScale"], 1.0)
    player.set("steers_by_camera", props["view"] in ("free", "firstPerson"), True)
    if props["floatHeight"] > _MIN_FLOAT_HEIGHT and body["shapes"]:
        player.add(_legs(body["shapes"], props["floatHeight"], context))
    if drives_camera(controller):
        player.add(camera_rig(controller, context))
    for name in _RIGID_BODY_PROPS:
        if name in node["changedProps"] and node["props"][name]:
            context.warn(node, f"The player's '{name}' is left out, since it becomes a CharacterBody3D.")


def _legs(shapes: list[Json], float_height: float, context: Context) -> GodotNode:
    """Returns a ray that holds the body at its ride height, from the middle of its lowest shape."""

    def bottom(shape: Json) -> float:
        if "mesh" in shape:
            depth = -min(y for _, y, _ in context.level["meshes"][shape["mesh"]]["vertices"])
        elif "size" in shape:
            depth = shape["size"][1] / 2
        else:
            depth = shape.get("height", 0) / 2 + (0 if shape["type"] == "cylinder" else shape["radius"])
        return float(shape["position"][1] - depth)

    lowest = min(shapes, key=bottom)
    legs = GodotNode("CollisionShape3D", "Legs")
    set_pose(legs, {"position": lowest["position"], "rotation": _POINTING_DOWN})
    legs.set("shape", Resource("SeparationRayShape3D", length=lowest["position"][1] - bottom(lowest) + float_height))
    return legs


def _set_skin(player: GodotNode, controller: LevelNode, context: Context) -> None:
    props = controller["props"]
    skin = context.target_of(controller, props["skinPath"])
    if not skin or skin["path"] == controller["parent"] or "position" not in skin["props"]:
        return
    player.set("skin", Link(skin["path"]), _NO_PATH)
    if context.dimension == 3:
        player.set("hides_skin", props["view"] == "firstPerson" and props["camera"] != "none", False)
    candidates = (skin, *context.descendants(skin))
    if animated := next((it for it in candidates if "model" in it or "frames" in it.get("sprite", ())), None):
        player.set("clips", _clips_by_state(animated, props["animations"], context.dimension), {})


def _clips_by_state(skin: LevelNode, chosen: Json, dimension: int) -> dict[str, str]:
    clips = {}
    for state, names in FALLBACK_ANIMATIONS.items():
        found = (clip_named(chosen.get(name) or name, skin) for name in names)
        if state not in _STATES_LEFT_OUT[dimension] and (clip := next(filter(None, found), None)):
            clips[state] = clip
    return clips
