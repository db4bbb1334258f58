"""What an LDtk project's levels, worlds, IntGrids and tile sets become."""

import json

import numpy as np
import pytest

import diorama
from tests.support import ldtk
from tests.support.ldtk import art, definition, ground, imported, level, project, properties, tile, two_levels
from tests.support.scenes import write


def written(folder):
    return {it.name: it.read_text("utf-8") for it in folder.glob("[!.]*.json")}


def test_each_level_is_a_valid_scene_and_the_world_holds_them_in_their_places(tmp_path):
    result = imported(tmp_path, two_levels())
    scenes = sorted(tmp_path.glob("*.scene.json"), key=str)
    assert [it.name.split(".")[0] for it in scenes] == ["Cave", "Door", "Player", "World", "game"]
    assert [problem for it in scenes for problem in diorama.check(it)] == []
    root = result.tree().root
    assert [it.name for it in root.children] == ["Background", "Ground", "Art", "Things"]
    assert properties(root)["ldtk_neighbours_e"] == ("Cave.scene.json",)
    assert result.tree("World").find("Cave/Things/Door").world_matrix[:2, 3].tolist() == [200, 80]


def test_int_grid_values_are_tags_and_collide_by_their_names(tmp_path):
    result = imported(tmp_path, project(level("Start", ground("#H-^."))))
    tiles = [result.tree().find("Ground").tile_at((8 + 16 * column, 8)) for column in range(5)]
    assert [it and (it.collision, *it.tags) for it in tiles] == [
        ("solid", "dirt"),
        ("none", "ladder"),
        ("oneWay", "one_way"),
        ("none", "spikes", "hazard"),
        None,
    ]
    assert "dirt is solid; ladder is a ladder; one_way is a one-way platform" in result.report


def test_int_grid_values_go_by_their_numbers_and_have_their_group_as_a_tag(tmp_path):
    data = project(level("Start", ground("#H")))
    values = [{"value": 2, "identifier": "a", "groupUid": 7}, {"value": 1, "identifier": None}]
    definition(data, ldtk.GROUND).update(
        intGridValues=[it | {"color": "#ffffff"} for it in values],
        intGridValuesGroups=[{"uid": 7, "identifier": "Water"}],
    )
    tile_map = imported(tmp_path, data).tree().find("Ground")
    assert tile_map.tile_at((8, 8)).collision == "solid"
    assert tile_map.tile_at((24, 8)).collision == "none" and tile_map.has_tag_at((24, 8), "Water")


def test_an_int_grid_with_auto_tiles_is_hidden_and_still_collides(tmp_path):
    layer = ground("##", autoLayerTiles=[tile(0, 0)], __tilesetDefUid=ldtk.SHEET)
    tree = imported(tmp_path, project(level("Start", layer))).tree()
    assert not tree.find("Ground/Values").visible and tree.find("Ground/Tiles").visible
    assert [it["path"] for it in diorama.colliders(tmp_path / "game.scene.json")["colliders"]] == [
        "/root/Ground/Values"
    ]


def test_a_tile_keeps_its_enum_tags_and_custom_data(tmp_path):
    data = project(level("Start", art(tile(0, 0, 5), tile(16, 0, 1))))
    definition(data, ldtk.SHEET).update(
        enumTags=[{"enumValueId": "Wall", "tileIds": [5]}, {"enumValueId": "Ice", "tileIds": [1, 5]}],
        customData=[{"tileId": 5, "data": "friction=0"}],
    )
    tile_map = imported(tmp_path, data).tree().find("Art")
    wall, ice = tile_map.tile_at((8, 8)), tile_map.tile_at((24, 8))
    assert (wall.collision, *wall.tags) == ("solid", "Wall", "Ice") and (ice.collision, *ice.tags) == ("none", "Ice")
    assert "friction=0" in (tmp_path / "Sheet.tileset.json").read_text("utf-8")


def test_levels_in_their_own_files_give_the_same_scenes(tmp_path):
    imported(tmp_path / "whole", two_levels())
    data = two_levels()
    for entry in data["levels"]:
        write(tmp_path / "apart" / "game" / f"{entry['identifier']}.ldtkl", entry)
        entry.update(layerInstances=None, externalRelPath=f"game\\{entry['identifier']}.ldtkl")
    imported(tmp_path / "apart", data)
    assert written(tmp_path / "whole") == written(tmp_path / "apart")


def test_whole_numbers_may_be_written_with_a_point(tmp_path):
    imported(tmp_path / "plain", two_levels())
    imported(tmp_path / "points", json.loads(json.dumps(two_levels()), parse_int=float))
    assert written(tmp_path / "plain") == written(tmp_path / "points")


def test_each_of_several_worlds_has_its_own_scene_and_levels_may_share_a_name(tmp_path):
    def world(name, layout, letter):
        levels = [level(f"L{it}", ground(letter), at=(128 * it, 0), iid=f"{name}{it}") for it in range(2)]
        return {"identifier": name, "worldLayout": layout, "levels": levels}

    worlds = [world("Over", "Free", "#"), world("Under", "GridVania", "H"), world("Bonus", "LinearHorizontal", "-")]
    result = imported(tmp_path, project(worlds=worlds, worldLayout=None))
    assert result.tree("Over").find("L1/Ground").has_tag_at((136, 8), "dirt")
    assert result.tree("Under").find("L1/Ground").has_tag_at((136, 8), "ladder")
    assert properties(result.tree("L1_3").root)["ldtk_world"] == "Bonus"
    assert not (tmp_path / "Bonus.scene.json").exists()


def test_a_project_from_before_int_grid_csv_is_read(tmp_path):
    layer = ground("..", "..", intGrid=[{"coordId": 3, "v": 1}])
    del layer["intGridCsv"]
    data = project(level("Start", layer), jsonVersion="0.7.2")
    for value in definition(data, ldtk.GROUND)["intGridValues"]:
        del value["value"]
    tile_map = imported(tmp_path, data).tree().find("Ground")
    assert tile_map.has_tag_at((24, 24), "ladder") and tile_map.layout.count == 1


@pytest.mark.parametrize(
    ("uid", "keys", "words"),
    [
        (ldtk.GROUND, {"autoRuleGroups": [{"rules": []}]}, "Left out: auto-layer rules"),
        (ldtk.GROUND, {"intGridValues": []}, "Left out: IntGrid values that the layer does not define (Ground)"),
        (ldtk.DOOR, {"doc": "Opens."}, "Left out: the notes that document definitions (Door)"),
        (ldtk.DOOR, {"maxCount": 1}, "Left out: how many of an entity a level may have (Door)"),
        (ldtk.SHEET, {"relPath": None, "embedAtlas": "LdtkIcons"}, "is built into LDtk (Art)"),
        (ldtk.SHEET, {"relPath": "gone.png"}, "The image gone.png can't be used"),
    ],
)
def test_what_is_not_carried_is_named(tmp_path, uid, keys, words):
    data = two_levels()
    assert words not in imported(tmp_path / "plain", data).report
    definition(data, uid).update(keys)
    assert words in imported(tmp_path, data).report


@pytest.mark.parametrize(("is_scaled", "drawn_at"), [(True, (8, 8)), (False, (-16, -8))])
def test_a_parallax_layer_scrolls_from_its_levels_corner_and_does_not_collide(tmp_path, is_scaled, drawn_at):
    data = project(level("Start"), level("Cave", ground("..", ".#"), at=(128, 64)))
    definition(data, ldtk.GROUND).update(parallaxFactorX=0.5, parallaxFactorY=0.5, parallaxScaling=is_scaled)
    result = imported(tmp_path, data)
    for name, path, corner in (("Cave", "Ground", np.zeros(2)), ("World", "Cave/Ground", np.array([128, 64]))):
        layer = result.tree(name).find(path)
        cell = (layer.children[0].world_matrix @ (16, 16, 0, 1))[:2]
        assert tuple(cell + layer.shift_for(corner) - corner) == drawn_at and not layer.children[0].solid
    assert "Ground has parallax, so it does not collide" in result.report
