"""Writes cameras. A 2D camera is orthographic, and shows what the game's window would."""

import math

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.transforms import PIXELS_PER_METRE, in_metres
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.level.data import Level, LevelNode, quaternion_of
from diorama.runtime.scene.json_text import Json

_DISTANCE_2D = 10.0


def add_cameras(document: GltfDocument, nodes: list[LevelNode]) -> dict[str, int]:
    """Adds the nodes' cameras, with the current one first. Returns their indices by path."""
    cameras = sorted((it for it in nodes if "camera" in it), key=lambda it: not it["camera"]["isCurrent"])
    return {it["path"]: document.add("cameras", {"name": it["name"], **_projection(it["camera"])}) for it in cameras}


def camera_world_matrix(node: LevelNode) -> Array:
    """Returns where the camera stands at the start, unscaled and in metres."""
    camera, position = node["camera"], list(node["world"]["position"])
    if "fov" in camera:
        return rotations.transform(np.array(position), quaternion_of(camera["rotation"]))
    for axis, limits in enumerate((camera["limitX"], camera["limitY"])):
        if limits:
            half = min(_view_size(camera)[axis], limits[1] - limits[0]) / 2
            position[axis] = min(max(position[axis], limits[0] + half), limits[1] - half)
    return rotations.transform(np.add(in_metres(position), (0, 0, _DISTANCE_2D)), np.array(IDENTITY))


def overview_camera(document: GltfDocument, level: Level) -> Json:
    """Returns a glTF node with a camera for a 2D level that has none. It takes in the position of every node."""
    points = np.array([node["world"]["position"] for node in level["nodes"]])
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.multiply(GAME_SIZE, max(1.2 * ((high - low) / GAME_SIZE).max(), 1))
    translation = [*in_metres(((low + high) / 2).tolist())[:2], _DISTANCE_2D]
    return {"name": "Camera", "camera": document.add("cameras", _orthographic(size)), "translation": translation}


def _projection(camera: Json) -> Json:
    if "fov" not in camera:
        return _orthographic(_view_size(camera))
    depths = {"znear": camera["near"], "zfar": max(camera["far"], camera["near"] * 1.001)}
    return {"type": "perspective", "perspective": {"yfov": math.radians(camera["fov"]), **depths}}


def _view_size(camera: Json) -> Array:
    return np.multiply(GAME_SIZE, (camera["fitHeight"] or GAME_SIZE[1]) / GAME_SIZE[1] / camera["zoom"])


def _orthographic(pixels: Array) -> Json:
    xmag, ymag = (pixels / 2 / PIXELS_PER_METRE).tolist()
    return {"type": "orthographic", "orthographic": {"xmag": xmag, "ymag": ymag, "znear": 1, "zfar": 2 * _DISTANCE_2D}}
