"""Author, inspect, play and export, in a real window."""

import json

import numpy as np
import pytest

from tests.support.editor_driver import drag, dragging, grab_unsmoothed, wireframe_pixels, xdotool


def wire_box(picture, near):
    """The corners of the dynamic wireframes within 45 pixels of a point."""
    found = wireframe_pixels(picture, "dynamic")
    found = found[np.abs(found - near).max(axis=1) < 45]
    return np.array([found.min(axis=0), found.max(axis=0)])


def test_a_scene_is_authored_inspected_played_and_exported(editor, qtbot, pad, space, tmp_path):
    editor.press("Ctrl+N" if space.dimension == 3 else "Ctrl+Shift+N")
    assert editor.edited_scene.tree.dimension == space.dimension
    editor.add("Crate")
    added, start = json.dumps(editor.data), editor.node("Crate").position

    with dragging(editor.viewport, editor.handle("X"), editor.handle("X") + np.array([130, 0])):
        assert wire_box(grab_unsmoothed(editor.viewport), editor.on_screen("Crate")).mean(axis=0) == pytest.approx(
            editor.on_screen("Crate"), abs=3
        )
    assert editor.node("Crate").position[0] > start[0] + space.metre
    assert editor.node("Crate").position[1:] == start[1:]

    drag(editor.viewport, editor.handle("Y"), editor.handle("Y") - np.array([0, 40]))
    editor.choose("collider", space.ball(1)["shape"])
    editor.enter("collider.radius", str(0.4 * space.metre if space.dimension == 2 else 0.9))
    radius = editor.node("Crate").collider["radius"] / editor.viewport.view.pixel_size(
        editor.node("Crate").rigid_pose[:3]
    )
    corners = wire_box(grab_unsmoothed(editor.viewport), editor.on_screen("Crate"))
    assert (corners[1, 0] - corners[0, 0]) / 2 == pytest.approx(radius, rel=0.08)
    edited = json.dumps(editor.data)

    editor.press("F5")
    player = editor.node("Player")
    places = [space.where(player)]  # of every tick, since a whole jump or fall can pass between two looks
    editor.session.play_mode.run.game.after_tick.append(lambda: places.append(space.where(player)))
    x = places[0][0]
    xdotool("keydown", "a")
    qtbot.waitUntil(lambda: any(it[0] < x - 1 for it in places), timeout=30_000)
    xdotool("keyup", "a")
    places.clear()
    pad.axis("LEFTX", 1)
    qtbot.waitUntil(lambda: any(it[0] > x for it in places), timeout=30_000)
    pad.axis("LEFTX", 0)
    ground = space.where(player)[1]
    places.clear()
    pad.button("A", True)
    qtbot.waitUntil(lambda: any(it[1] > ground + 0.5 for it in places), timeout=30_000)
    assert len(wireframe_pixels(grab_unsmoothed(editor.window.game_view), "static")) > 100
    editor.press("F8")
    assert json.dumps(editor.data) == edited

    for _ in range(4):
        editor.press("Ctrl+Z")
    assert json.dumps(editor.data) == added
    editor.press("Ctrl+Shift+Z")
    with editor.answering_dialogs(tmp_path / "out"):
        editor.press("Ctrl+E")
    exported, crate = json.dumps(editor.data), editor.node("Crate").position
    with editor.answering_dialogs(tmp_path / "out.scene.json"):
        editor.press("Ctrl+O")
    assert (json.dumps(editor.data), editor.node("Crate").position) == (exported, crate)
    assert editor.window.windowTitle().startswith("out.scene.json")
    assert editor.session.checks.diagnostics == []
