"""Edits to many nodes at once. The panels must not follow them node by node, which takes minutes for a thousand."""

import numpy as np
import pytest
from PySide6.QtTest import QAbstractItemModelTester
from PySide6.QtWidgets import QApplication

from tests.support.editor_driver import mouse
from tests.support.scenes import box, mesh, node, scene, write

COUNT = 40
SUBJECTS = {
    "group": lambda name: node(name, "Node3D"),
    "duplicate": lambda name: node(name, "Node3D"),
    "delete": lambda name: node(name, "Node3D"),
    "cut": lambda name: node(name, "Node3D"),
    "hide": lambda name: node(name, "Node3D"),
    "align_Lowest_X": lambda name: node(name, "Node3D", position=[int(name[1:]), 0, 0]),
    "ungroup": lambda name: node(name, "Node3D", node(f"In{name}", "Node3D")),
    "make_solid": lambda name: node(name, "MeshInstance3D"),
    "to_RigidBody": lambda name: node(name, "StaticBody3D", mesh(), collider=box(1, 1, 1)),
    "make_local": lambda name: {"name": name, "instance": "prefab.json"},
}


def emissions(*signals):
    emitted = []
    for signal in signals:
        signal.connect(lambda *_: emitted.append(None))
    return emitted


def rows_in_view(tree):
    index, nodes = tree.tree_model.index(0, 0), []
    while index.isValid():
        nodes.append(tree.tree_model.node(index))
        index = tree.indexBelow(index)
    return nodes


@pytest.mark.parametrize("command", SUBJECTS)
def test_the_panels_catch_up_once_with_an_edit_and_its_undo(editor, tmp_path, command):
    write(tmp_path / "prefab.json", scene())
    nodes = (SUBJECTS[command](f"N{it}") for it in range(COUNT))
    editor.window.files.open_path(write(tmp_path / "a.json", scene(*nodes)))
    edited_scene, tree = editor.edited_scene, editor.window.tree
    edited_scene.selection.set(edited_scene.tree.root.children)
    model = tree.tree_model
    tester = QAbstractItemModelTester(model, QAbstractItemModelTester.FailureReportingMode.Fatal)
    edits, selections = emissions(edited_scene.edited), emissions(edited_scene.selection.changed)
    row_changes = emissions(model.rowsInserted, model.rowsRemoved, model.rowsMoved, model.dataChanged, model.modelReset)
    for name, steps in ((command, 1), ("undo", 0), ("redo", 1)):
        for emitted in (edits, selections, row_changes):
            emitted.clear()
        editor.window.commands[name].trigger()
        QApplication.processEvents()
        assert editor.history.index() == steps
        assert len(edits) == 1 and len(selections) <= 1 and len(row_changes) < COUNT / 2
        assert editor.window.inspector.nodes == edited_scene.selection.nodes
        unfolded = [
            it for it in edited_scene.tree.root.walk() if not it.parent or it.parent.key in edited_scene.expanded
        ]
        assert rows_in_view(tree) == unfolded
        assert set(map(tree.tree_model.node, tree.selectionModel().selectedRows())) == set(edited_scene.selection.nodes)
    del tester


@pytest.mark.parametrize(("key", "handle"), [("W", "X"), ("E", "Y"), ("R", "even")])
@pytest.mark.parametrize("ending", ["release", "Esc"])
def test_each_step_of_a_drag_is_one_edit(editor, key, handle, ending):
    bodies = (node(f"N{it}", "StaticBody3D", mesh(), position=[it, 0, 0], collider=box(1, 1, 1)) for it in range(COUNT))
    editor.show(scene(*bodies))
    editor.viewport.setFocus()
    editor.press("Ctrl+A")
    editor.press(key)
    before, start = editor.node("N0").world_matrix, editor.handle(handle)
    edits = emissions(editor.edited_scene.edited)
    mouse(editor.viewport, "ButtonPress", start)
    for step in (1, 2, 3):
        mouse(editor.viewport, "Move", np.add(start, (20 * step, 0)))
        assert len(edits) == step
    assert not np.allclose(editor.node("N0").world_matrix, before)
    if ending == "release":
        mouse(editor.viewport, "ButtonRelease", start)
    editor.press("Ctrl+Z" if ending == "release" else "Esc")
    assert len(edits) == 4
    assert np.allclose(editor.node("N0").world_matrix, before)


def test_an_inspector_edit_of_many_nodes_is_one_edit(editor):
    editor.show(scene(*(node(f"N{it}", "Node3D") for it in range(COUNT))))
    editor.window.commands["select_all"].trigger()
    edits = emissions(editor.edited_scene.edited)
    editor.enter("position", "3")
    assert len(edits) == 1
    assert {it.position for it in editor.edited_scene.tree.root.children} == {(3, 0, 0)}


def test_the_tree_keeps_its_filter_and_its_scroll_through_a_large_edit(editor):
    editor.show(scene(*(node(f"{kind}{it}", "Node3D") for it in range(3 * COUNT) for kind in ("Crate", "Wall"))))
    tree = editor.window.tree
    tree.filter.setText("crate")
    editor.edited_scene.selection.set(tree.filter.matches[COUNT : 2 * COUNT])
    QApplication.processEvents()
    scrolled = tree.verticalScrollBar().value()
    editor.window.commands["delete"].trigger()
    QApplication.processEvents()
    assert [it.name[:5] for it in rows_in_view(tree)[1:]] == ["Crate"] * 2 * COUNT
    assert 0 < tree.verticalScrollBar().value() == min(scrolled, tree.verticalScrollBar().maximum())


def test_a_scene_opens_with_its_root_in_view_however_far_the_last_was_scrolled(editor):
    long_scene = scene(*(node(f"Node{it}", "Node") for it in range(60)))
    editor.show(long_scene)
    editor.select("Node59")
    editor.show(long_scene)
    editor.qtbot.wait(1)
    assert editor.window.tree.verticalScrollBar().value() == 0
