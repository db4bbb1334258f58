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
    """Raises Refused."""
    _require_free(workspace, name)
    keys = [] if kind == "button" else {direction: [] for direction in DIRECTIONS}
    _set(workspace, f"Add the Action {name}", (name,), {"type": kind, "keys": keys})


def remove_action(workspace: Workspace, name: str) -> None:
    _set(workspace, f"Remove the Action {name}", (name,), MISSING)


def rename_action(workspace: Workspace, old: str, new: str) -> None:
    """What uses it follows, by default too. Raises Refused."""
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
    """With no `old` it adds, and with no `new` it takes away. The other bindings keep their spelling."""
    address = (slot.action, "keys", *filter(None, [slot.direction]))
    texts = written(workspace.tree, None, ("input", *address))
    kept = {parse_chord(it) or it: it for it in texts if isinstance(it, str)} if isinstance(texts, list) else {}
    chords = [new if chord == old else chord for chord in kept] + [new]
    spelled = [kept.get(chord, str(chord)) for chord in dict.fromkeys(chords) if chord]
    _set(workspace, f"Bind {slot}" if new else f"Unbind {slot}", address, spelled)


def _uses(node: Node, action: str) -> Iterator[Address]:
    for holder, at in ((node, ("props",)), (node.behavior, ("script", "props"))):
        for name, field in holder.fields.items() if holder else ():
            if isinstance(field, Link) and field.kind is Refers.ACTION and holder and holder.get(name) == action:
                yield (*at, name)


def _require_free(workspace: Workspace, name: str) -> None:
    if not name.strip():
        raise Refused("An action needs a name.")
    if name in workspace.tree.settings["input"]:
        raise Refused(f"There is already an action '{name}'.")


def _set(workspace: Workspace, label: str, address: Address, value: Json) -> None:
    with workspace.document.begin(label) as transaction:
        transaction.set(SCENE, ("input", *address), value)
