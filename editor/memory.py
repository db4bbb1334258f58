"""Saves editor state in the user's settings, not in scene files: cameras, locks, expanded nodes and preferences."""

from contextlib import suppress
from enum import Enum

import numpy as np

from editor.options import Options
from editor.settings import store_json, stored_json
from editor.workspace import Workspace
from runtime.nodes.node import NodeKey
from runtime.scene.jsontext import Json

_VIEWS = "views"
_OPTIONS = "options"
_MOST_SCENES = 40


def view_of(workspace: Workspace) -> Json:
    """Returns a scene's view state. Nodes are stored by path, since handles last only as long as the document."""

    def paths(keys: set[NodeKey]) -> list[str]:
        return sorted(workspace.tree.nodes[key].path for key in keys if key in workspace.tree.nodes)

    camera = {name: np.asarray(value).tolist() for name, value in vars(workspace.camera).items()}
    return {"camera": camera, "locked": paths(workspace.locked), "unfolded": paths(workspace.unfolded)}


def restore_view(workspace: Workspace, view: Json) -> None:
    keys = {node.path: node.key for node in workspace.tree.root.walk()}
    workspace.locked = {keys[path] for path in view["locked"] if path in keys}
    workspace.unfolded = {keys[path] for path in view["unfolded"] if path in keys}
    if view["camera"].keys() == vars(workspace.camera).keys():  # the file may have changed its dimension
        arguments = view["camera"] | {"target": np.array(view["camera"]["target"])}
        workspace.camera = type(workspace.camera)(**arguments)
        workspace.is_framed = True


def remember(workspace: Workspace) -> None:
    if path := workspace.document.path:
        others = [(name, view) for name, view in stored_json(_VIEWS).items() if name != str(path)]
        store_json(_VIEWS, dict([(str(path), view_of(workspace)), *others][:_MOST_SCENES]))


def recall(workspace: Workspace) -> None:
    if view := stored_json(_VIEWS).get(str(workspace.document.path)):
        restore_view(workspace, view)


def remember_options(options: Options) -> None:
    plain = {name: value.value if isinstance(value, Enum) else value for name, value in vars(options).items()}
    store_json(_OPTIONS, plain)


def recall_options() -> Options:
    options, stored = Options(), stored_json(_OPTIONS)
    for name, default in vars(Options()).items():
        with suppress(KeyError, ValueError):
            setattr(options, name, type(default)(stored[name]))
    return options
