"""The layer picker, the Layers panel, the verdict card, coloured wireframes and the probe, in the real window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.editor.tools.tool import ViewportPointer
from diorama.panels.layers.matrix_model import COUNT_COLUMN, EYE_COLUMN, FIRST_LAYER_COLUMN, NAME_COLUMN
from diorama.panels.layers.picker import LayerPicker
from diorama.runtime.render.layer_colors import layer_colors
from tests.support.editor_driver import LEFT, grab_unsmoothed, wireframe_pixels
from tests.support.spaces import SPACE_2D

NAMES = ["default", "foes", "props"]


@pytest.fixture
def level(editor):
    crates = [
        SPACE_2D.body(name, "RigidBody", (x, 0.5), SPACE_2D.box(1, 1), collisionLayer=[layer])
        for name, x, layer in (("A", -2, "foes"), ("B", 2, "props"))
    ]
    editor.show(SPACE_2D.scene(SPACE_2D.block("Floor", (0, -0.5), (8, 1)), *crates))
    return editor.node("A"), editor.node("B")


def click(widget):
    QTest.mouseClick(widget, LEFT, pos=QPoint(8, 8))
    QApplication.processEvents()


def open_picker(editor, prop):
    click(editor.row(prop).editor.button)
    return editor.visible_popup(LayerPicker)


def click_cell(editor, layer, column):
    table = editor.window.layers.table
    index = table.model().index(NAMES.index(layer), column)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    QApplication.processEvents()


def test_the_picker_edits_several_bodies_and_the_card_says_what_follows(editor, level):
    a, b = level
    editor.edited_scene.selection.set(level)
    card = editor.window.inspector.verdict
    assert card.isVisible() and card.headline.text() == "A and B collide."
    picker = open_picker(editor, "collisionLayer")
    click(picker.rows["foes"].check_box)
    editor.type("<b>new")
    editor.press("Return")
    assert (a.collision_layer, b.collision_layer) == (("foes", "<b>new"), ("props", "foes", "<b>new"))
    click(picker.rows["foes"].rename)
    editor.type("orcs")
    editor.press("Return")
    assert a.collision_layer == ("orcs", "<b>new") and "foes" not in picker.rows
    picker.close()

    picker = open_picker(editor, "collisionMask")
    click(picker.absent)
    click(picker.rows["default"].check_box)
    assert a.collision_mask == b.collision_mask == ("default",)
    assert card.headline.text() == "A and B don't collide." and "&lt;b&gt;new" in card.reasons.text()
    click(picker.absent)
    assert "collisionMask" not in editor.data["root"]["children"][1]["props"]
    click(picker.rows["orcs"].check_box)
    assert a.collision_mask == ("default", "<b>new", "props")
    picker.close()
    editor.edited_scene.selection.set([a])
    assert not card.isVisible()


def test_the_layers_panel_changes_selects_colours_hides_and_renames(editor, level):
    a, b = level
    editor.window.commands["collision_layers"].trigger()
    QApplication.processEvents()
    click_cell(editor, "foes", FIRST_LAYER_COLUMN + NAMES.index("props"))
    assert not a.meets(b) and a.meets(editor.node("Floor")) and editor.history.count() == 1

    def drawn():
        image = grab_unsmoothed(editor.viewport)
        return [name for name, color in layer_colors(NAMES).items() if len(wireframe_pixels(image, color)) > 50]

    assert drawn() == ["default"]
    click(editor.window.layers.colors_wireframes)
    assert drawn() == NAMES
    click_cell(editor, "foes", EYE_COLUMN)
    assert drawn() == ["default", "props"]
    click_cell(editor, "props", COUNT_COLUMN)
    assert editor.edited_scene.selection.nodes == [b]
    click_cell(editor, "props", NAME_COLUMN)
    editor.window.layers.table.edit(editor.window.layers.table.currentIndex())
    editor.type("things")
    editor.press("Return")
    editor.qtbot.waitUntil(lambda: editor.window.layers.model.matrix.names == ["default", "foes", "things"])
    assert b.collision_layer == ("things",)


def test_the_probe_hits_one_layer_or_what_the_selection_meets(editor, level):
    editor.viewport.setFocus()
    editor.press("P")
    probe, edited_scene = editor.session.toolbox.current, editor.edited_scene
    pointer = ViewportPointer(editor.viewport.view, editor.on_screen("A"))
    edited_scene.selection.set(level[:1])
    hits = []
    for choice in ("Hits any layer", "Hits only 'default'", "Hits only 'props'", "Hits what the selection meets"):
        probe.options(edited_scene)[1].set(choice)
        hit = probe.cast(edited_scene, pointer)[1]
        hits.append(hit and hit.node.name)
    assert hits == ["A", "Floor", None, "Floor"]
