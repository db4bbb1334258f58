"""View state and preferences, which are stored outside the scene file."""

import pytest

from editor.workspace import Workspace
from panels.window import EditorWindow


def test_layout_camera_locks_folding_and_options_are_remembered_outside_the_file(editor, opened, qtbot):
    before, camera = opened.read_bytes(), editor.workspace.camera
    editor.select("Yard/Crate")
    for keys in ("Ctrl+L", "7", "Y"):
        editor.press(keys)
    editor.window.docks["Assets"].close()
    editor.window.close()
    again = EditorWindow(Workspace.open(opened))
    with qtbot.waitExposed(again):
        again.show()
    workspace = again.session.workspace
    assert again.viewport.view.matrix == pytest.approx(camera.view(again.viewport.view_size).matrix)
    assert workspace.is_locked(workspace.tree.find("Yard/Crate")) and again.session.options.snaps
    assert again.tree.isExpanded(again.tree.nodes.index_of(workspace.tree.find("Yard")))
    assert not again.docks["Assets"].isVisible() and opened.read_bytes() == before
    again.close()
    again.deleteLater()
