"""What a Tiled map's layers and objects become."""

import json

import numpy as np
import pytest
from PIL import Image

from diorama.editor.checks import check_tree
from tests.support.tiled_maps import layer, objects, properties, save_map, tag, thing, tile_set

RAMP = tag("polygon", points="0,0 16,0 16,-16")
SLOPE_TILE = tag("tile", objects(thing("", RAMP, y=16)), id=0)


def bounds(edited_scene, path):
    return pytest.approx(edited_scene.physics.bounds_of(edited_scene.tree.find(path))[:, :2].ravel(), abs=0.6)


def test_shapes_become_bodies_where_tiled_shows_them(imported):
    shapes = objects(
        thing("Wall/1", width=40, height=10, rotation=90),
        thing("Disc", "<ellipse/>", y=50, width=20, height=20),
        thing("Egg", "<ellipse/>", width=40, height=20),
        thing("Pill", "<capsule/>", width=60, height=20),
        thing("Ramp", RAMP, y=100),
        thing("Wire", tag("polyline", points=" ".join(f"{x},{x % 2 * 9}" for x in range(400)))),
        thing("Knot", tag("polygon", points="0,0 30,20 30,0 0,20"), id=7),
        thing("Start", "<point/>", x=5, y=6),
        thing("Old start", x=7, y=8, width=0, height=0),
    )
    scene = imported(
        tag("group", shapes, name="All", offsetx=100),
        warns=["cross themselves (Knot (object 7))", "name can't hold (Wall/1)"],
    )
    expected = {
        "Wall_1": (90, 0, 100, 40),
        "Disc": (100, 50, 120, 70),
        "Egg": (100, 0, 140, 20),
        "Pill": (100, 0, 160, 20),
        "Ramp": (100, 84, 116, 100),
    }
    assert {name: bounds(scene, f"All/Things/{name}") for name in expected} == expected
    nodes = {it.name: it for it in scene.tree.find("All/Things").children}
    assert len(nodes["Wire"].collider["vertices"]) == 800 and nodes["Knot"].collider["shape"] == "chain"
    assert [(nodes[it].type_name, *nodes[it].position) for it in ("Start", "Old start")] == [
        ("Node2D", 5, 6),
        ("Node2D", 7, 8),
    ]


@pytest.mark.parametrize(
    ("attributes", "own", "of_layer", "type_name", "is_one_way"),
    [
        ({}, {}, {}, "StaticBody2D", False),
        ({"type": "exit"}, {}, {}, "Area2D", False),
        ({"class_": "exit"}, {}, {}, "Area2D", False),
        ({"type": "Crate"}, {"solid": True}, {}, "StaticBody2D", False),
        ({"type": "Crate"}, {}, {"collides": True}, "StaticBody2D", False),
        ({"type": "Ledge"}, {"one_way": True}, {}, "StaticBody2D", True),
        ({"type": "Trigger"}, {"oneWay": True}, {"solid": True}, "Area2D", False),
        ({"type": "Crate"}, {"bodyType": "static"}, {}, "StaticBody2D", False),
        ({"type": "Crate"}, {"bodyType": "dynamic"}, {}, "RigidBody2D", False),
        ({"type": "Crate"}, {"bodyType": "slim"}, {}, "Area2D", False),
        ({}, {"sensor": True}, {}, "Area2D", False),
        ({}, {"sensor": False, "area": 1}, {}, "StaticBody2D", False),
        ({}, {"solid": "false"}, {}, "Area2D", False),
    ],
)
def test_classes_and_properties_decide_what_is_a_wall(imported, attributes, own, of_layer, type_name, is_one_way):
    body = imported(objects(properties(**of_layer), thing("It", properties(**own), **attributes))).tree.find(
        "Things/It"
    )
    assert (body.type_name, body.collider["oneWay"]) == (type_name, is_one_way)
    assert (list(body.groups), dict(body.custom_properties)) == (list(attributes.values()), own)


@pytest.mark.parametrize(
    ("tiles", "own", "solid"),
    [
        ("", {}, []),
        ("", {"solid": True}, [0, 1, 2, 3]),
        (SLOPE_TILE, {}, [0]),
        (SLOPE_TILE, {"collision": True}, [0, 1, 2, 3]),
        (SLOPE_TILE, {"solid": False}, []),
        (tag("tile", properties(collides=True), id=2), {}, [2]),
    ],
)
def test_a_tile_layer_collides_as_its_property_or_its_tiles_say(imported, tiles, own, solid):
    ground = imported(tile_set(tiles), layer(properties(**own))).tree.find("Ground")
    assert [it for it in range(4) if ground.solid and ground.tiles[it].collision == "solid"] == solid


def test_a_tile_object_has_its_tiles_shapes_class_and_properties(imported):
    coin = tag("tile", properties(worth=1, shiny=True), id=1, type="Coin")
    things = objects(
        thing("Ramp", gid=1 + (1 << 31), x=100, y=50, width=64, height=32),
        thing("Gold", properties(worth=5), gid=2),
        thing("Enemy", gid=1, type="Enemy"),
        thing("Bush", properties(solid=False), gid=3),
    )
    scene = imported(tile_set(SLOPE_TILE, coin), things)
    ramp, gold, enemy, bush = (scene.tree.find(f"Things/{it}") for it in ("Ramp", "Gold", "Enemy", "Bush"))
    assert [it.type_name for it in (ramp, gold, enemy, bush)] == ["StaticBody2D", "Sprite2D", "Area2D", "Sprite2D"]
    assert ramp.collider["vertices"] == (64, 0, 0, 0, 0, -32) and bounds(scene, "Things/Ramp") == (100, 18, 164, 50)
    assert (list(gold.groups), dict(gold.custom_properties)) == (["Coin"], {"worth": 5, "shiny": True})


def test_solid_tile_objects_collide_where_they_are_opaque_and_have_no_problems(imported, tmp_path):
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[..., 3] = 50  # a shadow
    pixels[:40, :48, 3] = 255
    Image.fromarray(pixels).save(tmp_path / "ledge.png")
    frames = tag("animation", tag("frame", tileid=1, duration=99))
    trunk = objects(thing("", x=6, y=8, width=4, height=8))
    ledge = tag("tile", tag("image", source="../ledge.png"), id=0)
    things = objects(
        thing("Ledge", properties(solid=True), gid=9 + (1 << 31), y=64, width=128, height=64),
        thing("Tree", gid=1, x=200, width=64, height=64),
        thing("Windmill", gid=2, x=300, width=64, height=64),
    )
    sheet = tile_set(tag("tile", trunk, id=0), tag("tile", trunk, frames, id=1))
    scene = imported(sheet, tile_set(ledge, image="", firstgid=9), things)
    assert bounds(scene, "Things/Ledge") == (32, 0, 128, 40) and bounds(scene, "Things/Tree") == (224, -32, 240, 0)
    assert [it.problem for it in check_tree(scene.tree)] == []


def test_names_keep_their_combining_marks(imported):
    names = ["दीवार", "Cafe\u0301"]
    assert [it.name for it in imported(objects(*map(thing, names))).tree.find("Things").children] == names


def test_parallax_is_multiplied_through_groups_and_rests_at_the_origin(imported):
    sky = tag("imagelayer", tag("image", source="ground.png"), name="Sky", parallaxx=0.5, repeatx=1, offsety=7)
    far = tag("group", sky, name="Far", parallaxx=0.5, parallaxy=0)
    tree = imported(far, parallaxoriginx=100, parallaxoriginy=40, backgroundcolor="#102030").tree
    layer_node = tree.find("Far/Sky")
    assert (tree.find("Far").type_name, layer_node.repeat_size, tuple(layer_node.position)) == (
        "Node2D",
        (32, 0),
        (0, 7),
    )
    assert [layer_node.shift_for(np.array(it)).tolist() for it in ((100, 40), (200, 50))] == [[0, 0], [75, 10]]
    assert tree.scope.file.data["environment"] == {"background": "#102030"}


def test_text_keeps_its_box_and_style(imported):
    text = tag("text", "a &lt;b&gt;", wrap=1, color="#80ff0000", halign="right", valign="bottom", bold=1, underline=1)
    sign = thing("Sign", text, x=10, y=20, width=100, height=40)
    label = imported(objects(sign, opacity=0.5), warns=["Underlining"]).tree.find("Things/Sign")
    assert (label.text, label.color, label.font_size, label.align, label.bold) == ("a <b>", "#ff000040", 16, "right", 1)
    assert (tuple(label.position), tuple(label.anchor), label.wrap_width) == ((110, 60), (1, 1), 100)


def test_empty_layers_stay_and_an_empty_tile_layer_is_ready_to_paint(imported):
    empty = [layer(data='<data encoding="csv"/>'), tag("imagelayer", name="Sky"), objects(), tag("group")]
    children = imported(tile_set(), *empty).tree.root.children
    assert [it.name for it in children] == ["Ground", "Sky", "Things", "Group"] and len(children[0].tiles.numbers) == 4


def test_whatever_is_not_carried_is_named(imported):
    imported(
        tile_set(tag("transformations", hflip=1), tag("sparkle")),
        layer(gids=[1, 2, 3, 4, 99, 0], mode="multiply", wobble=3),
        objects(thing("Lost", gid=50), thing("Door", properties(tag("property", name="to", type="object", value=9)))),
        tag("imagelayer", tag("image", source="gone.png"), name="Sky"),
        tag("soundlayer"),
        warns=[
            "flip and turn tiles",
            '"sparkle", which Diorama does not know in Tiled\'s tile sets (tile set "ground")',
            'blend mode of layers (layer "Ground")',
            '"wobble"',
            '"soundlayer"',
            'Tiles that no tile set has (object "Lost" of layer "Things", Ground)',
            "does not have (object 9)",
            "gone.png",
        ],
    )


def test_templates_become_prefabs_with_only_the_differences_as_overrides(imported, tmp_path):
    instances = objects(
        tag("object", id=1, template="crate.tx", x=10, y=20),
        tag("object", properties(hits=9), id=2, template="crate.tx", name="Big", x=50, y=30, width=32, rotation=0),
        tag("object", properties(trigger=True), id=3, template="crate.tx", name="Ghost", y=40),
        tag("object", id=4, template="ramp.tj", type="Slide", y=50),
    )
    source = save_map(tmp_path, instances)
    (tmp_path / "ground.tsx").write_text(tile_set(SLOPE_TILE))
    crate = thing("Crate", properties(hits=3, loot="key"), gid=7, rotation=90)
    (tmp_path / "crate.tx").write_text(tag("template", tag("tileset", firstgid=7, source="ground.tsx"), crate))
    ramp = {"polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 0, "y": 9}], "properties": {"solid": True}}
    (tmp_path / "ramp.tj").write_text(json.dumps({"type": "template", "object": ramp}))
    scene = imported(source=source, warns=["link to a template, from objects that need other nodes"])
    plain, big, ghost, slide = scene.document.file.data["root"]["children"][0]["children"]
    assert plain == {"name": "Crate", "instance": "crate.scene.json", "overrides": {"position": [10, 20]}}
    assert big["overrides"]["customProperties"] == {"hits": {"type": "number", "value": 9}}
    assert big["innerOverrides"] == {"Sprite": {"scale": [2, 1]}} and bounds(scene, "Things/Big") == (50, 14, 82, 30)
    assert dict(scene.tree.find("Things/Big").custom_properties) == {"hits": 9, "loot": "key"}
    assert (ghost["type"], slide["instance"], slide["groups"]) == ("Area2D", "ramp.scene.json", ["Slide"])
