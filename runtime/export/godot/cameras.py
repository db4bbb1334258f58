"""Converts cameras, and makes them follow what they follow in Diorama."""

import math

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.lighting import turned_in_world
from diorama.runtime.export.godot.node import GodotNode, Link
from diorama.runtime.export.godot.values import vector
from diorama.runtime.geometry import rotations
from diorama.runtime.level.data import LevelNode, quaternion_of
from diorama.runtime.scene.json_text import Json

_FOLLOWERS = ("FollowCamera", "ChaseCamera")
_NO_LIMIT = 10_000_000
_QUARTER_VIEW_PITCH = math.radians(35.264)


def convert_camera(node: LevelNode, context: Context) -> GodotNode:
    return _camera_3d(node, context) if context.dimension == 3 else _camera_2d(node["camera"], context)


def _camera_3d(node: LevelNode, context: Context) -> GodotNode:
    camera = node["camera"]
    converted = GodotNode("Camera3D")
    converted.set("current", camera["isCurrent"], False)
    converted.set("fov", camera["fov"], 75.0)
    converted.set("near", camera["near"], 0.05)
    converted.set("far", camera["far"], 4000.0)
    if target := context.target_of(node, node["props"]["lookAt"]):
        converted.own_matrix = turned_in_world(node, quaternion_of(camera["rotation"]))
        converted.set("script", context.files.script("look_at"))
        converted.set("target", Link(target["path"]))
    return converted


def _camera_2d(camera: Json, context: Context) -> GodotNode:
    converted = GodotNode("Camera2D")
    converted.set("enabled", camera["isCurrent"], True)
    converted.set("zoom", vector([camera["zoom"]] * 2), vector((1, 1)))
    for limits, sides in ((camera["limitX"], ("left", "right")), (camera["limitY"], ("top", "bottom"))):
        for limit, side, sign in zip(limits or (), sides, (-1, 1), strict=False):
            converted.set(f"limit_{side}", round(limit), sign * _NO_LIMIT)
    if camera["fitHeight"]:
        converted.set("script", context.files.script("fit_height"))
        converted.set("fit_height", camera["fitHeight"])
    return converted


def follow_target(node: LevelNode, context: Context) -> LevelNode | None:
    """Returns whom a node's FollowCamera or ChaseCamera follows, if it has one that works."""
    script = node["script"]
    if not script or script["name"] not in _FOLLOWERS or not script["isKnown"] or "position" not in node["props"]:
        return None
    target = context.target_of(node, script["props"]["target"])
    return target if target and "position" in target["props"] and script["props"].get("enabled", True) else None


def follower(node: LevelNode, target: LevelNode, context: Context) -> GodotNode:
    """Returns the child that does the work of a FollowCamera or a ChaseCamera."""
    props = node["script"]["props"]
    converted = GodotNode("Node", "Follow", script=context.files.script("follow"), target=Link(target["path"]))
    converted.set("smoothing", props["smoothing"], 0.85)
    if node["script"]["name"] == "ChaseCamera":
        behind = (0, props["up"], -props["back"]) if context.dimension == 3 else (-props["back"], 0, 0)
        converted.set("offset", vector(behind))
        converted.set("turns_with_target", True, False)
    else:
        converted.set("offset", vector(rotations.in_3d(props["offset"])))
        converted.set("dead_zone", props["deadZone"], 0.0)
    return converted


def camera_rig(controller: LevelNode, context: Context) -> GodotNode:
    """Returns the child of a 3D player that holds the current camera on a boom."""
    props = controller["props"]
    can_orbit = props["view"] in ("free", "firstPerson")
    is_first_person = props["view"] == "firstPerson"
    fixed_pitch = _QUARTER_VIEW_PITCH if props["view"] == "quarter" else 0.0
    rig = GodotNode("Node", "CameraRig", script=context.files.script("camera_rig"))
    rig.set("distance", 0.0 if is_first_person else props["camDistance"], 4.0)
    rig.set("eye_height", props["eyeHeight"], 0.6)
    rig.set("catch_up_rate", 0.0 if is_first_person else props["camLerp"], 14.0)
    rig.set("avoids_walls", props["cameraCollision"] and can_orbit, True)
    rig.set("can_orbit", can_orbit, True)
    rig.set("mouse_look", props["mouseLook"], True)
    rig.set("yaw", props["yaw"] if can_orbit else 0.0, 0.0)
    rig.set("pitch", props["pitch"] if can_orbit else fixed_pitch, 0.0)
    rig.set("pitch_min", props["pitchMin"], -1.2)
    rig.set("pitch_max", props["pitchMax"], 1.4)
    return rig


def overview_camera(nodes: list[LevelNode], dimension: int) -> tuple[GodotNode, rotations.Array]:
    """Returns a camera for a level that has none, and the world matrix from which it sees every node."""
    points = np.array([rotations.in_3d(node["world"]["position"]) for node in nodes])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    if dimension == 2:
        return GodotNode("Camera2D"), rotations.transform(centre, np.array(rotations.IDENTITY))
    offset = np.array([0.0, 0.5, 1.0]) * (np.linalg.norm(np.ptp(points, axis=0)) * 0.7 + 6)
    camera = GodotNode("Camera3D", current=True, fov=60.0)
    return camera, rotations.transform(centre + offset, rotations.looking_along(-offset))
