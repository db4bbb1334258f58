"""Undo steps and refused edits."""

import pytest

from editor import copying, structure
from editor.access import Refused
from runtime.scene.addresses import MISSING
from tests.support.documents import connected_level, drag_prop, written_props
from tests.support.scenes import mesh, scene


def test_a_gesture_is_one_undo_step_and_none_if_it_ends_at_its_start_value(edit):
    workspace = edit(scene(mesh()))
    drag_prop(workspace, "Mesh", "material.roughness", 0.9, 0.5, 1)
    assert (workspace.document.history.count(), written_props(workspace, "Mesh")) == (0, None)
    drag_prop(workspace, "Mesh", "material.roughness", 0.9, 0.5, 0.2)
    assert (workspace.document.history.count(), written_props(workspace, "Mesh")) == (
        1,
        {"material": {"roughness": 0.2}},
    )
    drag_prop(workspace, "Mesh", "material.roughness", MISSING)
    assert written_props(workspace, "Mesh") is None


@pytest.mark.parametrize(
    "attempt",
    [
        lambda it: structure.rename(it, it.tree.find("Hero"), "Group"),
        lambda it: structure.rename(it, it.tree.find("Hero"), "a/b"),
        lambda it: structure.rename(it, it.tree.find("Hero"), " "),
        lambda it: structure.delete(it, [it.tree.root]),
        lambda it: structure.reparent(it, [it.tree.find("Hero")], it.tree.find("Hero/Body")),
    ],
)
def test_a_refused_edit_changes_nothing(edit, attempt):
    workspace = edit(connected_level())
    with pytest.raises(Refused):
        attempt(workspace)
    assert (workspace.document.file.data, workspace.document.history.count()) == (connected_level(), 0)


def test_undoing_many_new_nodes_changes_the_selection_once(edit):
    workspace, changes = edit(scene(*(mesh(f"M{n}") for n in range(20)))), []
    copying.duplicate(workspace, list(workspace.tree.root.children))
    workspace.selection.changed.connect(lambda: changes.append(workspace.selection.keys))
    workspace.document.undo()
    assert changes == [()]
