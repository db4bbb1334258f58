"""The free camera during Play."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.editor_driver import drag, dragging

Key = Qt.Key


def test_the_free_camera_picks_and_drags_and_keeps_the_keys_from_the_game(editor, space, qtbot):
    editor.window.files.new(space.dimension)
    editor.add("Crate")
    editor.enter("position", str(editor.node("Crate").position[0] + 2 * space.metre))
    editor.edited_scene.selection.set([])
    game, view = editor.play_paused(), editor.window.game_view
    editor.step(120)
    editor.press("F9")
    view.camera.frame(game.stage.world_bounds([crate := editor.node("Crate")]), view.view_size, closest=12)
    before = view.view.eye.copy()
    drag(view, (20, 200), (40, 200), Qt.MouseButton.MiddleButton)
    QTest.keyPress(view, Key.Key_D)
    editor.step()
    assert not np.allclose(view.view.eye, before) and game.input.vector("move") == (0, 0)

    start = crate.world_matrix[:3, 3]
    aside = start + np.array([space.metre, 0, 0])
    drag(view, view.view.project(start), view.view.project(aside))
    assert crate.world_matrix[:3, 3] == pytest.approx(aside, abs=0.01 * space.metre)
    assert editor.window.inspector.nodes == [crate] and len(editor.session.play_mode.changes.property_changes) == 1

    editor.press("F7")
    lifted = aside + np.array(crate.up) * space.metre
    with dragging(view, view.view.project(aside), view.view.project(lifted), modifiers=Qt.ShiftModifier):
        qtbot.waitUntil(lambda: np.allclose(crate.world_matrix[:3, 3], lifted, atol=0.1 * space.metre))
    qtbot.waitUntil(lambda: np.allclose(crate.world_matrix[:3, 3], aside, atol=0.2 * space.metre))
