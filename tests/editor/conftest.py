"""Fixtures for tests of the editor with no window."""

import pytest

from diorama.editor.edited_scene import EditedScene


@pytest.fixture
def player_level(edit, space):
    fresh = EditedScene.new(space.dimension)
    fresh.close()
    player = fresh.document.file.data["root"]["children"][1]
    player["props"]["position"] = space.vector(-5, 1)
    return edit(space.scene(space.floor(), space.block("Ledge", (11.5, 0.25), (20, 0.5)), player))
