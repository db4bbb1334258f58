"""A two-storey house, built by mouse in the real window and then walked."""

import math

import numpy as np
import pytest
from PySide6.QtTest import QTest

from diorama.runtime.geometry.free_camera import OrbitCamera
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import scene, walk_to
from tests.support.solids import cut, solid


@pytest.mark.long
def test_a_house_takes_a_few_gestures_and_can_be_walked(editor, play):
    card, viewport = editor.window.viewport_dock.shape_card, editor.viewport
    camera = OrbitCamera(np.array([0, 2.0, -4]), math.radians(10), math.radians(55), 20)
    viewport.camera.free.match_view(camera.view(viewport.view.size))

    def pixel(*point):
        return viewport.view.project(np.array(point, float))

    def draw(shape, start, end):
        QTest.mouseClick(card.buttons[shape], LEFT)
        drag(viewport, pixel(*start), pixel(*end))

    editor.press("B")
    draw("room", (-4, 0, -7.5), (4, 0, -1.5))
    draw("stairs", (2, 0.2, -7.3), (-2, 0.2, -6.1))
    draw("room", (-4, 3, -7.5), (4, 3, -1.5))
    draw("roof", (-4, 6, -7.5), (4, 6, -1.5))
    editor.press("Shift+C")
    for x, y in ((0, 0.6), (-2.5, 1.7), (2.5, 1.7), (-2.5, 4.7), (2.5, 4.7)):
        editor.click(pixel(x, y, -1.5))

    assert [it.name for it in editor.node("Room/Solid").cuts] == ["Doorway", "Window", "Window2"]
    assert [it.name for it in editor.node("Room2/Solid").cuts] == ["Stairwell", "Window", "Window2"]
    assert editor.history.count() == 9
    editor.qtbot.waitUntil(lambda: editor.session.checks.is_up_to_date)
    assert not editor.session.checks.diagnostics
    game = play(editor.data)
    game.tree.find("%Controller").camera = "none"
    for x, z in ((0, -3), (3, -3), (3, -6.7), (-3, -6.7), (-3, -3)):
        position = walk_to(game, x, z, steps=200)
    assert position == pytest.approx((-3, 4.05, -3), abs=0.2)


def test_a_2d_scene_has_only_boxes(editor):
    card = editor.window.viewport_dock.shape_card
    editor.press("B")
    QTest.mouseClick(card.buttons["walls"], LEFT)
    assert list(card.editors) == ["height", "floor", "ceiling"]
    editor.show(scene(dimension=2))
    assert not card.isVisible()
    drag(editor.viewport, (200, 200), (300, 250))
    assert editor.node("Block")


def test_a_doorway_stays_on_the_floor_when_its_room_is_changed_in_the_inspector(editor):
    editor.show(scene(solid("Room", "room", (6, 3, 6), cut("Door", (0, -0.3, 3), (1, 2)))))
    editor.select("Room")
    editor.enter("size", "5", index=1)
    editor.enter("thickness", "0.5")
    assert editor.node("%Door").position == (0, -1, 3)
