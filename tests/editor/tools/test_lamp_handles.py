"""The handles for a lamp's range and angle."""

import numpy as np
import pytest

from tests.support.scenes import node, scene
from tests.support.tool_driver import ToolDriver


def handle_pixel(hand, name):
    return next(it for it in hand.tools.handles(hand.view) if it.name == name).polygon.mean(axis=0)


def test_a_spots_range_follows_the_cursor_in_one_undo_step(edit):
    hand = ToolDriver(edit(scene(node("Thing", "SpotLight3D", rotation=[-90, 0, 0], scale=[2, 2, 2], range=3))))
    assert hand.drag("light range", (0, -3, 0), (0, -4.5, 0)) == "Range 4.50 m" and hand.thing.range == 4.5
    assert hand.history.count() == 1
    hand.drag("light range", (0, -4.5, 0), (0, 2, 0))
    assert hand.thing.range == 0.1


def test_a_spots_angle_handle_stays_under_the_cursor(edit):
    hand = ToolDriver(edit(scene(node("Thing", "SpotLight3D", rotation=[-90, 0, 0], range=4, angleDeg=45))))
    wanted = handle_pixel(hand, "light angle")
    hand = ToolDriver(edit(scene(node("Thing", "SpotLight3D", rotation=[-90, 0, 0], range=4, angleDeg=30))))
    hand.press("light angle")
    hand.move(*(wanted - hand.pixel))
    hand.tools.release()
    assert hand.thing.angle_deg == pytest.approx(45, abs=2)


def test_an_omni_light_has_a_handle_on_its_sphere(edit):
    hand = ToolDriver(edit(scene(node("Thing", "OmniLight3D", range=3))))
    right = np.array(hand.view.camera[:3, 0])
    hand.drag("light range", right * 3, right * 5)
    assert hand.thing.range == 5
