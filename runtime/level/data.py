"""The types of a resolved level, and what those who read one have in common."""

import base64
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import FrozenDict

# These share their parts, so treat them as read-only. resources/resolved.schema.json declares their keys.
Level = dict[str, Json]
LevelNode = dict[str, Json]

FORMAT_NAME = "diorama-resolved-level"
VERSION = 1
DECIMALS = 6


class FrozenList(list[Any]):
    """A list that can't be changed. Unlike a tuple, it equals the list that `json.loads` gives."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("A level is read-only. Change a copy, which `copy.deepcopy` makes.")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, (list(self),)


def read_only(value: Json) -> Json:
    """Returns a copy of plain data that refuses every change."""
    if isinstance(value, dict):
        return FrozenDict({key: read_only(entry) for key, entry in value.items()})
    if isinstance(value, list):
        return FrozenList([read_only(entry) if isinstance(entry, dict | list) else entry for entry in value])
    return value


def without_prefabs(level: Level) -> Level:
    """Returns the level with its instances as plain nodes."""
    return level | {
        "nodes": [node | {"prefab": None, "isInherited": False} for node in level["nodes"]],
        "connections": [connection | {"isInherited": False} for connection in level["connections"]],
        "prefabs": [],
    }


def numbers(values: Any) -> Json:
    """Returns a number or an array as rounded floats in lists. Adding zero turns −0 into 0."""
    return (np.round(np.asarray(values, float), DECIMALS) + 0.0).tolist()


def rotation_data(quaternions: Array, dimension: int) -> Json:
    """Returns one or many rotations as a level holds them: a quaternion in 3D, and an angle in radians in 2D."""
    if dimension == 3:
        return numbers(quaternions)
    z, w = quaternions[..., 2], quaternions[..., 3]
    return numbers(np.arctan2(2 * z * w, w * w - z * z))


def quaternion_of(rotation: Json) -> Array:
    """Returns a level's rotation as a quaternion. A 2D angle becomes a turn about z."""
    if isinstance(rotation, list):
        return rotations.normalized(np.array(rotation, float))
    return rotations.about_axis((0, 0, 1), rotation)


def matrix_of(pose: Json) -> Array:
    """Returns the 4×4 matrix of anything that has a `position` and a `rotation`, and perhaps a `scale`."""
    scale = np.array(rotations.in_3d(pose["scale"], 1.0)) if "scale" in pose else None
    return rotations.transform(np.array(rotations.in_3d(pose["position"])), quaternion_of(pose["rotation"]), scale)


def world_matrix_of(node: LevelNode) -> Array:
    """Returns the 4×4 matrix that a node is drawn with, which may hold shear."""
    rows = np.array(node["world"]["matrix"])
    matrix = np.eye(4)
    matrix[: len(rows), : len(rows)] = rows[:, :-1]
    matrix[: len(rows), 3] = rows[:, -1]
    return matrix


def is_mesh_area(node: LevelNode) -> bool:
    """Returns whether a node is an area of triangles, which is a volume in Diorama and a shell in other engines."""
    body = node.get("body")
    return bool(body and body["kind"] == "area" and any(shape["type"] == "trimesh" for shape in body["shapes"]))


def is_embedded(file: str) -> bool:
    return file.startswith("data:")


def read_level_file(file: str, folder: Path) -> bytes:
    """Returns the content of a file that a level names. `folder` is the scene's. Raises SceneError."""
    return base64.b64decode(file.partition(",")[2]) if is_embedded(file) else read_file(folder / file)
