"""Godot draws exported regions, polygons and parallax layers as Diorama does."""

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.render.frame import game_frame
from tests.support.art import MAGENTA, NOTCHED, layer, polygon_ground, save_atlas, save_quarters, square
from tests.support.editor_driver import pixels
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import box, node, scene, write
from tests.support.tiles import tiles

SHOTS = [  # the window's size, and the camera's position and zoom
    {"size": [640, 360], "at": [0, 0], "zoom": 1},
    {"size": [500, 400], "at": [120, -40], "zoom": 2},
    {"size": [640, 360], "at": [-5000, 200], "zoom": 0.5},
]

_TAKE_SHOTS = """
func probe(level, shots):
	var camera = level.get_node("Camera")
	for shot in shots:
		root.size = Vector2i(shot.size[0], shot.size[1])
		camera.position = Vector2(shot.at[0], shot.at[1])
		camera.zoom = Vector2.ONE * shot.zoom
		for i in 8:
			await process_frame
		root.get_texture().get_image().save_png(shot.file)
	var clouds = [level.get_node("Drifting"), level.get_node("Passing")]
	var before = clouds.map(func(it): return it.position.x)
	for i in 30:
		await process_frame
	return [fposmod(clouds[0].position.x - before[0], 1000), clouds[1].position.x - before[1]]
"""


def art_scene(folder):
    save_atlas(folder / "atlas.png", background=MAGENTA)
    save_quarters(folder / "q.png")
    texture = {"texture": "q.png", "textureScale": [3, 1.5], "textureOffset": [7, 11], "textureRotation": 30}
    sprite = {"texture": "atlas.png", "pixelArt": True, "scale": [4, 4]}
    hills = [tiles([[1, 0], [2, 3]], solid=False, position=[700, 0]), square("Post", 24, position=[790, 20])]
    return scene(
        layer(
            square("Star", 12, color="#8888ff"), name="Sky", scrollScale=[0.1, 0.2], repeatSize=[100, 80], scale=[1, 2]
        ),
        layer(*hills, name="Hills", scrollScale=[0.5, 0.75], repeatSize=[100, 0], position=[10, -150], scale=[2, 2]),
        layer(square("Sun", 60, color="yellow"), name="Sun", scrollScale=[0, 0], scrollOffset=[80, -60]),
        layer(name="Drifting", autoscroll=[60, 0], repeatSize=[1000, 0]),
        layer(name="Passing", autoscroll=[60, 0]),
        polygon_ground((np.array(NOTCHED) * 3).tolist(), at=(60, 70), pixelArt=True, **texture),
        node("Part", "Sprite2D", region=[10, 6, 12, 16], flipX=True, position=[-100, 0], **sprite),
        node("Keyed", "Sprite2D", region=[36, 4, 28, 28], transparentColor="#ff00ff", position=[-200, 60], **sprite),
        node("Camera", "Camera2D", current=True),
        dimension=2,
        environment={"background": "#102030"},
    )


@pytest.mark.long
def test_godot_draws_and_scrolls_alike_at_any_window_size_and_zoom(edit, tmp_path, qapp):
    project = GodotProject(tmp_path / "godot")
    path = write(tmp_path / "art.scene.json", art_scene(tmp_path))
    assert not export_to_godot(path, project.folder / "art.tscn").warnings
    project.import_files()
    shots = [shot | {"file": str(tmp_path / f"godot{index}.png")} for index, shot in enumerate(SHOTS)]
    options = ("--rendering-driver", "opengl3", "--audio-driver", "Dummy")
    assert project.probe(project.folder / "art.tscn", _TAKE_SHOTS, shots, options) == pytest.approx([30, 30], abs=1.1)
    stage = Stage(edit(path).physics, editing=False)
    for shot in shots:
        stage.tree.camera.position, stage.tree.camera.zoom = shot["at"], shot["zoom"]
        ours = pixels(draw_offscreen(game_frame(stage, tuple(shot["size"]))))
        differs = np.abs(np.asarray(Image.open(shot["file"]).convert("RGB"), int) - ours).max(axis=2) > 48
        assert differs.mean() < 0.01, shot


def test_a_collider_in_a_layer_and_a_turned_layer_are_named_as_different(tmp_path):
    wall = node("Wall", "StaticBody2D", collider=box(9, 9))
    path = write(tmp_path / "a.scene.json", scene(layer(wall, rotation=10, repeatSize=[50, 0]), dimension=2))
    warnings = " ".join(it.message for it in export_to_godot(path, tmp_path / "out/a.tscn").warnings)
    assert "scrolls with it" in warnings and "is turned" in warnings
