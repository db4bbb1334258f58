"""Turns matrices into the `position`, `rotation` and `scale` of nodes."""

import numpy as np

from diorama.editor.importers.source import too_large
from diorama.runtime.export.gltf.transforms import TRS_DEFAULTS, decompose, matrix_of_trs
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_DECIMALS = 5  # a file's 32-bit numbers are noise beyond this
_SCALE_DECIMALS = 7


def rigid_part(matrix: Array) -> Array:
    """Returns a matrix without its scale, shear and mirroring."""
    turns = [matrix_of_trs({"rotation": it["rotation"]}) for it in decompose(matrix) if "rotation" in it]
    rigid = np.linalg.multi_dot([np.eye(4), np.eye(4), *turns])
    rigid[:3, 3] = matrix[:3, 3]
    return rigid


def has_shear(matrix: Array) -> bool:
    return len(decompose(matrix)) > 1


def is_identity(matrix: Array) -> bool:
    return bool(np.abs(matrix - np.eye(4)).max() < 1e-5)


def rounded(values: Array, decimals: int = _DECIMALS) -> list[float]:
    if not np.abs(values).max(initial=0) <= MAX_NUMBER:
        raise too_large(f"A node's place, scale or shape is larger than {MAX_NUMBER:g}, which is the limit.")
    return as_json((np.round(np.ravel(values), decimals) + 0.0).tolist())


def euler_of(linear: Array) -> list[float]:
    return rounded(np.array(rotations.to_euler(linear)), 4)


def placed(raw: Json, matrix: Array) -> Json:
    """Gives a node a transform. Shear takes two, so then it returns a new parent of the node."""
    *outer, own = decompose(matrix)
    if props := _pose_props(own) | raw.get("props", {}):
        raw = {"name": raw["name"], "type": raw["type"], "props": props} | {
            k: v for k, v in raw.items() if k != "props"
        }
    for transform in outer:
        raw = {"name": raw["name"], "type": "Node3D", "props": _pose_props(transform), "children": [raw]}
    return raw


def _pose_props(transform: Json) -> Json:
    translation, rotation, scale = (np.array(transform.get(key, it), float) for key, it in TRS_DEFAULTS.items())
    props = {
        "position": rounded(translation),
        "rotation": euler_of(rotations.to_matrix(rotations.normalized(rotation))),
        "scale": rounded(np.where(np.abs(scale - 1) < 1e-5, 1, scale), _SCALE_DECIMALS),
    }
    return {key: value for key, value in props.items() if value != [int(key == "scale")] * 3}
