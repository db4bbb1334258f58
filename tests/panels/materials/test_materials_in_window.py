"""Dropping, making and editing materials, and a block's own rows, in the real window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.panels.assets.test_asset_dock import drop
from tests.support.editor_driver import pixels
from tests.support.materials import block, save_plain
from tests.support.scenes import box, node, scene, write


@pytest.fixture
def level(editor, tmp_path):
    stairs = node("Stairs", "StaticBody3D", node("Mesh", "Solid3D", shape="stairs"), collider={"shape": "auto"})
    boxed = block("Boxed", position=(6, 0, 0), size=[1, 2, 1])
    boxed["props"]["collider"] = box(1, 2, 1)
    things = block("A", position=(-6, 0, 0), material={"color": "red"}), block("B", position=(-3, 0, 0)), stairs, boxed
    editor.window.files.open_path(write(tmp_path / "level.scene.json", scene(*things)))
    return editor


def files_of(editor):
    return [it.children[0].material_file for it in editor.edited_scene.tree.root.children]


def test_an_image_is_dropped_on_a_surface_on_the_selection_and_on_the_tree(level, tmp_path):
    image, made = save_plain(tmp_path / "moss.png", (0, 200, 0)), "moss.material.json"
    drop(level.viewport, level.on_screen("A"), image, lets_go=False)
    drop(level.viewport, (2, 2), image)
    assert not (tmp_path / made).exists()
    assert (files_of(level), level.history.count()) == (["", "", "", ""], 0)
    level.edited_scene.selection.set([level.node("B"), level.node("Stairs")])
    drop(level.viewport, level.on_screen("A"), image)
    assert files_of(level) == [made, "", "", ""]
    drop(level.viewport, level.on_screen("B"), tmp_path / made)
    assert (files_of(level), level.history.count()) == ([made, made, made, ""], 2)
    tree = level.window.tree
    row = tree.visualRect(tree.tree_model.index_of(level.node("Boxed"))).center()
    drop(tree.viewport(), (row.x(), row.y()), image)
    assert files_of(level) == [made] * 4
    assert level.node("Boxed/Mesh").visual().shading.albedo_map


def test_a_new_material_is_edited_live_undone_and_made_unique(level, tmp_path):
    level.select("A")
    with level.answering_dialogs(tmp_path / "paint"):
        level.window.commands["new_material"].trigger()
    window = level.window.materials.by_path[tmp_path / "paint.material.json"]
    assert level.node("A/Mesh").visual().color == (1, 0, 0)
    field = next(it for row, it in window.rows.items() if row.address == ("color",)).findChild(QLineEdit)
    field.selectAll()
    QTest.keyClicks(field, "blue")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert level.node("A/Mesh").visual().color == (0, 0, 1)
    picture = pixels(window.preview.grabFramebuffer())
    red, _, blue = picture[len(picture) // 2, picture.shape[1] // 2]
    assert blue > red + 100
    window.undo.trigger()
    assert level.node("A/Mesh").visual().color == (1, 0, 0)
    level.window.commands["make_material_unique"].trigger()
    assert files_of(level)[0] == "paint_2.material.json"
    assert json.loads((tmp_path / "paint_2.material.json").read_text("utf-8"))["color"] == "red"


def test_blocks_show_their_meshes_and_are_resized_by_a_typed_scale(level):
    level.select("Stairs")
    level.enter("steps", "3")
    assert level.node("Stairs/Mesh").steps == 3
    level.edited_scene.selection.set([level.node("Boxed"), level.node("Stairs")])
    level.enter("size", "4", 1)
    assert level.node("Boxed").collider["size"] == level.node("Stairs/Mesh").size == (1, 4, 1)
    level.row("materialFile").editor.swatches["builtin:grid-blue"].click()
    assert files_of(level)[2:] == ["builtin:grid-blue"] * 2
    level.select("Boxed")
    level.enter("scale", "3")
    assert level.node("Boxed").collider["size"] == level.node("Boxed/Mesh").size == (3, 4, 1)
    assert (level.node("Boxed").scale, level.history.count()) == ((1, 1, 1), 4)
    assert "Scale stays 1" in level.window.statusBar().currentMessage()
    level.play_paused()
    level.enter("size", "5")
    assert level.node("Boxed/Mesh").size == (5, 4, 1)
