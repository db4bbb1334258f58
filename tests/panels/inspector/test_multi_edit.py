"""Editing several nodes at once in the inspector."""

import pytest
from PySide6.QtWidgets import QCheckBox

from tests.support.scenes import node, scene
from tests.support.window import SHIFT


def test_several_nodes_are_edited_together_and_mixed_values_say_so(editor, space, crates):
    editor.click(editor.on_screen("A"))
    editor.click(editor.on_screen("B"), modifiers=SHIFT)
    assert (editor.field("position").text(), editor.field("position").placeholderText()) == ("", "mixed")
    editor.enter("position", str(space.vector(0, 5)[1]), index=1)
    editor.row("enabled").findChild(QCheckBox).click()
    assert [(*space.where(it), it.enabled) for it in crates] == [(-2, 5, False), (2, 5, False)]
    editor.choose("collider", "capsule")
    assert ([it.collider["shape"] for it in crates], editor.history.count()) == (["capsule"] * 2, 3)
    editor.run("align lowest x")
    assert [space.where(it)[0] for it in crates] == pytest.approx([-2, -2], abs=0.01)


def test_ticking_snap_to_ground_on_a_mixed_selection_keeps_each_lift(editor):
    lifts = {"Off": False, "Raised": 2, "Flush": True, "Also": True}
    rocks = [node(name, "Node3D", snapToGround=lift) for name, lift in lifts.items()]
    editor.show(scene(node("Hill", "Terrain3D", resolution=5), *rocks))
    editor.edited_scene.selection.set(map(editor.node, lifts))
    assert "Lift" not in [row.label for row in editor.window.inspector.rows]
    editor.row("snapToGround").findChild(QCheckBox).click()
    assert [repr(editor.node(name).snap_to_ground) for name in lifts] == ["0", "2", "True", "True"]
    editor.edited_scene.selection.set(map(editor.node, ["Flush", "Also"]))
    assert [it.editor.row.value for row, it in editor.window.inspector.rows.items() if row.label == "Lift"] == [0]
