"""A level of many models, in the real window."""

import pytest

from diorama.editor.play.preparation import scheduler
from diorama.panels.assets import thumbnails
from diorama.runtime.physics.bullet import shapes
from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes
from tests.support import art_levels


@pytest.fixture
def level(editor, tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "MIN_SCENE_TRIANGLES", 10_000)
    monkeypatch.setattr(thumbnails, "_MAX_SCENE_ASSETS", 1)
    path = art_levels.write_model_level(tmp_path, 2)
    editor.window.files.open_path(path)
    editor.wait_for_assets()
    return path


def test_the_next_games_meshes_are_built_while_idle_and_dropped_for_a_light_scene(editor, level, qtbot, monkeypatch):
    qtbot.waitUntil(lambda: len(prepared_meshes.meshes) == 2, timeout=30_000)
    with monkeypatch.context() as patch:
        patch.setattr(shapes, "create_triangle_mesh", None)  # building another would fail
        editor.window.play_controller.play()
    assert editor.session.play_mode.run and not prepared_meshes.meshes
    editor.session.play_mode.stop()
    qtbot.waitUntil(lambda: len(prepared_meshes.meshes) == 2, timeout=30_000)
    editor.window.files.new(3)
    qtbot.waitUntil(lambda: not prepared_meshes.meshes)


def test_a_scene_with_much_art_keeps_its_plain_icon(editor, level, qtbot):
    icons, copy = editor.window.assets.files.thumbnails, level.with_name("copy.scene.json")
    copy.write_bytes(level.read_bytes())
    plain = icons.icon_for(copy)
    qtbot.waitUntil(lambda: not icons.is_busy)
    assert icons.icon_for(copy) is plain
