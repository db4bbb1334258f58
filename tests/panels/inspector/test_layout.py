"""The inspector keeps Transform in one place, shows all of its help, and shows angles in degrees."""

import math

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from tests.support.gameplay import extra_behavior, script
from tests.support.scenes import box, mesh, node, scene, write
from tests.support.systems import skip_under_wine


@pytest.mark.long
def test_transform_is_in_the_same_place_whatever_is_selected(editor, tmp_path):
    write(tmp_path / "crate.scene.json", scene(mesh()))
    things = [
        node("Block", "StaticBody3D", mesh(), collider=box(1, 1, 1), script=script("Health")),
        node("Ball", "RigidBody3D", collider=box(1, 1, 1)),
        {"name": "Crate", "instance": "crate.scene.json"},
    ]
    editor.window.files.open_path(write(tmp_path / "level.scene.json", scene(*things)))
    heights = set()
    for paths in (["Block"], ["Crate"], ["Block", "Ball"], ["Crate/Mesh"]):
        editor.edited_scene.selection.set(map(editor.node, paths))
        heights.add(editor.row("position").mapTo(editor.window, QPoint()).y())
        editor.window.inspector.verticalScrollBar().setValue(100)
    assert len(heights) == 1


def assert_nothing_is_clipped(inspector):
    for _ in range(4):  # Qt passes a change of size up one widget on each turn
        QApplication.processEvents()
    labels = [it for it in inspector.findChildren(QLabel) if it.wordWrap() and it.isVisible()]
    assert labels and [it.text() for it in labels if it.height() < it.heightForWidth(it.width())] == []
    assert all(it.height() >= 16 for it in inspector.findChildren(QToolButton) if it.isVisible())
    assert inspector.widget().width() <= inspector.viewport().width()


@skip_under_wine("lacks the fonts of Windows, and its own are too wide for the narrowest inspector")
def test_help_is_never_clipped_when_it_changes_and_the_rows_stay(editor):
    wordiest = max(BUILT_IN_BEHAVIORS, key=lambda it: len(it.__doc__))
    busy = node("Busy", "StaticBody3D", mesh(), extra_behavior(wordiest.__name__), collider=box(1, 1, 1))
    editor.show(scene(node("Empty", "Node"), busy))
    inspector = editor.window.inspector
    inspector.setFixedWidth(inspector.minimumWidth())
    for path in ("Busy", "Empty"):
        editor.select(path)
        assert_nothing_is_clipped(inspector)
    editor.play_paused()  # which adds a notice
    assert_nothing_is_clipped(inspector)


class PaintedHeights(QObject):
    def __init__(self, widgets):
        super().__init__()
        self.heights = set()
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, widget, event):
        if event.type() == QEvent.Type.Paint:
            self.heights.add(widget.height())
        return False


def test_buttons_are_not_drawn_squashed_while_the_help_above_them_grows(editor):
    bodies = [node(name, f"{name}3D", mesh(), collider=box(1, 1, 1)) for name in ("StaticBody", "Area")]
    editor.show(scene(*bodies))
    editor.select("StaticBody")
    assert_nothing_is_clipped(editor.window.inspector)
    buttons = [it for it in editor.window.inspector.summary.findChildren(QToolButton) if it.isVisible()]
    painted = PaintedHeights(buttons)
    editor.select("Area")
    assert_nothing_is_clipped(editor.window.inspector)
    assert painted.heights == {buttons[0].sizeHint().height()}


def test_an_angle_is_typed_in_degrees_and_stored_in_radians(editor):
    controller = node("Pilot", "CharacterController3D", pitchMax=1.4)
    editor.show(scene(node("Ball", "RigidBody3D", controller, angularVelocity=[0.123456789, math.pi, 0])))
    editor.select("Ball")
    assert editor.field("angularVelocity", 1).text() == "180"
    editor.enter("angularVelocity", "90°/s", index=2)
    assert editor.node("Ball").angular_velocity == (0.123456789, math.pi, 1.570796)
    assert editor.field("angularVelocity", 2).text() == "90"
    editor.select("Ball/Pilot")
    editor.enter("pitchMax", "200")
    assert editor.node("Ball/Pilot").pitch_max == pytest.approx(1.57, abs=1e-3)
    assert not editor.node("Ball/Pilot").sources[0].diagnostics.entries
