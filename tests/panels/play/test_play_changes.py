"""Keeping changes that were made during Play, in the real window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from diorama.panels.dialogs.keep_changes import KeepChangesDialog
from tests.support.gameplay import behavior_node


def test_a_bar_after_stop_offers_what_was_tuned_and_a_dialog_the_poses_too(editor):
    editor.add("Ball")
    editor.enter("position", "3", index=1)
    bar = editor.window.viewport_dock.keep_bar
    for mass in ("7", "9"):
        editor.play_paused()
        editor.enter("mass", mass)
        editor.step(15)
        assert not bar.isVisible()
        editor.press("F8")
        assert bar.isVisible() and f"→ {mass}" in bar.label.text()
        if mass == "7":
            bar.keep.click()
            assert (editor.node("Ball").mass, editor.node("Ball").position[1], bar.isVisible()) == (7, 3, False)
    bar.review.click()
    dialog = editor.visible_popup(KeepChangesDialog)
    for item, _ in (dialog.property_rows[0], dialog.pose_rows[0]):
        check_box = dialog.list.visualItemRect(item).topLeft() + QPoint(10, 10)
        QTest.mouseClick(dialog.list.viewport(), Qt.MouseButton.LeftButton, pos=check_box)
    dialog.accept()
    assert (editor.node("Ball").mass, editor.node("Ball").position[1] < 2.8, bar.isVisible()) == (7, True, False)


def test_a_behaviours_props_are_tuned_live_and_kept(editor, space):
    editor.show(space.scene(behavior_node("Fuse", "Lifetime", seconds=9)))
    editor.select("Fuse")
    editor.play_paused()
    editor.enter("script.props.seconds", "0.05")
    editor.step(4)
    assert editor.node("Fuse") is None
    editor.press("F8")
    editor.window.viewport_dock.keep_bar.keep.click()
    assert editor.node("Fuse").script_values["seconds"] == 0.05
