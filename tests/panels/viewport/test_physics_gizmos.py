"""The collider, joint and probe tools, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QToolButton

from diorama.panels.widgets.number_edit import NumberEdit
from diorama.runtime.render.debug_draw_options import DebugLayer
from tests.support.editor_driver import drag, mouse
from tests.support.window import overlay_labels, shows_color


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
    types = editor.window.viewport_dock.tool_buttons.editors["type"]
    editor.qtbot.waitUntil(types.isVisible)
    assert (types.findText("Ball (spherical)") >= 0) == (space.dimension == 3)
    for _ in range(types.findText("Rope")):
        QTest.keyClick(types, Qt.Key.Key_Down)
    editor.click(editor.on_screen("Bob"))
    editor.press("Esc")
    for name in ("Bob", "Beam"):
        editor.click(editor.on_screen(name))
    assert editor.edited_scene.selection.primary.path == "/root/Bob/Rope"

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
    editor.edited_scene.selection.set([])
    assert shows_color(editor.viewport, DebugLayer.JOINTS)


def test_the_probe_follows_the_mouse_with_the_radius_that_was_typed(editor):
    editor.press("P")
    point = editor.viewport.view.project(np.array([3.0, 0, 3]))
    mouse(editor.viewport, "Move", point, Qt.MouseButton.NoButton)
    assert (
        overlay_labels(editor)[0].startswith("/root/Ground\n")
        and "Point  3.000, 0.000, 3.000" in overlay_labels(editor)[0]
    )
    (field,) = (it for it in editor.window.viewport_dock.findChildren(NumberEdit) if it.isVisible() and it.width() > 80)
    assert not any(
        field.geometry().intersects(it.geometry()) for it in field.parent().findChildren(QToolButton) if it.isVisible()
    )
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "1\r")
    mouse(editor.viewport, "Move", point, Qt.MouseButton.NoButton)
    assert "Point  3.000" not in overlay_labels(editor)[0] and ", 0.000, " in overlay_labels(editor)[0]
