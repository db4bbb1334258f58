"""Add Behaviour, and a node's behaviours shown together in the inspector."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from diorama.editor.inspector.rows import BEHAVIOR
from diorama.editor.operations.behaviors import add_behavior
from diorama.panels.dialogs.behavior_picker import BehaviorPicker
from diorama.runtime.nodes.core.node import behaviors_of
from diorama.runtime.scene.json_address import format_address
from tests.support.editor_driver import LEFT
from tests.support.gameplay import extra_behavior, script
from tests.support.scenes import box, node, scene, write


def sections(editor):
    editor.window.inspector.refresh()
    return [row.section for row in editor.window.inspector.rows if row.definition is BEHAVIOR]


def extra_row(editor, extra, address):
    editor.window.inspector.refresh()
    rows = editor.window.inspector.rows.items()
    return next(it for row, it in rows if (row.extra, format_address(row.address)) == (extra, address))


def enter(row, text):
    field = row.findChild(QLineEdit)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text + "\r")


def area(name, *children, **keys):
    return node(name, "Area3D", *children, collider=box(1, 1, 1), **keys)


def test_a_second_behaviour_is_added_edited_played_and_removed_from_its_nodes_inspector(editor):
    editor.show(scene(area("Coin")))
    editor.select("Coin")
    editor.add_behavior("pickup")
    editor.press("Ctrl+B")
    QTest.keyClicks(editor.visible_popup(BehaviorPicker).search, "removes while\r")  # words from Lifetime's help
    editor.activate()
    assert sections(editor) == ["Behaviour: Pickup", "Behaviour: Lifetime"] and editor.history.count() == 2
    assert "script.props.freeParent" not in {format_address(row.address) for row in editor.window.inspector.rows}
    enter(extra_row(editor, "Lifetime", "script.props.seconds"), "9")
    assert editor.node("Coin/Lifetime").behavior.seconds == 9
    game = editor.play_paused()
    enter(extra_row(editor, "Lifetime", "script.props.seconds"), "0.02")
    editor.step(4)
    assert not game.tree.find("Coin")
    editor.window.commands["stop"].trigger()
    editor.select("Coin")
    QTest.mouseClick(extra_row(editor, "Lifetime", "script.name").editor.remove, LEFT)
    assert sections(editor) == ["Behaviour: Pickup"] and not editor.node("Coin").children


@pytest.mark.long
def test_a_selection_shows_and_edits_the_behaviours_that_all_of_it_has(editor):
    editor.show(scene(area("A", script=script("Pickup")), area("B", extra_behavior("Wallet"), script=script("Health"))))
    editor.edited_scene.selection.set(map(editor.node, "AB"))
    assert sections(editor) == []
    editor.add_behavior("oscillate")
    assert sections(editor) == ["Behaviour: Oscillate"] and editor.history.count() == 1
    enter(extra_row(editor, "Oscillate", "script.props.period"), "7")
    assert [editor.node(f"{it}/Oscillate").behavior.period for it in "AB"] == [7, 7]


@pytest.mark.long
def test_two_of_a_kind_have_a_section_each_and_a_first_one_never_goes_to_the_parent(editor):
    editor.show(scene(node("Props", "Node3D", node("Keg", "Node3D"))))
    editor.select("Props/Keg")
    keg = editor.node("Props/Keg")
    for name in ("Health", "WaveSpawner", "WaveSpawner", "WaveSpawner"):
        add_behavior(editor.edited_scene, [keg], name)
    assert len(set(sections(editor))) == 4 and behaviors_of(keg)[1].creature is keg


@pytest.mark.long
def test_an_instance_takes_one_more_but_a_node_inside_it_does_not(editor, tmp_path):
    write(
        tmp_path / "coin.scene.json", scene() | {"root": area("Coin", node("Glow", "Node3D"), script=script("Pickup"))}
    )
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene({"name": "C", "instance": "coin.scene.json"})))
    editor.select("C")
    editor.add_behavior("oscil")
    assert sections(editor) == ["Behaviour: Pickup", "Behaviour: Oscillate"]
    editor.select("C/Glow")
    assert not editor.window.inspector.header.add_behavior.isEnabled()
