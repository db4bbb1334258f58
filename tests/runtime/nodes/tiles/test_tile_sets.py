"""Tile set files, and what maps and scripts get from them."""

import json

import pytest

import diorama
from diorama.runtime.game.stage import Stage
from diorama.runtime.nodes.tiles.cells import FLIP_Y
from tests.support.scenes import scene, write
from tests.support.varied_tiles import TREE, VariedTiles, tile_map, write_tile_set


def level(tmp_path, *nodes):
    return write(tmp_path / "a.scene.json", scene(*nodes, dimension=2))


def test_a_script_asks_what_is_at_a_point(tmp_path):
    ground = tile_map([[2 | FLIP_Y, 0, 1]], tileSet=VariedTiles(tmp_path).file, position=[100, 0], scale=[2, 2])
    with diorama.start(level(tmp_path, ground)) as game:
        tiles = game.tree.find("Tiles")
        assert tiles.cell_size == (8, 8) and tiles.tile_at((120, 5)) is None
        assert tiles.has_tag_at((115, 15), "ladder") and not tiles.has_tag_at((135, 5), "ladder")
        assert tiles.tile_at((101, 1)).custom_properties["damage"] == 3


def test_maps_share_a_tile_set_and_follow_its_file(edit, tmp_path):
    file = write_tile_set(tmp_path / "a.tileset.json", tiles={"0": {"color": "red"}})
    edited_scene = edit(level(tmp_path, tile_map([[1]], tileSet=file), tile_map([[1]], name="More", tileSet=file)))
    tiles, more = map(edited_scene.tree.find, ("Tiles", "More"))
    tiles.finish_loading()
    assert tiles.tiles is more.tiles and edited_scene.physics.cast_ray((4, -9), (0, 1), 50)
    write_tile_set(tmp_path / file, tiles={"0": {"color": "red", "collision": "none"}})
    edited_scene.tree.assets.reload_changed()
    edited_scene.tree.assets.deliver_loaded(wait=True)
    assert not edited_scene.physics.cast_ray((4, -9), (0, 1), 50)


def test_a_click_finds_a_painted_cell_and_no_empty_one(edit, tmp_path):
    varied = VariedTiles(tmp_path)
    for values in ([[1, 0, 1]], [[1, 0, TREE + 1]]):
        stage = Stage(edit(level(tmp_path, tile_map(values, tileSet=varied.file))).physics, editing=False)
        view = stage.view((200, 200))
        picked = [stage.pick(view.project((x, 4, 0))[:2], (200, 200)) for x in (4, 12, 20)]
        assert [it is not None for it in picked] == [True, False, True]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"type": "scene"}, "It is not a tile set"),
        ({"format": 2}, "It has format 2"),
        ({"tileSize": "big"}, "'tileSize' must be a list of 2 numbers"),
        ({"tiles": {"-1": {}}}, "is not a tile's number"),
        ({"tiles": {"07": {}}}, "no leading zeros"),
        ({"tiles": {"0": {"shapes": [[[0, 0], [1, 1]]]}}}, "fewer than 3 points"),
        ({"tiles": {"0": {"collision": "soft"}}}, "can't be 'soft'"),
        ({"tiles": {"0": {"animation": [{"tile": 1, "seconds": 0}]}}}, "seconds"),
        ({"terrainSets": [{"tiles": {"0": [1] * 8}}]}, "must have 8 numbers from 0 to 0"),
        ({"texture": "gone.png"}, "gone.png"),
        ({"texure": "sheet.png"}, "Did you mean"),
        ({}, "tile 0, which its tile set does not have"),
    ],
)
def test_a_faulty_tile_set_is_named_with_its_cause(tmp_path, keys, cause):
    file = write_tile_set(tmp_path / "a.tileset.json", **keys)
    messages = [it.message for it in diorama.check(level(tmp_path, tile_map([[1]], tileSet=file)))]
    assert any(cause in it and (file in it or not keys) for it in messages), messages


def test_a_bundle_takes_a_tile_set_with_its_images(tmp_path):
    (tmp_path / "art").mkdir()
    varied = VariedTiles(tmp_path / "art")
    source = level(tmp_path, tile_map([[1, TREE + 1]], tileSet=f"art/{varied.file}"))
    diorama.export(source, tmp_path / "out/a.scene.json", bundle=True)
    (tmp_path / "art").rename(tmp_path / "moved")
    assert not diorama.check(tmp_path / "out/a.scene.json")
    assert json.loads(next((tmp_path / "out").rglob(varied.file)).read_text("utf-8"))["texture"] == "sheet.png"
