"""Bodies, colliders and joints in the inspector."""

import json

from PySide6.QtWidgets import QToolButton

from tests.support import models
from tests.support.scenes import mesh, node, scene
from tests.support.spaces import SPACE_3D
from tests.support.window import engine_readout


def button(editor, text):
    editor.qtbot.wait(1)
    return next(
        (
            it
            for it in editor.window.inspector.findChildren(QToolButton)
            if it.text().replace("&", "") == text and it.isVisible()
        ),
        None,
    )


def test_the_inspector_shows_what_the_engine_holds(editor):
    editor.show(scene(node("Rock", "RigidBody3D", mesh(size=[1, 2, 3]), mass=7, collider={"shape": "auto"})))
    editor.select("Rock")
    assert [engine_readout(editor, it) for it in ("Shape", "Volume", "Mass")] == ["box", "6 m³", "7 kg"]
    editor.choose("collider", "convex")
    assert [engine_readout(editor, it) for it in ("Shape", "Triangles", "Volume")] == ["convex", "12", "6 m³"]


def test_make_solid_and_fit_to_mesh_are_one_click_each(editor):
    editor.show(scene(mesh("Rock", size=[2, 2, 2])))
    editor.select("Rock")
    assert button(editor, "Fit to Mesh") is None
    button(editor, "Make Solid").click()
    editor.choose("collider", "sphere")
    editor.enter("collider.radius", "5")
    assert button(editor, "Make Solid") is None
    button(editor, "Fit to Mesh").click()
    assert editor.node("RockBody").collider["radius"] == 1


def test_a_running_joint_takes_no_value_that_would_have_stopped_play(editor):
    hinge = node("Hinge", "Joint3D", type="revolute", target="%Post", limits=[0, 45])
    editor.show(
        scene(
            SPACE_3D.block("Post", (0, 0), (1, 1)), SPACE_3D.body("Door", "RigidBody", (0, 0), SPACE_3D.ball(1), hinge)
        )
    )
    editor.play_paused()
    editor.select("Door/Hinge")
    editor.enter("target", "%Nope")
    editor.enter("motorSpeed", "30")
    assert (editor.node("%Hinge").target, editor.node("%Hinge").motor_speed) == ("%Post", 30)


def test_a_model_is_chosen_from_a_file_and_saved_with_a_relative_path(editor, tmp_path):
    editor.add("ModelInstance3D")
    with editor.answering_dialogs(models.save(tmp_path / "art/arch.glb", models.arch())):
        editor.row("model").editor.findChild(QToolButton).click()
    editor.wait_for_assets()
    assert len(editor.node("ModelInstance3D").loaded.triangles) == 36
    with editor.answering_dialogs(tmp_path / "level"):
        editor.press("Ctrl+S")
    assert '"url": "art/arch.glb"' in (tmp_path / "level.scene.json").read_text("utf-8")


def test_a_cars_wheels_and_a_compounds_parts_are_lists_that_can_be_edited(editor):
    editor.add("Car")
    before = json.dumps(editor.data)
    editor.select("Car/Drive")
    button(editor, "Add Wheel").click()
    editor.enter("wheels[4].radius", "0.5")
    button(editor, "Remove Wheel 0").click()
    assert [wheel["radius"] for wheel in editor.node("Car/Drive").wheels] == [0.35, 0.35, 0.35, 0.5]
    editor.select("Ground")
    editor.choose("collider", "compound")
    button(editor, "Add Part").click()
    editor.enter("collider.parts[1].offset", "3", index=1)
    editor.choose("collider.parts[1]", "sphere")
    assert editor.node("Ground").sources[0].raw["props"]["collider"]["parts"][1] == {
        "shape": "sphere",
        "radius": 0.5,
        "offset": [0, 3, 0],
    }
    assert engine_readout(editor, "Shape") == "compound of 2"
    editor.history.setIndex(1)
    assert json.dumps(editor.data) == before
