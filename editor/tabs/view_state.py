"""Saves a scene's view state (its cameras, locks and expanded nodes) in the user's settings, not in its file."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.nodes.core.node import NodeKey
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import ListOf, Record
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.json_text import Json

_VIEWS_KEY = "views"
_MAX_SCENES = 40
_CAMERA_KEYS = ("camera", "camera2", "camera3", "camera4")  # one for each pane
_PATHS = ListOf(Text("", ""), "")
_CAMERA = Record(
    "The attributes of a camera of either dimension.",
    {
        "target": Vector((0.0, 0.0, 0.0), ""),
        "yaw": Number(0.0, ""),
        "pitch": Number(0.0, ""),
        "distance": Number(1.0, "", positive=True),
        "is_parallel": Flag(False, ""),
        "is_squared_up": Flag(False, ""),
        "magnification": Number(1.0, "", positive=True),
    },
)


def view_state_of(edited_scene: EditedScene) -> Json:
    """Returns a scene's view state. Nodes are stored by path, since handles last only as long as the document."""

    def paths(keys: set[NodeKey]) -> list[str]:
        return sorted(edited_scene.tree.nodes[key].path for key in keys if key in edited_scene.tree.nodes)

    state: Json = {"camera": {}, "locked": paths(edited_scene.locked), "unfolded": paths(edited_scene.expanded)}
    for pane, camera in edited_scene.remembered_cameras.items():
        state[_CAMERA_KEYS[pane]] = {name: np.asarray(value).tolist() for name, value in vars(camera).items()}
    return state


def apply_view_state(edited_scene: EditedScene, view: Json) -> None:
    """Skips a part that is damaged, and a camera of the other dimension, since the file may have changed its own."""
    keys = {node.path: node.key for node in edited_scene.tree.root.walk()}

    def keys_at(name: str) -> set[NodeKey]:
        return {keys[path] for path in _PATHS.read(value_at(view, (name,)), (), Diagnostics()) if path in keys}

    edited_scene.locked, edited_scene.expanded = keys_at("locked"), keys_at("unfolded")
    default_camera = free_camera(edited_scene.tree.dimension)
    for pane, key in enumerate(_CAMERA_KEYS):
        stored = value_at(view, (key,))
        if isinstance(stored, dict) and stored.keys() == vars(default_camera).keys() and _is_camera(stored):
            arguments: Json = stored | {"target": np.array(stored["target"], float)}
            edited_scene.remembered_cameras[pane] = type(default_camera)(**arguments)


def _is_camera(stored: Json) -> bool:
    diagnostics = Diagnostics()
    _CAMERA.read(stored, (), diagnostics)
    return not diagnostics.entries


def save_view_state(edited_scene: EditedScene) -> None:
    if path := edited_scene.document.path:
        others = [(name, view) for name, view in load_json_setting(_VIEWS_KEY).items() if name != str(path)]
        save_json_setting(_VIEWS_KEY, dict([(str(path), view_state_of(edited_scene)), *others][:_MAX_SCENES]))


def load_view_state(edited_scene: EditedScene) -> None:
    if view := load_json_setting(_VIEWS_KEY).get(str(edited_scene.document.path)):
        apply_view_state(edited_scene, view)
