"""Carries the state of a project's autoloads from one level of a game to the next."""

from contextlib import suppress
from typing import Any, NamedTuple

from diorama.runtime.behaviors.flow.saved_games import capture_state, restore_state
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.autoloads import autoload_nodes, layers_to_hide
from diorama.runtime.tree.scene_tree import SceneTree

_Props = dict[str, Any]


class _NodeState(NamedTuple):
    props: _Props  # only those that the game has changed
    behavior_props: _Props
    saved: Json  # the behaviour's `saved` attributes


class _AsBuilt(NamedTuple):
    path: str
    props: _Props
    behavior_props: _Props


class AutoloadState:
    """Every level builds its autoloads anew. This gives them the state that they had when the level before ended."""

    def __init__(self) -> None:
        self._at_level_start: dict[str, _NodeState | None] = {}  # by path. None stands for a node that was freed.
        self._as_built: dict[Node, _AsBuilt] = {}
        self._was_visible: dict[Node, bool] = {}  # for the layers that this level hides

    def enter_level(self, tree: SceneTree) -> None:
        """Sets the props of a new tree's autoloads, before anything in it is ready."""
        if tree.settings["autoloads"]["reset"]:
            self._at_level_start = {}
        tops = autoload_nodes(tree)
        self._as_built = {it: _AsBuilt(it.path, dict(it.values), it.script_values) for top in tops for it in top.walk()}
        for node, built in self._as_built.items():
            if built.path in self._at_level_start and node in tree:
                if state := self._at_level_start[built.path]:
                    _set_props(node, state)
                else:
                    tree.detach(node)
        self._was_visible = {it: it.visible for top in tops for it in layers_to_hide(tree, top) if it in tree}
        for layer in self._was_visible:
            layer.set("visible", False)

    def restore_behaviors(self, game: GameContext) -> None:
        """Gives the behaviours their `saved` attributes once they are ready, as continuing a saved game does."""
        restored = []
        for node, built in self._as_built.items():
            if (state := self._at_level_start.get(built.path)) and state.saved and node.behavior:
                restore_state(node.behavior, state.saved)
                restored.append(node.behavior)
        for behavior in restored:
            with error_context(behavior.node, "Can't carry it over from the last level"):
                behavior.restored(game)

    def saved_attributes(self) -> list[Json]:
        return [_saved_attributes(node) for node in self._as_built]

    def remember(self) -> None:
        """Makes the present state the one that the next level, or a restart, begins with."""
        for node, built in self._as_built.items():
            props = node.values | ({"visible": self._was_visible[node]} if node in self._was_visible else {})
            changed = _changed(props, built.props), _changed(node.script_values, built.behavior_props)
            is_alive = node in node.tree
            self._at_level_start[built.path] = _NodeState(*changed, _saved_attributes(node)) if is_alive else None


def _saved_attributes(node: Node) -> Json:
    return capture_state(node.behavior) if node.behavior else {}


def _changed(props: _Props, original: _Props) -> _Props:
    return {name: value for name, value in props.items() if not same_value(value, original.get(name, MISSING))}


def _set_props(node: Node, state: _NodeState) -> None:
    for owner, props in ((node, state.props), (node.behavior, state.behavior_props)):
        if not owner:
            continue
        for name, value in props.items():
            with suppress(ValueError):  # a vector from a 2D level does not fit a 3D one
                owner.set(name, value)
