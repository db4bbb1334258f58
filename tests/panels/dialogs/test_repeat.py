"""The repeat dialog."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from diorama.panels.dialogs.repeat import RepeatDialog
from tests.support.scenes import mesh, node, scene


@pytest.mark.parametrize("accepts", [True, False])
def test_the_repeat_dialog_previews_and_is_one_step_or_none(editor, accepts):
    editor.show(scene(mesh("Tile", size=[2, 1, 1])))
    editor.select("Tile")
    previewed = []

    def answer():
        dialog = editor.visible_popup(RepeatDialog)
        previewed.append(len(editor.edited_scene.tree.root.children))
        dialog.page.counts[2].selectAll()
        QTest.keyClicks(dialog.page.counts[2], "2")
        dialog.done(accepts)

    QTimer.singleShot(0, answer)
    editor.press("Ctrl+R")
    places = [it.position[::2] for it in editor.edited_scene.tree.root.children]
    assert places == [(x, z) for z in (0, 1) for x in (0, 2, 4)][: 6 if accepts else 1]
    assert (previewed, editor.history.count()) == ([3], accepts)


def test_each_tab_previews_its_own_pattern(editor, space):
    drawn = "MeshInstance3D" if space.dimension == 3 else "ColorRect2D"
    editor.show(scene(node("Tile", drawn), dimension=space.dimension))
    editor.select("Tile")
    dialog, tiles = RepeatDialog(editor.viewport, editor.edited_scene), editor.edited_scene.tree.root.children
    dialog.pages.setCurrentIndex(1)
    assert len(tiles) == 4 and all(tiles[-1].position[:2])
    dialog.pages.setCurrentIndex(2)
    centre = [field.value for field in dialog.page.centre]
    assert len(tiles) == 8 and np.ptp([math.dist(it.position, centre) for it in tiles]) < 0.02
    dialog.accept()
    assert len(editor.edited_scene.selection.nodes) == 8 and editor.history.count() == 1


def test_a_change_that_reaches_a_cancelled_dialog_does_nothing(editor):
    editor.show(scene(mesh("Tile")))
    editor.select("Tile")
    dialog = RepeatDialog(editor.viewport, editor.edited_scene)
    dialog.reject()
    dialog.pages.setCurrentIndex(1)
    assert len(editor.edited_scene.tree.root.children) == 1
