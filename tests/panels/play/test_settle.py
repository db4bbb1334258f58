"""Settle, in the real window."""

import pytest


@pytest.mark.parametrize("cancels", [False, True])
def test_settling_is_watched_and_kept_or_cancelled(editor, qtbot, cancels):
    editor.add("Crate")
    editor.enter("position", "6", index=1)
    crate, steps = editor.node("Crate"), editor.history.count()
    editor.press("Shift+PgDown")
    qtbot.waitUntil(lambda: crate.position[1] < 6)
    if cancels:
        editor.press("Esc")
    qtbot.waitUntil(lambda: editor.window.settle_controller.simulation is None, timeout=30_000)
    assert (crate.position[1], editor.history.count() - steps) == pytest.approx(
        (6, 0) if cancels else (0.5, 1), abs=0.01
    )
    assert editor.edited_scene.selection.nodes == [crate]
