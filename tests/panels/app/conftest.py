"""Fixtures for tests of scene files in the real window."""

import pytest

from tests.support.scenes import mesh, node, scene, write


@pytest.fixture
def opened(editor, tmp_path):
    path = write(tmp_path / "game/a.scene.json", scene(node("Yard", "Node3D", mesh("Crate")), mesh("Wall")))
    editor.window.files.open_path(path)
    editor.activate()  # a progress dialog may have taken the focus, and there is no window manager to give it back
    return path
