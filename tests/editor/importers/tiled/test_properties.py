"""Tiled's custom properties, classes and enums."""

import json

import pytest

from tests.support.scenes import write
from tests.support.tiled_maps import layer, objects, properties, save_map, tag, thing, tile_set

STATS = [{"name": "speed", "type": "float", "value": 1.5}, {"name": "tint", "type": "color", "value": "#ff102030"}]
ENEMY = [
    {"name": "mood", "type": "string", "propertyType": "Mood", "value": "Calm"},
    {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"speed": 2}},
]
TYPES = [
    {"type": "enum", "name": "Mood", "values": ["Calm", "Angry"]},
    {"type": "enum", "name": "Loot", "values": ["Key", "Gem", "Map"], "storageType": "int", "valuesAsFlags": True},
    {"type": "class", "name": "Enemy", "members": ENEMY},
    {"type": "class", "name": "Stats", "members": STATS},
]


def typed(name, type_name, value="", *inner, **more):
    return tag("property", *inner, name=name, type=type_name, value=value, **more)


def entries(scene, *indices):
    raw = scene.document.file.data["root"]
    for index in indices:
        raw = raw["children"][index]
    return raw["props"]["customProperties"]


def values(scene, *indices):
    return {name: it["value"] for name, it in entries(scene, *indices).items()}


def test_every_type_keeps_its_value(imported):
    items = [tag("item", type="int", value=it) for it in (4, 5)]
    own = properties(
        typed("tint", "color", "#80102030"),
        typed("script", "file", "code/door.lua"),
        typed("key", "object", 2),
        typed("nothing", "object", 0),
        tag("property", "two\nlines", name="note"),
        tag("property", *items, name="steps", type="list"),
        tag("property", items[0], tag("item", value="x"), name="mixed", type="list"),
        seed=4_000_000_000,
        speed=0.123456789,
        boss=True,
    )
    keys = objects(thing("Key", id=1), thing("Key", id=2), name="Keys", class_="Pickups")
    scene = imported(properties(music="cave"), objects(thing("Door", own)), keys, class_="Level")
    assert values(scene, 0, 0) == {
        "seed": 4_000_000_000,
        "speed": 0.123456789,
        "boss": True,
        "tint": "#10203080",
        "script": "../maps/code/door.lua",
        "key": "../../Keys/Key2",
        "nothing": "",
        "note": "two\nlines",
        "steps": [4, 5],
        "mixed.0": 4,
        "mixed.1": "x",
    }
    assert values(scene) == {"music": "cave"}
    assert [list(it.groups) for it in (scene.tree.root, scene.tree.find("Keys"))] == [["Level"], ["Pickups"]]


@pytest.mark.parametrize("is_json", [False, True])
def test_a_project_gives_classes_their_defaults_and_enums_their_choices(imported, tmp_path, is_json):
    write(tmp_path / "game.tiled-project", {"folders": ["maps"], "propertyTypes": TYPES})
    stats = tag(
        "property", properties(typed("tint", "color", "#ff0000ff")), name="stats", type="class", propertytype="Stats"
    )
    own = properties(typed("loot", "int", 5, propertytype="Loot"), stats)
    source = save_map(tmp_path / "maps", objects(thing("Plain", type="Enemy"), thing("Boss", own, type="Enemy")))
    if is_json:
        own = [
            {"name": "loot", "type": "int", "propertytype": "Loot", "value": 5},
            {"name": "stats", "type": "class", "propertytype": "Stats", "value": {"tint": "#ff0000ff"}},
        ]
        things = {"type": "objectgroup", "objects": [{"class": "Enemy"}, {"type": "Enemy", "properties": own}]}
        header = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
        source = write(tmp_path / "maps/cave.tmj", header | {"layers": [things]})
    scene = imported(source=source)
    assert values(scene, 0, 0) == {"mood": "Calm", "stats.speed": 2, "stats.tint": "#102030"}
    boss = entries(scene, 0, 1)
    assert boss["loot"] == {"type": "choice", "choices": ["Key", "Gem", "Map"], "list": True, "value": ["Key", "Map"]}
    assert boss["stats.tint"] == {"type": "color", "value": "#0000ff"} and boss["mood"]["choices"] == ["Calm", "Angry"]


def test_an_old_object_types_file_gives_defaults_and_a_project_of_other_folders_does_not(imported, tmp_path):
    source = save_map(tmp_path / "maps", objects(thing("It", properties(own=1), type="Enemy")))
    member = tag("property", name="hits", type="int", default=3)
    (tmp_path / "types.xml").write_text(tag("objecttypes", tag("objecttype", member, name="Enemy")))
    for folder, expected in (("other", {"own": 1}), (".", {"own": 1, "hits": 3})):
        write(tmp_path / "game.tiled-project", {"folders": [folder], "objectTypesFile": "types.xml"})
        assert values(imported(source=source), 0, 0) == expected


def test_without_its_project_an_enum_keeps_its_value_with_a_warning(imported, tmp_path):
    (tmp_path / "game.tiled-project").write_text("{")
    own = properties(typed("mood", "string", "Calm", propertytype="Mood"))
    scene = imported(own, warns=["choices of enums", "project that can't be read (game.tiled-project"])
    assert entries(scene) == {"mood": {"type": "text", "value": "Calm"}}


def test_a_tile_set_keeps_what_its_tiles_know_and_is_shared_between_maps(imported, tmp_path):
    frames = tag("animation", tag("frame", tileid=1, duration=100), tag("frame", tileid=2, duration=250))
    ledge = objects(thing("", properties(oneWay=True), height=4))
    colors = [tag("wangcolor", name=name, color="#00ff00", tile=-1, probability=1) for name in ("Grass", "Sand")]
    wang_set = tag("wangset", *colors, tag("wangtile", tileid=3, wangid="1,0,2,0,0,0,1,0"), name="Paths", type="edge")
    tiles = [
        tag("tile", properties(ladder=True, wet=False, depth=2), frames, id=1, class_="Rope", probability=0.25),
        tag("tile", ledge, id=2),
        tag("tile", objects(thing("", type="trigger", y=8, height=8)), id=3, type="spikes"),
    ]
    used = tag("tileset", firstgid=1, source="ground.tsx"), layer()
    first, second = (save_map(tmp_path / "maps", *used, name=name) for name in ("one.tmx", "two.tmx"))
    (tmp_path / "maps/ground.tsx").write_text(tile_set(properties(biome="cave"), *tiles, tag("wangsets", wang_set)))
    maps = [imported(source=it).tree.find("Ground") for it in (first, second)]
    assert [it.name for it in (tmp_path / "game").glob("*.tileset.json")] == ["ground.tileset.json"]
    found = maps[1].tiles
    assert (found[1].tags, found[1].animation, found[1].probability) == (
        ("Rope", "ladder"),
        ((1, 0.1), (2, 0.25)),
        0.25,
    )
    assert (dict(found.custom_properties), found[1].custom_properties["depth"]) == ({"biome": "cave"}, 2)
    assert [found[it].collision for it in range(4)] == ["none", "none", "oneWay", "none"]
    assert found[3].shapes == (((0, 8), (16, 8), (16, 16), (0, 16)),) and found[3].tags == ("spikes",)
    assert json.loads(maps[0].tile_set_path.read_text("utf-8"))["terrainSets"] == [
        {
            "name": "Paths",
            "mode": "edges",
            "terrains": [{"name": "Grass", "color": "#00ff00"}, {"name": "Sand", "color": "#00ff00"}],
            "tiles": {"3": [1, 0, 2, 0, 0, 0, 1, 0]},
        }
    ]
