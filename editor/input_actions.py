"""Changes to a scene's input actions. Each is one undo step."""

from collections.abc import Iterator

from editor.access import Refused
from editor.changes import SCENE
from editor.values import write, written
from editor.workspace import Workspace
from runtime.input.bindings import Slot
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address
from runtime.scene.jsontext import Json
from runtime.scene.key_codes import Chord, parse_chord
from runtime.scene.links import Link
from runtime.scene.notes import Refers
from runtime.scene.settings import DIRECTIONS


def add_action(workspace: Workspace, name: str, kind: str) -> None:
    """Adds an action with no bindings. Raises EditError if the name is empty or taken."""
    _require_free(workspace, name)
    keys = [] if kind == "button" else {direction: [] for direction in DIRECTIONS}
    _set(workspace, f"Add the Action {name}", (name,), {"type": kind, "keys": keys})


def remove_action(workspace: Workspace, name: str) -> None:
    _set(workspace, f"Remove the Action {name}", (name,), MISSING)


def rename_action(workspace: Workspace, old: str, new: str) -> None:
    """Renames an action, and updates the props that use it, including by their default. Raises EditError."""
    _require_free(workspace, new)
    renamed = {new if name == old else name: it for name, it in written(workspace.tree, None, ("input",)).items()}
    with workspace.document.begin(f"Rename the Action {old}") as transaction:
        for node in list(workspace.tree.root.walk()):
            for address in list(_uses(node, old)):
                if workspace.can_edit(node, address):
                    write(transaction, node, address, new)
        transaction.set(SCENE, ("input",), renamed)


def set_option(workspace: Workspace, name: str, option: str, value: Json) -> None:
    _set(workspace, f"Change the Action {name}", (name, option), value or MISSING)


def rebind(workspace: Workspace, slot: Slot, old: Chord | None, new: Chord | None) -> None:
    """Replaces a binding. With no `old` it adds one, and with no `new` it removes one. Others keep their text."""
    address: Address = (slot.action, "keys", slot.direction) if slot.direction else (slot.action, "keys")
    texts = written(workspace.tree, None, ("input", *address))
    if not isinstance(texts, list):
        texts = []
    text_by_chord = {parse_chord(text) or text: text for text in texts if isinstance(text, str)}
    chords = [new if chord == old else chord for chord in text_by_chord] + [new]
    new_texts = [text_by_chord.get(chord, str(chord)) for chord in dict.fromkeys(chords) if chord]
    _set(workspace, f"Bind {slot}" if new else f"Unbind {slot}", address, new_texts)


def _uses(node: Node, action: str) -> Iterator[Address]:
    for owner, prefix in ((node, ("props",)), (node.behavior, ("script", "props"))):
        if not owner:
            continue
        for name, field in owner.fields.items():
            if isinstance(field, Link) and field.kind is Refers.ACTION and owner.get(name) == action:
                yield (*prefix, name)


def _require_free(workspace: Workspace, name: str) -> None:
    if not name.strip():
        raise Refused("An action needs a name.")
    if name in workspace.tree.settings["input"]:
        raise Refused(f"There is already an action '{name}'.")


def _set(workspace: Workspace, label: str, address: Address, value: Json) -> None:
    with workspace.document.begin(label) as transaction:
        transaction.set(SCENE, ("input", *address), value)
