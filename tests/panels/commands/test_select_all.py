"""Select All, and the keys that it shares with text fields and the Add search."""

import pytest
from PySide6.QtCore import Qt

from diorama.panels.dialogs.command_palette import CommandPalette
from tests.support.editor_driver import mouse
from tests.support.scenes import node, scene


@pytest.fixture
def editor(editor):
    shelf = node("Shelf", "Node3D", *(node(name, "Node3D") for name in ("Cup", "Jug", "Pot")))
    editor.show(scene(node("Crate", "Node3D"), shelf, node("Wall", "Node3D")))
    editor.viewport.setFocus()
    return editor


def selected_names(editor):
    return [it.name for it in editor.edited_scene.selection.nodes_in(editor.session.play_mode.shown_scene.tree)]


@pytest.mark.parametrize("selected", [[], ["."]])
def test_it_selects_the_unlocked_children_of_the_root(editor, selected):
    editor.edited_scene.toggle_lock([editor.node("Wall")])
    editor.edited_scene.selection.set(map(editor.node, selected))
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Crate", "Shelf"]


@pytest.mark.parametrize("is_playing", [False, True])
def test_in_the_tree_it_selects_the_siblings_and_keeps_the_primary_node(editor, is_playing):
    if is_playing:
        editor.play_paused()
    editor.select("Shelf/Jug")
    editor.window.tree.setFocus()
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Cup", "Pot", "Jug"]


def test_in_the_tree_it_leaves_out_what_the_filter_hides(editor):
    editor.window.tree.filter.setText("wall")
    editor.window.tree.setFocus()
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Wall"]


def test_a_text_field_keeps_both_keys(editor):
    editor.select("Crate")
    field = editor.window.inspector.name
    field.setFocus()
    editor.press("Ctrl+A")
    assert (field.selectedText(), selected_names(editor)) == ("Crate", ["Crate"])
    editor.press("Shift+A")
    assert field.text().upper() == "A" and not editor.window.findChildren(CommandPalette)


def test_flying_fast_to_the_left_does_not_open_the_add_search(editor):
    mouse(editor.viewport, "ButtonPress", (200, 200), Qt.MouseButton.RightButton)
    editor.press("Shift+A")
    assert not editor.window.findChildren(CommandPalette)
    editor.viewport.clearFocus()
