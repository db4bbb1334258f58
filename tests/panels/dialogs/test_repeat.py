"""The repeat dialog."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from diorama.panels.dialogs.repeat import RepeatDialog
from tests.support.scenes import mesh, scene


@pytest.mark.parametrize("accepts", [True, False])
def test_the_repeat_dialog_previews_and_is_one_step_or_none(editor, accepts):
    editor.show(scene(mesh("Tile", size=[2, 1, 1])))
    editor.select("Tile")
    previewed = []

    def answer():
        dialog = editor.visible_popup(RepeatDialog)
        previewed.append(len(editor.edited_scene.tree.root.children))
        dialog.counts[2].selectAll()
        QTest.keyClicks(dialog.counts[2], "2")
        dialog.done(accepts)

    QTimer.singleShot(0, answer)
    editor.press("Ctrl+R")
    places = [it.position[::2] for it in editor.edited_scene.tree.root.children]
    assert places == [(x, z) for z in (0, 1) for x in (0, 2, 4)][: 6 if accepts else 1]
    assert (previewed, editor.history.count()) == ([3], accepts)
