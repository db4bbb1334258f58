"""A project's level, with its autoloads and actions, in Godot and in glTF."""

import json

import pytest

import diorama
from tests.support.clips import player, track
from tests.support.gltf import validator_errors
from tests.support.godot import GodotProject
from tests.support.models import save_image
from tests.support.projects import write_project
from tests.support.scenes import node, write

_AFTER_PLAYING = """
func probe(level, _given):
	for i in 40:
		await physics_frame
	var lift = level.get_node("Props/Lift").global_position
	return {
		"lift": [lift.x, lift.y],
		"texts": level.get_node("Hud").find_children("*", "Label", true, false).map(func(it): return it.text),
		"scorers": get_nodes_in_group("score").map(func(it): return str(level.get_path_to(it))),
		"roll": InputMap.action_get_events("roll").map(func(event): return event.as_text()),
	}
"""


@pytest.fixture
def level(tmp_path, space):
    """Returns a level whose project also has an autoload with a keyframed lift, and an image in another folder."""
    folder = tmp_path / "game"
    write_project(folder, space.dimension, autoloads={"Hud": "ui/hud.scene.json", "Props": "parts/props.scene.json"})
    rise = track("../Lift", "position", (0, space.vector(0, 0)), (0.25, space.vector(0, 2)), offset=True)
    if space.dimension == 3:
        sign = node("Sign", "MeshInstance3D", materialFile="sign.material.json")
    else:
        sign = node("Sign", "Sprite2D", texture="sign.png")
    write(folder / "parts/props.scene.json", space.scene(space.block("Lift", (3, 1), (2, 1)), sign, player(rise)))
    write(folder / "parts/sign.material.json", {"format": 1, "type": "material", "texture": "sign.png"})
    save_image(folder / "parts/sign.png")
    assert diorama.check(folder / "levels/one.scene.json") == []
    return folder / "levels/one.scene.json"


@pytest.mark.long
def test_godot_plays_the_autoloads_and_has_the_projects_actions(level, space, tmp_path):
    godot = GodotProject(tmp_path / "godot")
    diorama.export(level, godot.folder / "one.tscn", format="godot")
    godot.import_files()
    found = godot.probe(godot.folder / "one.tscn", _AFTER_PLAYING)
    assert found["lift"] == pytest.approx(space.vector(3, 3)[:2], abs=0.001)
    assert found["texts"] == ["Score 0"] and found["scorers"] == ["Hud/Score"]
    assert found["roll"][0].startswith("Q")


def test_a_gltf_export_holds_the_autoloads_and_is_valid(level, tmp_path):
    diorama.export(level, output := tmp_path / "out/one.gltf", format="gltf")
    exported = json.loads(output.read_text("utf-8"))
    names = [it.get("name") for it in exported["nodes"]]
    assert {"Hud", "Props", "Sign"} <= set(names) and len(exported["images"]) == 1
    [channel] = exported["animations"][0]["channels"]
    assert names[channel["target"]["node"]] == "Lift"
    assert validator_errors(output) == []
