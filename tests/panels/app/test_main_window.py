"""Closing the main window."""

from tests.support.editor_driver import mouse


def test_the_window_closes_with_the_mouse_button_still_down(editor):
    editor.select("Player")
    mouse(editor.viewport, "ButtonPress", (5, 300))
    editor.edited_scene.selection.set([editor.node("Ground")])
    editor.press("Ctrl+Q")
    assert not editor.window.isVisible() and not editor.viewport.tool_input.cancel()
