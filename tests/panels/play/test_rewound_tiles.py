"""Animated tiles while the replay shows a past step."""

from tests.support.editor_driver import grab_unsmoothed
from tests.support.scenes import scene, write
from tests.support.varied_tiles import tile_map, write_tile_set


def test_a_past_step_shows_the_frame_that_an_animated_tile_had_then(editor, tmp_path):
    tiles = {number: {"color": color} for number, color in enumerate(("#ff0000", "#00ff00", "#0000ff"))}
    tiles[0]["animation"] = [{"tile": number, "seconds": 0.1} for number in range(3)]
    ground = tile_map([[1]], tileSet=write_tile_set(tmp_path / "a.tileset.json", tiles=tiles), scale=[20, 20])
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene(ground, dimension=2)))
    editor.wait_for_assets()
    game = editor.play_paused()
    editor.step(33 - game.ticks)
    for step, color in ((9, (0, 255, 0)), (20, (255, 0, 0)), (15, (0, 0, 255))):
        editor.window.viewport_dock.scrub_bar.slider.setValue(step)
        assert (grab_unsmoothed(editor.window.game_view) == color).all(axis=2).sum() > 100
