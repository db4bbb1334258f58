"""The quick fix for a prop that names an input action which the scene lacks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from diorama.editor.checks.check import FormatFix
from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.property_layers import write_value
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import closest_word
from diorama.runtime.tree.references import uses_on

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

_LIKENESS = 0.75  # from which a name counts as a misspelling
_USUAL_KEYS = {
    "jump": "Space",
    "sprint": "ShiftLeft",
    "brake": "Space",
    "dash": "KeyX",
    "interact": "KeyE",
    "grab": "KeyF",
    "throw": "KeyQ",
    "pause": "KeyP",
    "restart": "KeyR",
}
_SPARE_KEYS = [f"Key{letter}" for letter in "EFQCVXZGTBHYNUMO"]
_DIRECTION_KEYS = [
    {"up": ["KeyW"], "down": ["KeyS"], "left": ["KeyA"], "right": ["KeyD"]},
    {"up": ["ArrowUp"], "down": ["ArrowDown"], "left": ["ArrowLeft"], "right": ["ArrowRight"]},
    {"up": ["KeyI"], "down": ["KeyK"], "left": ["KeyJ"], "right": ["KeyL"]},
]


class MissingAction(FormatFix):
    """Adds the action, on keys that nothing else uses. A misspelt name is corrected instead."""

    id = "missing-action"
    fix_label = "Add the Action"
    fixes_prefab_parts = True

    def label_for(self, node: Node) -> str:
        is_misspelt = all(_meant_action(node, name) for _, name in _missing_actions(node))
        return "Correct the Name" if is_misspelt else self.fix_label

    def can_fix(self, node: Node) -> bool:
        return any(_missing_actions(node))

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        for address, name in list(_missing_actions(node)):
            if meant := _meant_action(node, name):
                write_value(transaction, node, address, meant)
            elif name not in (actions := node.tree.settings["input"]):
                action = _new_action(name, address[-1] == "moveAction", _bound_keys(actions))
                transaction.set(SCENE_HANDLE, ("input", name), action)


def _missing_actions(node: Node) -> Iterator[tuple[Address, str]]:
    """Yields the address of each prop that names a missing action, and that name."""
    for use in uses_on(node):
        reference = use.reference
        if reference.kind is ReferenceKind.ACTION and reference.text not in node.tree.settings["input"]:
            yield reference.address if reference.address[0] == "script" else ("props", use.prop), reference.text
    if behavior := node.behavior:  # the index of references leaves out a prop that is at its default
        found = (it.address for it in behavior.check() if it.code == MissingAction.id)
        yield from ((address, behavior.get(str(address[-1]))) for address in found)


def _meant_action(node: Node, name: str) -> str:
    """A name with a number at its end is that of another player's action, however like the first player's it is."""
    if name in _USUAL_KEYS or name[-1:].isdigit() or node.belongs_to_prefab_instance:
        return ""
    return closest_word(name, node.tree.settings["input"], _LIKENESS)


def _bound_keys(actions: Json) -> set[str]:
    bindings = (action["keys"] for action in actions.values() if action)
    return {key for it in bindings for keys in (it.values() if isinstance(it, dict) else [it]) for key in keys}


def _new_action(name: str, is_vector: bool, taken: set[str]) -> Json:
    if is_vector:
        free = (it for it in _DIRECTION_KEYS if not any(taken.intersection(keys) for keys in it.values()))
        return {"type": "vector2", "keys": next(free, {direction: [] for direction in _DIRECTION_KEYS[0]})}
    wanted = [_USUAL_KEYS.get(name), *_SPARE_KEYS]
    return {"type": "button", "keys": [key for key in wanted if key and key not in taken][:1]}
