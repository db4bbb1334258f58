"""Editing connections, node paths, behaviours and groups in the inspector."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QToolButton

from diorama.panels.dialogs.connection import ConnectionDialog
from diorama.panels.dialogs.node_picker import NodePickerPopup
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import box, node, scene, write


def offered(dropdown):
    return [dropdown.itemText(index) for index in range(dropdown.count())]


def click_node(chooser, node):
    index = chooser.view.model().index_of(node)
    chooser.view.scrollTo(index)
    QTest.mouseClick(chooser.view.viewport(), LEFT, pos=chooser.view.visualRect(index).center())


def press_button(editor, row):
    QTest.mouseClick(editor.row(row).editor.findChild(QToolButton), LEFT)


def test_a_jump_pad_is_connected_by_mouse_and_throws_the_player(editor):
    editor.add("Trigger")
    editor.enter("position", "0")
    editor.enter("position", "0", index=2)
    press_button(editor, "connections")
    dialog = editor.visible_popup(ConnectionDialog)
    assert offered(dialog.signal) == ["triggerEnter", "triggerExit"] and "applyImpulse" not in offered(dialog.handler)
    click_node(dialog.receiver, editor.node("Player"))
    dialog.handler.setCurrentIndex(offered(dialog.handler).index("applyImpulse"))
    dialog.arguments.numbers[1].selectAll()
    QTest.keyClicks(dialog.arguments.numbers[1], "12")
    dialog.once.click()
    dialog.accept()
    editor.activate()
    wire = {
        "signal": "triggerEnter",
        "from": "Trigger",
        "to": "Player",
        "handler": "applyImpulse",
        "args": [[0, 12, 0]],
    }
    assert editor.data["connections"] == [wire | {"filter": {"group": "player"}, "once": True}]
    game = editor.play_paused()
    editor.step(20)
    assert game.tree.find("Player").position[1] > 2


def test_the_players_group_is_suggested_only_for_a_trigger_and_a_chosen_group_is_kept(editor):
    editor.add("Trigger")
    press_button(editor, "connections")
    dialog = editor.visible_popup(ConnectionDialog)
    groups = []
    for signal in ("healthChanged", "triggerEnter"):
        dialog.signal.setCurrentText(signal)
        groups.append(dialog.group.currentText())
    dialog.group.setCurrentText("enemy")
    dialog.signal.setCurrentText("triggerExit")
    assert [*groups, dialog.group.currentText()] == ["", "player", "enemy"]
    dialog.reject()


def test_each_receiver_starts_with_a_handler_that_does_something_until_one_is_chosen(editor):
    receivers = {
        "queueFree": node("Trigger", "Area3D"),
        "win": node("Flow", "Node", script={"name": "GameFlow"}),
        "enable": node("Gate", "StaticBody3D", enabled=False),
        "damage": node("Hero", "RigidBody3D", script={"name": "Health"}),
        "applyImpulse": node("Ball", "RigidBody3D"),
    }
    editor.show(scene(*receivers.values(), node("Clock", "Timer")))
    editor.select("Trigger")
    editor.press("Ctrl+K")
    dialog = editor.visible_popup(ConnectionDialog)
    for handler, receiver in receivers.items():
        click_node(dialog.receiver, editor.node(receiver["name"]))
        assert dialog.handler.currentText() == handler
    dialog.handler.lineEdit().selectAll()
    QTest.keyClicks(dialog.handler, "disable")
    for name, handler in (("Hero", "disable"), ("Clock", "start")):
        click_node(dialog.receiver, editor.node(name))
        assert dialog.handler.currentText() == handler
    dialog.reject()


def test_a_connection_to_a_script_is_changed_without_losing_its_arguments(editor):
    wire = {"signal": "pressed", "from": "Button", "to": "Flow", "handler": "onGo", "args": ["<b>", {"a": 1}]}
    editor.show(
        scene(node("Button", "UiButton"), node("Flow", "Node", script={"name": "Director"}), connections=[wire])
    )
    press_button(editor, "connections[0]")
    dialog = editor.visible_popup(ConnectionDialog)
    QTest.keyClicks(dialog.arguments.line, ", oops")
    dialog.accept()
    assert dialog.isVisible()
    QTest.keyClicks(dialog.arguments.line, "\b\b\b\b3")
    dialog.accept()
    assert editor.data["connections"] == [wire | {"args": ["<b>", {"a": 1}, 3]}]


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
