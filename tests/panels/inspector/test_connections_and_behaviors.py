"""Editing node paths, behaviours and groups in the inspector."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QToolButton

from diorama.panels.dialogs.node_picker import NodePickerPopup
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import box, node, scene, write


def press_button(editor, row):
    QTest.mouseClick(editor.row(row).editor.findChild(QToolButton), LEFT)


def test_a_path_is_picked_from_the_tree(editor):
    bodies = [
        node("Flap", "RigidBody3D", node("Hinge", "Joint3D"), collider=box(1, 1, 1)),
        node("Yard", "Node3D", node("Post", "StaticBody3D")),
    ]
    editor.show(scene(*bodies))
    editor.select("Flap/Hinge")
    observers = len(editor.edited_scene.tree.observers)
    press_button(editor, "target")
    QTest.keyClicks(editor.visible_popup(NodePickerPopup).chooser.filter, "pos\r")
    assert (editor.node("Flap/Hinge").target, len(editor.edited_scene.tree.observers)) == ("../../Yard/Post", observers)


def test_a_behaviour_is_picked_and_shows_its_props_and_waypoints(editor):
    editor.select("Ground")
    editor.add_behavior("patrol")
    editor.enter("script.props.speed", "3.5")
    assert "from point to point" in editor.row("script.name").editor.row.value
    drag(editor.viewport, editor.handle("waypoint 1 Y"), editor.handle("waypoint 1 Y") - np.array([0, 50]))
    press_button(editor, "script.props.points")
    QTest.mouseClick(editor.row("script.props.points[0]").reset, LEFT)
    props = editor.node("Ground").sources[0].raw["script"]["props"]
    assert (props["speed"], [it[::2] for it in props["points"]]) == (3.5, [[4, 0], [5, 0]]) and props["points"][0][
        1
    ] > 0.5
    press_button(editor, "script.name")
    assert "script" not in editor.node("Ground").sources[0].raw


@pytest.mark.parametrize(("names", "wanted"), [(["Ground", "Player"], [("player",)] * 2), (["Player"], [()])])
def test_a_group_is_ticked_from_the_scenes_own(editor, names, wanted):
    editor.edited_scene.selection.set(map(editor.node, names))
    press_button(editor, "groups")
    editor.pick_from_menu("player")
    assert [editor.node(it).groups for it in names] == wanted


def test_an_instance_is_not_offered_to_drop_its_prefabs_script_or_group(editor, tmp_path):
    write(
        tmp_path / "coin.scene.json",
        scene() | {"root": node("Coin", "Area3D", groups=["loot"], script={"name": "Pickup"})},
    )
    level = scene({"name": "Coin", "instance": "coin.scene.json", "groups": ["gold"]})
    editor.window.files.open_path(write(tmp_path / "level.scene.json", level))
    editor.select("Coin")
    assert not editor.row("script.name").editor.remove.isEnabled()
    press_button(editor, "groups")
    menu = editor.visible_popup(QMenu)
    assert [it.text() for it in menu.actions() if not it.isEnabled()] == ["loot"]
    menu.close()
    editor.activate()
    editor.enter("groups", "silver")
    assert editor.node("Coin").groups == ("silver", "loot") and "groups: loot." in editor.tooltip()
