"""Saves a scene's view state (its cameras, locks and expanded nodes) in the user's settings, not in its file."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.nodes.core.node import NodeKey
from diorama.runtime.scene.json_text import Json

_VIEWS_KEY = "views"
_MAX_SCENES = 40
_CAMERA_KEYS = ("camera", "camera2", "camera3", "camera4")  # one for each pane


def view_state_of(edited_scene: EditedScene) -> Json:
    """Returns a scene's view state. Nodes are stored by path, since handles last only as long as the document."""

    def paths(keys: set[NodeKey]) -> list[str]:
        return sorted(edited_scene.tree.nodes[key].path for key in keys if key in edited_scene.tree.nodes)

    state: Json = {"camera": {}, "locked": paths(edited_scene.locked), "unfolded": paths(edited_scene.expanded)}
    for pane, camera in edited_scene.remembered_cameras.items():
        state[_CAMERA_KEYS[pane]] = {name: np.asarray(value).tolist() for name, value in vars(camera).items()}
    return state


def apply_view_state(edited_scene: EditedScene, view: Json) -> None:
    keys = {node.path: node.key for node in edited_scene.tree.root.walk()}
    edited_scene.locked = {keys[path] for path in view["locked"] if path in keys}
    edited_scene.expanded = {keys[path] for path in view["unfolded"] if path in keys}
    default_camera = free_camera(edited_scene.tree.dimension)
    for pane, key in enumerate(_CAMERA_KEYS):
        if view.get(key, {}).keys() == vars(default_camera).keys():  # the file may have changed its dimension
            arguments = view[key] | {"target": np.array(view[key]["target"])}
            edited_scene.remembered_cameras[pane] = type(default_camera)(**arguments)


def save_view_state(edited_scene: EditedScene) -> None:
    if path := edited_scene.document.path:
        others = [(name, view) for name, view in load_json_setting(_VIEWS_KEY).items() if name != str(path)]
        save_json_setting(_VIEWS_KEY, dict([(str(path), view_state_of(edited_scene)), *others][:_MAX_SCENES]))


def load_view_state(edited_scene: EditedScene) -> None:
    if view := load_json_setting(_VIEWS_KEY).get(str(edited_scene.document.path)):
        apply_view_state(edited_scene, view)
