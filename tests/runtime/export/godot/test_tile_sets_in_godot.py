"""Tile sets, as Godot reads and draws them."""

import re

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import scene, write
from tests.support.terrain_sheets import BLOB, sheet_pixels, terrain_json, write_tile_set
from tests.support.varied_tiles import VARIANTS, VariedTiles, tile_map

_TILE_DATA = """
func probe(level, given):
	var layer = level.get_node("Tiles")
	var slope = layer.get_cell_tile_data(Vector2i(-4, -4))
	var ladder = layer.get_cell_tile_data(Vector2i(-4, -2))
	var animated = layer.tile_set.get_source(layer.get_cell_source_id(Vector2i(-4, -1)))
	var ground = layer.get_cell_tile_data(Vector2i(-4, 1))
	var corners = [TileSet.CELL_NEIGHBOR_TOP_RIGHT_CORNER, TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_CORNER,
		TileSet.CELL_NEIGHBOR_TOP_LEFT_CORNER]
	return {
		"slope": [slope.probability, var_to_str(slope.get_collision_polygon_points(0, 0))],
		"ladder": [ladder.get_collision_polygons_count(0), ladder.get_custom_data("tags")],
		"custom": ["damage", "tags_2", "glow", "push", "drops"].map(ladder.get_custom_data).map(var_to_str),
		"frames": [0, 1].map(func(it): return animated.get_tile_animation_frame_duration(Vector2i.ZERO, it)),
		"terrain": [layer.tile_set.get_terrain_name(0, ground.terrain)] + corners.map(ground.get_terrain_peering_bit),
	}
"""

_SCREENSHOT = """
func probe(level, file):
	var viewport = SubViewport.new()
	viewport.size = Vector2i(100, 100)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	viewport.canvas_transform = Transform2D(0, Vector2(50, 50))
	RenderingServer.set_default_clear_color(Color.BLACK)
	var layer = level.get_node("Tiles").duplicate()
	viewport.add_child(layer)
	for i in 3:
		await RenderingServer.frame_post_draw
	return viewport.get_texture().get_image().save_png(file)
"""


def exported(tmp_path, **variant):
    varied = VariedTiles(tmp_path, **variant)
    source = write(tmp_path / "a.scene.json", scene(varied.node, dimension=2))
    project = GodotProject(tmp_path / "godot")
    export_to_godot(source, project.folder / "a.tscn")
    project.import_files()
    return varied, project


@pytest.mark.long
def test_godot_has_each_tile_s_data(tmp_path):
    _, project = exported(tmp_path, regular=True)
    assert project.probe(project.folder / "a.tscn", _TILE_DATA) == {
        "slope": [0.25, "PackedVector2Array(-4, 4, 4, -4, 4, 4)"],
        "ladder": [0, ["ladder", 'a "b"']],
        "custom": ["3.0", '"mine"', "Color(1, 0, 0, 1)", "Vector2(1, 2)", '["gem"]'],
        "frames": [0.5, 0.25],
        "terrain": ["Sand", 0, 1, -1],
    }


@pytest.mark.long
@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_godot_draws_and_collides_as_diorama_does(tmp_path, variant):
    varied, project = exported(tmp_path, **variant)
    options = ("--rendering-driver", "opengl3", "--audio-driver", "Dummy")
    project.probe(project.folder / "a.tscn", _SCREENSHOT, str(tmp_path / "shot.png"), options)
    assert np.array_equal(Image.open(tmp_path / "shot.png").convert("RGB"), varied.picture())
    assert project.ray_agreement(project.folder / "a.tscn", open_valid_tree(tmp_path / "a.scene.json")) > 0.99


@pytest.mark.parametrize("outside", [0, 2])
def test_every_tile_of_a_blob_has_its_terrain_even_the_one_that_stands_alone(tmp_path, outside):
    terrain_sets = terrain_json(BLOB, outside=outside)
    tile_set = write_tile_set(tmp_path, sheet_pixels(BLOB), terrainSets=terrain_sets)
    source = write(tmp_path / "a.scene.json", scene(tile_map([[1]], tileSet=tile_set.name), dimension=2))
    export_to_godot(source, tmp_path / "godot" / "a.tscn")
    (resource,) = (tmp_path / "godot").rglob("*_tile_set.tres")
    assert re.findall(r"/0/terrain = (\d+)", resource.read_text("utf-8")) == ["0"] * len(terrain_sets[0]["tiles"])
