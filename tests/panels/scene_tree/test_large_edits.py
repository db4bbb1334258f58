"""Edits to many nodes at once. The panels must not follow them node by node, which takes minutes for a thousand."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.support.scenes import box, mesh, node, scene, write

COUNT = 40
SUBJECTS = {
    "group": lambda name: node(name, "Node3D"),
    "duplicate": lambda name: node(name, "Node3D"),
    "delete": lambda name: node(name, "Node3D"),
    "ungroup": lambda name: node(name, "Node3D", node(f"In{name}", "Node3D")),
    "make_solid": lambda name: node(name, "MeshInstance3D"),
    "to_RigidBody": lambda name: node(name, "StaticBody3D", mesh(), collider=box(1, 1, 1)),
    "make_local": lambda name: {"name": name, "instance": "prefab.json"},
}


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
    edited_scene, tree, told = editor.edited_scene, editor.window.tree, []
    edited_scene.selection.set(edited_scene.tree.root.children)
    for signal in (
        tree.tree_model.rowsInserted,
        tree.tree_model.rowsRemoved,
        tree.tree_model.rowsMoved,
        edited_scene.selection.changed,
    ):
        signal.connect(lambda *_: told.append(None))
    for name, steps in ((command, 1), ("undo", 0), ("redo", 1)):
        told.clear()
        editor.window.commands[name].trigger()
        QApplication.processEvents()
        assert editor.history.index() == steps and len(told) < COUNT / 2
        unfolded = [
            it for it in edited_scene.tree.root.walk() if not it.parent or it.parent.key in edited_scene.expanded
        ]
        assert rows_in_view(tree) == unfolded
        assert set(map(tree.tree_model.node, tree.selectionModel().selectedRows())) == set(edited_scene.selection.nodes)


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
