"""Changes to a project's input actions, and moving an action between a scene and its project."""

from collections.abc import Callable, Iterable

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations import input_actions
from diorama.editor.project.documents import ProjectDocument
from diorama.editor.project.settings import set_value
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.scene.fields.key_codes import Chord
from diorama.runtime.scene.json_address import MISSING, value_at, with_value
from diorama.runtime.scene.json_text import Json


def add_action(project: ProjectDocument, name: str, kind: str) -> None:
    input_actions.require_unused_name(project.value.values["input"], name)
    set_value(project, f"Add the Action {name}", ("input", name), input_actions.unbound_action(kind))


def remove_action(project: ProjectDocument, name: str) -> None:
    set_value(project, f"Remove the Action {name}", ("input", name), MISSING)


def rename_action(project: ProjectDocument, old: str, new: str) -> None:
    """The props that name the action are in many files, and stay as they are. Problems lists them in each scene."""
    input_actions.require_unused_name(project.value.values["input"], new)
    renamed = {new if name == old else name: it for name, it in project.data["input"].items()}
    set_value(project, f"Rename the Action {old}", ("input",), renamed)


def set_action_option(project: ProjectDocument, name: str, option: str, value: Json) -> None:
    set_value(project, f"Change the Action {name}", ("input", name, option), value)


def rebind(project: ProjectDocument, slot: ActionSlot, old: Chord | None, new: Chord | None) -> None:
    address = ("input", *input_actions.keys_address(slot))
    texts = input_actions.rebound(value_at(project.data, address), old, new)
    project.edit(f"Bind {slot}" if new else f"Unbind {slot}", lambda data: with_value(data, address, texts))


# For each change to a scene's action, the same change to a project's.
IN_PROJECT: dict[Callable[..., None], Callable[..., None]] = {
    input_actions.add_action: add_action,
    input_actions.remove_action: remove_action,
    input_actions.rename_action: rename_action,
    input_actions.set_action_option: set_action_option,
    input_actions.rebind: rebind,
}


def move_to_project(edited_scene: EditedScene, project: ProjectDocument, names: Iterable[str]) -> None:
    """Gives the project the scene's own actions, replacing any of the same name. Undo gives the scene its own again."""
    own = edited_scene.tree.scope.own_actions
    moved = {name: edited_scene.document.file.data["input"][name] for name in names if own.get(name)}
    if not moved:
        raise EditError("This scene has no actions of its own.")
    label = f"Move {next(iter(moved)) if len(moved) == 1 else 'the Actions'} to the Project"
    shared = project.data.get("input")
    set_value(project, label, ("input",), (shared if isinstance(shared, dict) else {}) | moved)
    with edited_scene.document.begin(label) as transaction:
        for name in moved:
            transaction.set(SCENE_HANDLE, ("input", name), MISSING)


def override_in_scene(edited_scene: EditedScene, project: ProjectDocument, name: str) -> None:
    """Gives the scene its own copy of one of the project's actions."""
    with edited_scene.document.begin(f"Override the Action {name}") as transaction:
        transaction.set(SCENE_HANDLE, ("input", name), value_at(project.data, ("input", name)))
