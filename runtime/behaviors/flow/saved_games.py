"""Saved games: the `saved` attributes of a scene's behaviours, where its clips are, and which nodes are gone."""

from __future__ import annotations

from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.nodes.core.script_names import script_attribute, set_script_attribute
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.protocols import GameContext, NodeTree
from diorama.runtime.scene.fields.field import camel_case
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, is_number
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import resolve_url, url_of

SAVE_VERSION = 1


class GameSaver:
    """Captures and restores the state of the nodes that a scene starts with, each under its save id."""

    def __init__(self, tree: NodeTree) -> None:
        self._tree = tree
        self._scene_name = tree.settings["name"] or tree.scope.file.path.name
        self._nodes: dict[str, Node] = {}
        for node in tree.root.walk():
            if node.key.handle >= 0 and not node.is_template:
                identity = _save_id(node)
                self._nodes[node.path if identity in self._nodes else identity] = node

    def capture(self) -> Json:
        alive = {name: node for name, node in self._nodes.items() if node in self._tree}
        players = {name: it.saved_state() for name, it in alive.items() if isinstance(it, AnimationPlayer)}
        return {
            "version": SAVE_VERSION,
            "scene": self._scene_name,
            "behaviors": {
                name: {"script": it.script, "state": capture_state(it.behavior)}
                for name, it in alive.items()
                if it.behavior and it.behavior.saved
            },
            "gone": [name for name in self._nodes if name not in alive],
            **({"animations": players} if players else {}),
        } | self._level_entry()

    def other_level(self, save: Json) -> Path | None:
        """Returns the scene that a save was made in, if that is another scene of this one's project."""
        project, url = self._tree.scope.project_file, save.get("level") if isinstance(save, dict) else None
        path = resolve_url(url, project.folder) if project and isinstance(url, str) else None
        is_in_project = project and path and path.is_relative_to(project.folder) and is_file(path)
        return path if is_in_project and path != self._tree.scope.file.path.resolve() else None

    def _level_entry(self) -> Json:
        project = self._tree.scope.project_file
        return {"level": url_of(self._tree.scope.file.path.resolve(), project.folder)} if project else {}

    def load_error(self, save: Json) -> str:
        """Returns why the save can't be loaded in this scene, or an empty string if it can."""
        if save is None:
            return "is empty"
        if not isinstance(save, dict) or not is_number(save.get("version")):
            return "is damaged"
        if save["version"] != SAVE_VERSION:
            return f"has version {save['version']}, and this Diorama reads version {SAVE_VERSION}"
        if not isinstance(save.get("behaviors"), dict) or not isinstance(save.get("gone"), list):
            return "is damaged"
        if save.get("scene") != self._scene_name and not self.other_level(save):
            return f"belongs to the scene '{save.get('scene')}', and this is '{self._scene_name}'"
        return ""

    def restore(self, save: Json, game: GameContext) -> None:
        """Applies a save, skipping entries that no longer fit. All values are set before any `restored` call."""
        restored = []
        for name, node in self._nodes.items():
            if isinstance(node, AnimationPlayer):
                with error_context(node, "Can't continue the saved game"):
                    node.restore_state(value_at(save, ("animations", name)))
            entry = save["behaviors"].get(name)
            if node.behavior and isinstance(entry, dict) and entry.get("script") == node.script:
                restore_state(node.behavior, entry.get("state"))
                restored.append(node.behavior)
        for behavior in restored:
            with error_context(behavior.node, "Can't continue the saved game"):
                behavior.restored(game)
        for name in save["gone"]:
            if isinstance(name, str) and name in self._nodes:
                self._nodes[name].queue_free()


def _save_id(node: Node) -> str:
    """Returns the node's uid, or else its path. Uids repeat across prefab instances, so those get a prefix."""
    uid, scope = node.sources[0].raw.get("uid"), node.sources[0].scope
    if not uid or not isinstance(uid, str):
        return node.path
    return f"{_save_id(scope.root)}/{uid}" if scope.outer else uid


def capture_state(behavior: Behavior) -> Json:
    return {camel_case(name): to_json_value(script_attribute(behavior, name)) for name in behavior.saved}


def restore_state(behavior: Behavior, state: Json) -> None:
    if not isinstance(state, dict):
        return
    for name in behavior.saved:
        if camel_case(name) in state:
            value = _coerce_saved_value(script_attribute(behavior, name), deepcopy(state[camel_case(name)]))
            set_script_attribute(behavior, name, value)


def _coerce_saved_value(initial: Any, saved: Json) -> Any:
    """Converts a saved value to the type of `initial`. Returns `initial` if the two are incompatible."""
    if is_number(initial):
        return saved if is_number(saved) and abs(saved) <= MAX_NUMBER**2 else initial
    if isinstance(initial, np.ndarray) and isinstance(saved, list) and all(map(is_number, saved)):
        return np.array(saved, initial.dtype)
    if isinstance(initial, tuple) and isinstance(saved, list):
        return tuple(saved)
    return saved if initial is None or isinstance(saved, type(initial)) else initial
