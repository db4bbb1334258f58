"""What LDtk's entities and their fields become."""

import json

import pytest

from tests.support import ldtk
from tests.support.ldtk import definition, door, field, imported, level, project, properties, things, two_levels


def test_an_entity_is_an_instance_that_overrides_only_what_differs(tmp_path):
    doors = [
        door(8, 32, field("locked", "Bool", True)),
        door(40, 64, field("locked", "Bool", False), iid="b", height=64),
    ]
    tree = imported(tmp_path, project(level("Start", things(*doors)))).tree()
    plain, tall = tree.find("Things").children
    assert (plain.position, plain.collider["size"], plain.collider["offset"]) == ((8, 32), (16, 32), (0, -16))
    assert (tall.collider["size"], tall.children[0].size) == ((16, 64), (16, 64))
    assert [properties(it)["locked"] for it in (plain, tall)] == [True, False] and "exit" in tall.groups
    raw = json.loads((tmp_path / "game.scene.json").read_text("utf-8"))["root"]["children"][-1]["children"][0]
    assert raw == {"name": "Door", "instance": "Door.scene.json", "overrides": {"position": [8, 32]}, "uid": "door"}


@pytest.mark.parametrize(
    ("kind", "value", "entry"),
    [
        ("Int", 2**40, {"type": "number", "value": 2**40}),
        ("Float", 0.123456789, {"type": "number", "value": 0.123456789}),
        ("Multilines", "a\n<b>", {"type": "text", "value": "a\n<b>"}),
        ("String", None, {"type": "text", "value": ""}),
        ("Color", "#FF8000", {"type": "color", "value": "#ff8000"}),
        ("LocalEnum.Item", "Gem", {"type": "choice", "value": "Gem"}),
        ("Point", {"cx": 2, "cy": 1}, {"type": "vector", "value": (40, 24)}),
        ("FilePath", "sheet.png", {"type": "file", "value": "sheet.png"}),
        ("Array<Int>", [1, 2], {"type": "number", "list": True, "value": (1, 2)}),
        ("Array<Bool>", [], {"type": "flag", "list": True, "value": ()}),
    ],
)
def test_a_field_is_a_custom_property(tmp_path, kind, value, entry):
    tree = imported(tmp_path, project(level("Start", things(door(8, 32, field("it", kind, value)))))).tree()
    assert dict(tree.find("Things/Door").get("customProperties")["it"]) == entry


def test_a_reference_leads_to_its_entity(tmp_path):
    def to(name, iid):
        return field(name, "EntityRef", {"entityIid": iid})

    near = door(8, 32, to("twin", "b"), to("below", "c"), to("away", "far"), to("lost", "deleted"))
    layers = [things(near, door(40, 32, iid="b")), things(door(72, 32, iid="c"), __identifier="Lower")]
    start = level("Start", *layers, fieldInstances=[to("first", "b")])
    result = imported(tmp_path, project(start, level("Cave", things(door(99, 32, iid="far")))))
    tree = result.tree()
    owner = tree.find("Things/Door")
    values = properties(owner)
    assert [tree.find(values[it], owner).position[0] for it in ("twin", "below")] == [40, 72]
    assert tree.find(properties(tree.root)["first"]).position[0] == 40
    assert values["away.level"] == "Cave.scene.json" and result.tree("Cave").find(values["away.path"]).position[0] == 99
    assert values["lost"] == "" and "references to entities that no longer exist" in result.report


def test_an_instance_shows_its_own_tile_in_place_of_the_shape(tmp_path):
    icon = {"tilesetUid": ldtk.SHEET, "x": 16, "y": 0, "w": 16, "h": 16}
    tree = imported(tmp_path, project(level("Start", things(door(8, 32, __tile=icon))))).tree()
    assert not tree.find("Things/Door/Shape").visible and tree.find("Things/Door/Skin").region == (16, 0, 16, 16)


def test_a_field_of_an_unknown_type_is_named(tmp_path):
    data = two_levels()
    definition(data, ldtk.DOOR)["fieldDefs"].append({"identifier": "shape", "__type": "Struct"})
    assert "fields of a type that is not known (shape: Struct)" in imported(tmp_path, data).report


def test_an_enum_field_offers_its_choices_and_an_enum_that_none_uses_is_named(tmp_path):
    data = project(level("Start", things(door(8, 32))))
    assert "enums that no field uses (Item)" in imported(tmp_path, data).report
    definition(data, ldtk.DOOR)["fieldDefs"].append({"identifier": "key", "__type": "LocalEnum.Item"})
    data["levels"] = [level("Start", things(door(8, 32, field("key", "LocalEnum.Item", "Gem"))))]
    result = imported(tmp_path, data)
    entry = result.tree().find("Things/Door").get("customProperties")["key"]
    assert (entry["choices"], entry["value"]) == (("Key", "Gem"), "Gem") and "enums" not in result.report
