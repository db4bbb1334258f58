"""The probe tool, which casts rays into the scene."""

import numpy as np
import pytest

from diorama.editor.tools.physics.raycast_probe import ProbeTool
from diorama.editor.tools.tool import ViewportPointer
from tests.support.tool_driver import ToolDriver


@pytest.mark.parametrize("radius", [0, 0.5])
def test_the_probe_reports_what_it_hits(edit, space, radius):
    probe = ProbeTool()
    probe.radius_metres = radius
    hand = ToolDriver(edit(space.scene(space.floor(), space.body("Thing", "Area", (0, 1), space.ball(1)))), tool=probe)
    aim = space.vector(0, 3 * (space.dimension == 2))
    hand.move_to(aim)
    _, hit = probe.cast(hand.edited_scene, ViewportPointer(hand.view, hand.pixel_of(aim)))
    start = hand.view.eye if space.dimension == 3 else np.array([0, -300, 0])
    height = space.read(start)[1]
    assert hit.distance == pytest.approx(np.linalg.norm(start) * (1 - radius / height), abs=0.002 * space.metre)
    assert hit.normal == pytest.approx(hand.thing.up, abs=1e-3)
    assert hand.tools.readout.startswith("/root/Floor\nDistance") and "(0° slope)" in hand.tools.readout
    hand.tools.leave()
    assert (hand.tools.overlay_items(hand.view), hand.tools.readout) == ([], "")


def test_dragging_the_probe_casts_from_where_it_was_pressed(edit, space):
    probe = ProbeTool()
    hand = ToolDriver(edit(space.scene(space.floor(), space.block("Thing", (0, 0.25), (0.5, 0.5)))), tool=probe)
    lift = 0.1 * (space.dimension == 2)
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(space.vector(3, lift))))
    hand.move_to(space.vector(-3, lift))
    path, distance = hand.tools.readout.splitlines()[:2]
    assert (path, float(distance.split()[1]) / space.metre) == (hand.thing.path, pytest.approx(2.75, abs=0.01))
