"""Undo steps and refused edits."""

import gc
import weakref
from types import SimpleNamespace

import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.undo import UndoHistory, UndoStep
from diorama.editor.operations import duplicate, hierarchy
from diorama.runtime.scene.json_address import MISSING
from tests.support.documents import connected_level, drag_prop, written_props
from tests.support.scenes import mesh, scene


def test_a_gesture_is_one_undo_step_and_none_if_it_ends_at_its_start_value(edit):
    edited_scene = edit(scene(mesh()))
    drag_prop(edited_scene, "Mesh", "material.roughness", 0.9, 0.5, 1)
    assert (edited_scene.document.history.count(), written_props(edited_scene, "Mesh")) == (0, None)
    drag_prop(edited_scene, "Mesh", "material.roughness", 0.9, 0.5, 0.2)
    assert (edited_scene.document.history.count(), written_props(edited_scene, "Mesh")) == (
        1,
        {"material": {"roughness": 0.2}},
    )
    drag_prop(edited_scene, "Mesh", "material.roughness", MISSING)
    assert written_props(edited_scene, "Mesh") is None


@pytest.mark.parametrize(
    "attempt",
    [
        lambda it: hierarchy.rename(it, it.tree.find("Hero"), "Group"),
        lambda it: hierarchy.rename(it, it.tree.find("Hero"), "a/b"),
        lambda it: hierarchy.rename(it, it.tree.find("Hero"), " "),
        lambda it: hierarchy.delete(it, [it.tree.root]),
        lambda it: hierarchy.reparent(it, [it.tree.find("Hero")], it.tree.find("Hero/Body")),
    ],
)
def test_a_refused_edit_changes_nothing(edit, attempt):
    edited_scene = edit(connected_level())
    with pytest.raises(EditError):
        attempt(edited_scene)
    assert (edited_scene.document.file.data, edited_scene.document.history.count()) == (connected_level(), 0)


def test_undoing_many_new_nodes_changes_the_selection_once(edit):
    edited_scene, changes = edit(scene(*(mesh(f"M{n}") for n in range(20)))), []
    duplicate.duplicate(edited_scene, list(edited_scene.tree.root.children))
    edited_scene.selection.changed.connect(lambda: changes.append(edited_scene.selection.keys))
    edited_scene.document.undo()
    assert changes == [()]


def test_the_collector_frees_a_history_whose_steps_it_reaches_first():
    """Without `UndoHistory.__del__`, this crashes on the lowest version of PySide6."""
    for _ in range(10):
        steps = [UndoStep("Edit", [], list) for _ in range(3)]
        owner = SimpleNamespace(history=UndoHistory())
        owner.itself = owner
        for step in steps:
            step.owner = owner
            owner.history.push(step)
        watched = weakref.ref(owner.history)
        del steps, step, owner
        gc.collect(1)
    gc.collect()
    assert watched() is None
