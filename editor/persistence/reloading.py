"""Brings an open scene up to date with its file, as one undo step that changes only what differs."""

from collections import defaultdict, deque
from collections.abc import Iterator

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.document import Document
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tabs import view_state
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json, copy_layout
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.scene_tree import SceneTree

_Pair = tuple[Json, Json]  # a node of the document, and the same node in the file


def read_new_version(edited_scene: EditedScene) -> SceneTree:
    """Reads and builds what the scene's file now holds. Raises SceneError if it can't be opened."""
    return TreeBuilder(SceneFile.read(edited_scene.document.file.path), edited_scene.project).tree


def reload_scene(scenes: OpenScenes, edited_scene: EditedScene, new: SceneTree) -> None:
    """No edit can change a scene's dimension or its root's type, so a file that changes one gets a new tab."""
    document, old = edited_scene.document, edited_scene.tree
    if (new.dimension, type(new.root)) == (old.dimension, type(old.root)):
        edit_to_match(document, new.scope.file)
        return
    reopened = EditedScene(new.scope.file, True, edited_scene.project.assets)
    view_state.apply_view_state(reopened, view_state.view_state_of(edited_scene))
    if document.history.count() or document.is_modified:
        document.detach_from_file()
        scenes.open_tab(reopened)
    else:
        scenes.replace_tab(reopened, in_place_of=edited_scene)


def edit_to_match(document: Document, file: SceneFile) -> None:
    """Makes the document equal to a file that has been read, and marks it as saved. It takes over the file's JSON."""
    assert file.content is not None
    top = (document.file.data, file.data)
    pairs = list(_matching_nodes(document.file.data["root"], file.data["root"]))
    kept = {id(old) for old, _ in pairs}
    old_of = {id(new): old for old, new in pairs}
    with document.begin("Reload") as transaction:
        for old, _ in pairs:  # removals come first, so that the scene never passes the limit on its size
            for child in reversed(old.get("children", []).copy()):
                if id(child) not in kept:
                    transaction.remove(document.handle_of(child))
        _set_values(transaction, SCENE_HANDLE, *top, "root")
        for old, new in pairs:
            _set_values(transaction, document.handle_of(old), old, new, "children")
        for old, new in pairs:
            _set_children(transaction, document, old, [old_of.get(id(it), it) for it in new.get("children", ())], kept)
            if ("children" in old) != ("children" in new):  # an empty list
                transaction.set(document.handle_of(old), ("children",), [] if "children" in new else MISSING)
    _take_layout(*top, "root")
    for old, new in pairs:
        _take_layout(old, new, "children")
    document.file.style = file.style
    document.mark_as_saved(file.content)


def _matching_nodes(old: Json, new: Json) -> Iterator[_Pair]:
    """Pairs the nodes that have the same path, parents first."""
    yield old, new
    by_name: defaultdict[str, deque[Json]] = defaultdict(deque)
    for child in old.get("children", ()):
        by_name[str(child.get("name"))].append(child)
    for child in new.get("children", ()):
        if namesakes := by_name[str(child.get("name"))]:
            yield from _matching_nodes(namesakes.popleft(), child)


def _set_values(transaction: Transaction, handle: int, old: Json, new: Json, skipped: str) -> None:
    for key in old | new:
        value = new.get(key, MISSING)
        if key != skipped and repr(old.get(key, MISSING)) != repr(value):  # order counts, and false is not 0
            transaction.set(handle, (key,), value)


def _set_children(
    transaction: Transaction, document: Document, parent: Json, wanted: list[Json], kept: set[int]
) -> None:
    handle = document.handle_of(parent)
    for index, child in enumerate(wanted):
        if id(child) not in kept:
            transaction.insert(handle, index, child)
        elif parent["children"][index] is not child:
            transaction.move(document.handle_of(child), handle, index)


def _take_layout(old: Json, new: Json, skipped: str) -> None:
    """Replaces equal values with the file's, in its order, so that the next save differs only where it is edited."""
    entries = {key: old[key] if key == skipped else value for key, value in new.items()}
    old.clear()
    old.update(entries)
    copy_layout(new, old)
    copy_layout(new.get(skipped), old.get(skipped))
