"""Changes to a scene's input actions. Each is one undo step."""

from collections.abc import Container, Iterator

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.property_layers import stored_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.key_codes import Chord, parse_chord
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_settings import DIRECTIONS


def add_action(edited_scene: EditedScene, name: str, kind: str) -> None:
    """Adds an action with no bindings. Raises EditError if the name is empty or taken."""
    require_unused_name(edited_scene.tree.settings["input"], name)
    _set(edited_scene, f"Add the Action {name}", (name,), unbound_action(kind))


def unbound_action(kind: str) -> Json:
    return {"type": kind, "keys": [] if kind == "button" else {direction: [] for direction in DIRECTIONS}}


def remove_action(edited_scene: EditedScene, name: str) -> None:
    _set(edited_scene, f"Remove the Action {name}", (name,), MISSING)


def rename_action(edited_scene: EditedScene, old: str, new: str) -> None:
    """Renames an action, and updates the props that use it, including by their default. Raises EditError."""
    require_unused_name(edited_scene.tree.settings["input"], new)
    renamed = {
        new if name == old else name: it for name, it in stored_value(edited_scene.tree, None, ("input",)).items()
    }
    with edited_scene.document.begin(f"Rename the Action {old}") as transaction:
        for node in list(edited_scene.tree.root.walk()):
            for address in list(_addresses_using_action(node, old)):
                if edited_scene.can_edit(node, address):
                    write_value(transaction, node, address, new)
        transaction.set(SCENE_HANDLE, ("input",), renamed)


def set_action_option(edited_scene: EditedScene, name: str, option: str, value: Json) -> None:
    _set(edited_scene, f"Change the Action {name}", (name, option), value or MISSING)


def rebind(edited_scene: EditedScene, slot: ActionSlot, old: Chord | None, new: Chord | None) -> None:
    address = keys_address(slot)
    texts = rebound(stored_value(edited_scene.tree, None, ("input", *address)), old, new)
    _set(edited_scene, f"Bind {slot}" if new else f"Unbind {slot}", address, texts)


def keys_address(slot: ActionSlot) -> Address:
    return (slot.action, "keys", slot.direction) if slot.direction else (slot.action, "keys")


def rebound(texts: Json, old: Chord | None, new: Chord | None) -> list[str]:
    """Replaces a binding. With no `old` it adds one, and with no `new` it removes one. Others keep their text."""
    if not isinstance(texts, list):
        texts = []
    text_by_chord = {parse_chord(text) or text: text for text in texts if isinstance(text, str)}
    chords = [new if chord == old else chord for chord in text_by_chord] + [new]
    return [text_by_chord.get(chord, str(chord)) for chord in dict.fromkeys(chords) if chord]


def _addresses_using_action(node: Node, action: str) -> Iterator[Address]:
    for owner, prefix in ((node, ("props",)), (node.behavior, ("script", "props"))):
        if not owner:
            continue
        for name, field in owner.fields.items():
            if isinstance(field, ReferenceField) and field.kind is ReferenceKind.ACTION and owner.get(name) == action:
                yield (*prefix, name)


def require_unused_name(actions: Container[str], name: str) -> None:
    if not name.strip():
        raise EditError("An action needs a name.")
    if name in actions:
        raise EditError(f"There is already an action '{name}'.")


def _set(edited_scene: EditedScene, label: str, address: Address, value: Json) -> None:
    with edited_scene.document.begin(label) as transaction:
        transaction.set(SCENE_HANDLE, ("input", *address), value)
