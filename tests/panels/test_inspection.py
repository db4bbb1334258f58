"""Looking at physics in the real window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QToolButton

from panels.inspector.number_edit import NumberEdit
from panels.problems import FIX_COLUMN
from panels.viewport.overlay import GizmoOverlay
from runtime.render.inspection import LAYER_COLORS, OVERLAP_COLOR, Layer
from tests.support import models
from tests.support.driver import LEFT, drag, dragging, mouse, sharp_picture, wire_pixels
from tests.support.scenes import Space, box, mesh, node, scene

SOLID = Space(3)


def shows(canvas, color):
    return len(wire_pixels(sharp_picture(canvas), LAYER_COLORS.get(color, color))) > 12


def click_chip(editor, name):
    QTest.mouseClick(next(it for it in editor.window.stage.findChildren(QToolButton) if it.text() == name), LEFT)


def labels(editor):
    editor.qtbot.wait(1)
    return [text for _, text, _ in editor.viewport.findChild(GizmoOverlay).labels]


def readout(editor, label):
    return editor.row(f"engine.{label}").editor.findChild(QLabel).text()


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


def test_the_legend_filters_by_kind_and_a_hidden_trigger_is_not_picked(editor, space):
    editor.show(space.scene(space.block("Wall", (-3, 0), (1, 1)), space.body("Zone", "Area", (0, 0), space.box(2, 2))))
    editor.click(editor.on_screen("Zone"))
    assert editor.workspace.selection.primary.name == "Zone"
    click_chip(editor, "area")
    assert (shows(editor.viewport, Layer.STATIC), shows(editor.viewport, Layer.AREA)) == (True, False)
    editor.press("Q")
    editor.click(editor.on_screen("Zone"))
    assert editor.workspace.selection.nodes == []


def test_xray_shows_wires_through_a_mesh_and_colliders_only_takes_the_mesh_away(editor):
    shell = mesh(size=[4, 4, 4], material={"color": "#000", "emissive": "#00f"})
    editor.show(scene(shell, node("Core", "RigidBody3D", collider=box(2, 2, 2))))

    def seen():
        picture = sharp_picture(editor.viewport)
        return bool(((picture[..., 0] > 150) & (picture[..., 1] > 120)).sum() > 200), bool(
            (picture[..., 2] > 240).sum() > 200
        )

    assert seen() == (False, True)
    editor.press("F4")
    assert seen() == (True, True)
    editor.press("F4")
    editor.press("Shift+F3")
    assert seen() == (True, False)
    editor.click(editor.on_screen("Core"))
    assert editor.workspace.selection.primary.name == "Core"


def test_a_body_glows_with_its_depth_while_it_is_dragged_into_another_and_the_problem_has_a_fix(editor, space):
    editor.show(
        space.scene(space.block("Floor", (0, -0.5), (6, 1)), space.body("Ball", "RigidBody", (0, 0.5), space.ball(0.5)))
    )
    editor.select("Ball")
    assert not shows(editor.viewport, OVERLAP_COLOR)
    with dragging(editor.viewport, editor.handle("Y"), editor.handle("Y") + np.array([0, 25])):
        depth = (0.5 - space.where(editor.node("Ball"))[1]) * space.metre
        assert shows(editor.viewport, OVERLAP_COLOR)
        assert labels(editor)[0] == (f"{depth:.2f} m deep" if space.dimension == 3 else f"{depth:.0f} px deep")
    editor.press("Esc")
    editor.qtbot.waitUntil(lambda: len(editor.session.findings) == 1)
    assert shows(editor.viewport, OVERLAP_COLOR)
    problems = editor.window.problems
    for column, selected, left in ((1, "Ball", 1), (FIX_COLUMN, "Ball", 0)):
        QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualRect(problems.model().index(0, column)).center())
        assert (editor.workspace.selection.primary.name, len(editor.session.findings)) == (selected, left)
    assert space.where(editor.node("Ball"))[1] == pytest.approx(0.5, abs=1e-3) and not shows(
        editor.viewport, OVERLAP_COLOR
    )
    assert editor.history.undoText() == "Move It Out"


def test_play_shows_velocities_contacts_occupied_areas_and_sleepers(editor, space):
    zone = space.body("Zone", "Area", (0, 0.6), space.box(3, 1))
    editor.show(
        space.scene(
            space.block("Floor", (0, -0.5), (6, 1)), zone, space.body("Crate", "RigidBody", (0, 4), space.box(1, 1))
        )
    )
    game, view = editor.play_paused(), editor.window.game_view
    click_chip(editor, "contacts")
    click_chip(editor, "velocities")
    layers = (Layer.VELOCITIES, Layer.CONTACTS, Layer.OCCUPIED, Layer.ASLEEP)
    for tick, wanted in ((35, [Layer.VELOCITIES]), (120, layers[1:3]), (400, layers[1:])):
        while game.ticks < tick:
            game.tick()
        assert [layer for layer in layers if shows(view, layer)] == list(wanted)
    editor.select("Crate")
    assert readout(editor, "State") == "asleep"


def test_the_inspector_shows_what_the_engine_holds(editor):
    editor.show(scene(node("Rock", "RigidBody3D", mesh(size=[1, 2, 3]), mass=7, collider={"shape": "auto"})))
    editor.select("Rock")
    assert [readout(editor, it) for it in ("Shape", "Volume", "Mass")] == ["box", "6 m³", "7 kg"]
    editor.choose("collider", "convex")
    assert [readout(editor, it) for it in ("Shape", "Triangles", "Volume")] == ["convex", "12", "6 m³"]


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


def test_a_collider_is_resized_by_its_handle(editor, space):
    editor.show(space.scene(space.body("Ball", "StaticBody", (0, 0), space.ball(1))))
    editor.select("Ball")
    editor.press("C")
    drag(editor.viewport, editor.handle("+X"), (editor.handle("+X") + editor.on_screen("Ball")) / 2)
    assert editor.node("Ball").collider["radius"] / space.metre == pytest.approx(0.5, abs=0.1)
    assert editor.history.undoText() == "Resize Collider"


def test_a_joint_is_made_drawn_and_given_only_the_fields_that_it_uses(editor, space):
    editor.show(
        space.scene(space.block("Beam", (0, 3), (1, 1)), space.body("Bob", "RigidBody", (2, 0), space.ball(0.5)))
    )
    editor.press("J")
    types = editor.window.stage.findChild(QComboBox, "jointType")
    assert types.isVisible() and (types.findData("spherical") >= 0) == (space.dimension == 3)
    for _ in range(types.findText("Rope")):
        QTest.keyClick(types, Qt.Key.Key_Down)
    editor.click(editor.on_screen("Bob"))
    editor.press("Esc")
    for name in ("Bob", "Beam"):
        editor.click(editor.on_screen(name))
    assert editor.workspace.selection.primary.path == "/root/Bob/Rope"

    def fields():
        editor.qtbot.wait(1)
        return {row.address[-1] for row in editor.window.inspector.rows} & {
            "length",
            "stiffness",
            "limits",
            "motorSpeed",
        }

    assert fields() == {"length"}
    editor.choose("type", "revolute")
    assert fields() == {"limits", "motorSpeed"}
    editor.row("limits").findChild(QCheckBox).click()
    assert editor.node("Bob/Rope").limits == (-45, 45)
    editor.choose("type", "prismatic")
    assert editor.node("Bob/Rope").limits == ()
    editor.workspace.selection.set([])
    assert shows(editor.viewport, Layer.JOINTS)


def test_a_running_joint_takes_no_value_that_would_have_stopped_play(editor):
    hinge = node("Hinge", "Joint3D", type="revolute", target="%Post", limits=[0, 45])
    editor.show(
        scene(SOLID.block("Post", (0, 0), (1, 1)), SOLID.body("Door", "RigidBody", (0, 0), SOLID.ball(1), hinge))
    )
    editor.play_paused()
    editor.select("Door/Hinge")
    editor.enter("target", "%Nope")
    editor.enter("motorSpeed", "30")
    assert (editor.node("%Hinge").target, editor.node("%Hinge").motor_speed) == ("%Post", 30)


def test_a_model_is_chosen_from_a_file_and_saved_with_a_relative_path(editor, tmp_path):
    editor.add("ModelInstance3D")
    with editor.answering(models.save(tmp_path / "art/arch.glb", models.arch())):
        editor.row("model").editor.findChild(QToolButton).click()
    editor.settle_assets()
    assert len(editor.node("ModelInstance3D").loaded.triangles) == 36
    with editor.answering(tmp_path / "level"):
        editor.press("Ctrl+S")
    assert '"url": "art/arch.glb"' in (tmp_path / "level.scene.json").read_text()


def test_the_probe_follows_the_mouse_with_the_radius_that_was_typed(editor):
    editor.press("P")
    point = editor.viewport.view.project(np.array([3.0, 0, 3]))
    mouse(editor.viewport, "Move", point, Qt.MouseButton.NoButton)
    assert labels(editor)[0].startswith("/root/Ground\n") and "Point  3.000, 0.000, 3.000" in labels(editor)[0]
    (field,) = (it for it in editor.window.stage.findChildren(NumberEdit) if it.isVisible() and it.width() > 80)
    assert not any(
        field.geometry().intersects(it.geometry()) for it in field.parent().findChildren(QToolButton) if it.isVisible()
    )
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "1\r")
    mouse(editor.viewport, "Move", point, Qt.MouseButton.NoButton)
    assert "Point  3.000" not in labels(editor)[0] and ", 0.000, " in labels(editor)[0]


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
    assert readout(editor, "Shape") == "compound of 2"
    editor.history.setIndex(1)
    assert json.dumps(editor.data) == before
