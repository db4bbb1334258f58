"""View state and preferences, which are stored outside the scene file."""

import pytest

from diorama.editor.edited_scene import EditedScene
from diorama.panels.app.main_window import MainWindow


def test_layout_camera_locks_folding_and_options_are_remembered_outside_the_file(editor, opened, qtbot):
    before, camera = opened.read_bytes(), editor.viewport.camera.free
    editor.select("Yard/Crate")
    for keys in ("Ctrl+L", "7", "Y"):
        editor.press(keys)
    editor.window.docks["Assets"].close()
    editor.window.close()
    again = MainWindow(EditedScene.open(opened))
    with qtbot.waitExposed(again):
        again.show()
    edited_scene = again.session.scenes.current
    assert again.viewport.view.matrix == pytest.approx(camera.view(again.viewport.view_size).matrix)
    assert edited_scene.is_locked(edited_scene.tree.find("Yard/Crate")) and again.session.view_options.preferences.snaps
    assert again.tree.isExpanded(again.tree.tree_model.index_of(edited_scene.tree.find("Yard")))
    assert not again.docks["Assets"].isVisible() and opened.read_bytes() == before
    again.close()
    again.deleteLater()
