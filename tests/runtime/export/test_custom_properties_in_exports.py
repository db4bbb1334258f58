"""Every export and both loaders carry custom properties, and Godot reads them as values of its own types."""

import json
import shutil

import pymunk
import pytest

import diorama
from tests.support.custom_properties import holder, instance, typed, write_level
from tests.support.gltf import Glb, export_file
from tests.support.godot import GodotProject, export_to_godot
from tests.support.loaders import new_client
from tests.support.models import save_image
from tests.support.scenes import box, node
from tests.support.varied_tiles import write_tile_set

GUARD = {
    "id": typed("number", 123456789012345),
    "title": typed("text", 'The "Boss"\n]'),
    "glow": typed("color", "red"),
    "post": typed("vector", (1, 2)),
    "route": typed("vector", [(1, 2, 3)]),
    "friends": typed("node", ["../Vault/Chest", ""]),
    "face": typed("file", "face.png"),
    "plan": typed("file", "plan.gd"),
    "behavior": typed("choice", "Calm", choices=["Calm"]),
    "hit points": typed("flag", False),
}
RESOLVED_GUARD = {name: it["value"] for name, it in GUARD.items()}
RESOLVED_GUARD |= {"glow": "#ff0000", "friends": ["/root/Vault/Chest", ""]}
CHEST = {"gold": 50, "locked": True, "loot": "Key", "note": "parts/note.txt", "lid": "/root/Vault/Chest/Lid"}

METADATA = """
func probe(level, _given):
	var guard = level.get_node("Guard")
	var chest = guard.get_node(guard.get_meta("friends")[0])
	var found = {
		"note": FileAccess.get_file_as_string(chest.get_meta("note")),
		"face": load(guard.get_meta("face")).get_class(),
		"plan": FileAccess.get_file_as_string(guard.get_meta("plan")),
		"angle": chest.get_node(chest.get_meta("lid")).get_meta("angle"),
		"title": guard.get_meta("title"),
		"by name": guard.get_meta("custom_properties"),
	}
	for key in ["id", "glow", "post", "route"]:
		found[key] = var_to_str(guard.get_meta(key))
	for key in ["gold", "locked", "loot"]:
		found[key] = var_to_str(chest.get_meta(key))
	return found
"""


@pytest.fixture
def level(tmp_path, space):
    size = space.dimension
    guard = node("Guard", f"RigidBody{size}D", collider=box(*[1] * size), linearDamping=1, customProperties=GUARD)
    vault = instance("Vault", "rooms/vault.scene.json", {"Chest": {"loot": typed("choice", "Key")}})
    file = write_level(tmp_path / "project", guard, vault, dimension=size)
    save_image(file.with_name("face.png"))
    file.with_name("plan.gd").write_text("not a script")
    return file


def values_in(data):
    return {it["name"]: it["customProperties"] for it in data["nodes"]}


def test_the_resolved_level_and_gltf_have_plain_values(level, tmp_path):
    resolved = diorama.load(level)
    assert (values_in(resolved)["Guard"], values_in(resolved)["Chest"]) == (RESOLVED_GUARD, CHEST)
    assert resolved["nodes"][1]["customPropertyTypes"] == {name: it["type"] for name, it in GUARD.items()}
    assert resolved["files"] == ["face.png", "parts/note.txt", "plan.gd"]
    glb = Glb(*export_file(level, tmp_path / "level.glb"))
    assert glb.node("Guard")["extras"]["customProperties"] == RESOLVED_GUARD
    assert glb.node("Chest")["extras"]["customProperties"] == CHEST and "customProperties" not in glb.warnings


@pytest.mark.parametrize("format", ["json", "incanto", "resolved"])
def test_a_flattened_bundle_has_the_same_values_and_their_files(level, tmp_path, format):
    output = tmp_path / ("out/a.level.json" if format == "resolved" else "out/a.scene.json")
    warnings = diorama.export(level, output, format=format, flatten=True, bundle=True)
    shutil.rmtree(level.parent)
    values = values_in(json.loads(output.read_text("utf-8")) if format == "resolved" else diorama.load(output))
    assert (output.parent / values["Chest"]["note"]).read_text("utf-8") == "Gold!"
    assert values["Chest"] | {"note": CHEST["note"]} == CHEST and values["Lid"] == {"angle": 20, "sound": "creak"}
    assert any("customProperties" in it.message for it in warnings) == (format == "incanto")


def test_the_loaders_put_them_on_the_bodies(level, space):
    if space.dimension == 2:
        assert diorama.add_to_pymunk(level, pymunk.Space())["/root/Guard"].custom_properties == RESOLVED_GUARD
        return
    client = new_client()
    body = diorama.add_to_pybullet(level, client.id)["/root/Guard"]
    assert json.loads(client.getUserData(client.getUserDataId(body, "customProperties"))) == RESOLVED_GUARD
    client.disconnect()


def test_godot_is_told_of_what_it_does_not_get(tmp_path):
    (tmp_path / "broken.glb").write_text("no model")
    entries = {"a b": typed("flag", True), "lost": typed("file", "lost.png"), "model": typed("file", "broken.glb")}
    plan = export_to_godot(write_level(tmp_path, holder("Odd", **entries)), tmp_path / "godot/level.tscn")
    messages = " ".join(it.message for it in plan.warnings)
    assert "'a b' is in the metadata" in messages and "missing file" in messages and "no effect" not in messages
    assert (tmp_path / "godot/level_assets/files/broken.data").read_text("utf-8") == "no model"


def test_a_tiles_file_is_found_from_its_tile_sets_folder(tmp_path):
    properties = {"customProperties": {"note": typed("file", "note.txt")}}
    ground = node("Ground", "TileMap2D", tileSet="parts/a.tileset.json")
    level = write_level(tmp_path, ground)
    write_tile_set(tmp_path / "parts/a.tileset.json", tiles={"0": {"color": "red"} | properties}, **properties)
    with diorama.start(level) as game:
        assert game.find("Ground").tiles[0].custom_properties["note"].read_text("utf-8") == "Gold!"
    (tile_set,) = diorama.load(level)["tileSets"]
    assert tile_set["customProperties"] == tile_set["tiles"][0]["customProperties"] == {"note": "parts/note.txt"}
    export_to_godot(level, tmp_path / "godot/level.tscn")
    (resource,) = (tmp_path / "godot").rglob("*.tres")
    assert resource.read_text("utf-8").count('"res://level_assets/files/note.txt"') == 2
    assert (tmp_path / "godot/level_assets/files/note.txt").read_text("utf-8") == "Gold!"


@pytest.mark.long
def test_godot_reads_them_as_metadata(level, tmp_path):
    project = GodotProject(tmp_path / "godot")
    export_to_godot(level, project.folder / "level.tscn")
    project.import_files()
    assert (project.folder / "level.tscn").read_text("utf-8").count("instance=") == 1
    assert project.probe(project.folder / "level.tscn", METADATA) == {
        "note": "Gold!",
        "face": "CompressedTexture2D",
        "plan": "not a script",
        "angle": 20,
        "title": 'The "Boss"\n]',
        "by name": {"behavior": "Calm", "hit points": False},
        "id": "123456789012345.0",
        "glow": "Color(1, 0, 0, 1)",
        "post": "Vector2(1, 2)",
        "route": "[Vector3(1, 2, 3)]",
        "gold": "50.0",
        "locked": "true",
        "loot": '"Key"',
    }
