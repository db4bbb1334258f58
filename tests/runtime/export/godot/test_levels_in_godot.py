"""Opens exported levels in Godot itself, which must print no error or warning, and casts rays at them."""

from pathlib import Path

import pytest

from diorama.runtime.scene.fields.key_codes import CODES
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import godot_scenes
from tests.support.godot import GodotProject, export_to_godot
from tests.support.godot_scenes import AWKWARD_NAMES
from tests.support.scenes import CORPUS_SCENES, corpus, corpus_folder, node, scene, write

REPOSITORY = Path(__file__).parents[4]

DESCRIBE_NODES = """
func probe(level, _given):
	var found = {}
	for node in level.find_children("*", "", true, false):
		found[str(level.get_path_to(node))] = {
			"name": node.get_meta("diorama_name", node.name),
			"file": node.scene_file_path.get_file(),
			"groups": node.get_groups().filter(func(group): return not group.begins_with("_")),
			"shown": node is Node3D and node.is_visible_in_tree(),
			"color": node.material_override.albedo_color.to_html(false) if node is MeshInstance3D else "",
			"props": node.get_meta("behavior_props", {}),
		}
	return found
"""

MASH_KEYS = """
func probe(_level, _given):
	seed(1)
	var actions = InputMap.get_actions().filter(func(it): return not it.begins_with("ui_")) + ["ui_up"]
	for step in 120:
		var action = actions.pick_random()
		Input.action_press(action) if randf() < 0.6 else Input.action_release(action)
		await process_frame
	return true
"""


def test_godot_reads_prefabs_overrides_and_awkward_names(tmp_path):
    project = GodotProject(tmp_path / "godot")
    file = godot_scenes.prefab_level(tmp_path)
    exported = project.folder / "some levels" / "first é.tscn"
    export_to_godot(file, exported)
    nodes = project.probe(exported, DESCRIBE_NODES)

    assert {path: it["file"] for path, it in nodes.items() if path.startswith(("Changed", "Big")) and it["file"]} == {
        "Changed": "pile.tscn",
        "Changed/Bottom": "crate.tscn",
        "Changed/Top": "crate.tscn",
        "Big": "big_crate.tscn",
    }
    assert (nodes["Changed/Top/Mesh"]["color"], nodes["Plain/Top/Mesh"]["color"]) == ("ff0000", "c08040")
    assert sorted(nodes["Round"]["groups"]) == ["round", "wood"]
    assert nodes["Round/Extra"]["shown"]
    assert not nodes["Template/Mesh"]["shown"]
    assert nodes["Spawner"]["props"]["prefab"] == "../Template"
    named = [it for path, it in nodes.items() if "/" not in path and it["name"] in AWKWARD_NAMES]
    assert {it["name"]: it["groups"] for it in named} == {name: [name] for name in AWKWARD_NAMES}
    assert project.ray_agreement(exported, open_tree(file)) >= 0.97


@pytest.mark.long
def test_every_level_opens_in_the_editor_and_stops_rays_where_ours_do(tmp_path):
    files = [
        *sorted(REPOSITORY.glob("resources/examples/**/*.scene.json")),
        *sorted(REPOSITORY.glob("tests/release/0f52320/home/project/every_type_*")),
        *map(corpus, CORPUS_SCENES),
        *(godot_scenes.tiled_level(tmp_path, name) for name in godot_scenes.TILED_MAPS),
        *(make(tmp_path) for make in (godot_scenes.model_level, godot_scenes.prefab_level, godot_scenes.sprite_level)),
    ]
    project = GodotProject(tmp_path / "godot")
    exported = {file: project.folder / f"level{index}.tscn" for index, file in enumerate(files)}
    for file, destination in exported.items():
        export_to_godot(file, destination, scripts_of(file))
    project.import_files()
    project.open_in_editor(*exported.values())
    shares = {}
    for file, destination in exported.items():
        shares[file] = project.ray_agreement(destination, open_tree(file, scripts_of(file)))
        project.probe(destination, MASH_KEYS)
    assert {file: share for file, share in shares.items() if share < 0.97} == {}


def scripts_of(file):
    return file.parent / "behaviors" if (file.parent / "behaviors").is_dir() else None


KEY_NAMES = """
func probe(_level, codes):
	return codes.map(func(code): return InputMap.action_get_events(code).map(func(event): return event.as_text()))
"""


@pytest.mark.long
def test_keys_are_those_that_godot_knows_by_the_same_names(tmp_path):
    codes = [*sorted(CODES - {"IntlRo", "NumpadEqual", "NumpadComma"}), "Ctrl+KeyS", "pad:ry-"]
    actions = {code: {"type": "button", "keys": [code]} for code in codes}
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "a.scene.json", scene(input=actions)), project.folder / "a.tscn")
    names = {
        code: name
        for code, [name] in zip(codes, project.probe(project.folder / "a.tscn", KEY_NAMES, codes), strict=True)
    }
    expected = {
        "KeyQ": "Q",
        "ArrowUp": "Up",
        "F24": "F24",
        "Numpad7": "Kp 7",
        "NumpadAdd": "Kp Add",
        "ContextMenu": "Menu",
        "PageDown": "PageDown",
        "AltLeft": "Alt",
        "Ctrl+KeyS": "Ctrl+S",
        "Mouse2": "Right Mouse Button",
        "Pad9": "Start",
        "Pad14": "D-pad Left",
        "Pad7": "Right Trigger",
        "pad:ry-": "Right Stick Y",
    }
    assert {code: names[code] for code, word in expected.items() if word not in names[code]} == {}


CLIP_AND_SOUNDS = """
func probe(level, _given):
	var player = level.get_node("Knight").find_children("*", "AnimationPlayer")[0]
	var sounds = [level.get_node("Ogg"), level.get_node("Wav"), level.get_node("Once")]
	for step in 100:
		OS.delay_msec(20)
		await process_frame
	return [player.current_animation, sounds.map(func(sound): return sound.playing)]
"""


@pytest.mark.long
def test_a_model_plays_its_clip_and_sounds_loop(tmp_path):
    folder = corpus("arena/game").parents[2]
    data = scene(
        node("Knight", "ModelInstance3D", model=str(folder / "models/Knight.glb"), animation="walking_a"),
        node("Ogg", "AudioPlayer", src=str(folder / "kenney/sounds/coin.ogg"), autoplay=True, loop=True, spatial=True),
        node("Wav", "AudioPlayer", preset="coin", autoplay=True, loop=True),
        node("Once", "AudioPlayer", preset="coin", autoplay=True),
    )
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "a.scene.json", data), project.folder / "a.tscn")
    project.import_files()
    assert project.probe(project.folder / "a.tscn", CLIP_AND_SOUNDS) == ["Walking_A", [True, True, False]]


CULL_MODES = """
func probe(level, names):
	return names.map(func(name):
		var material = level.get_node(name).find_children("*", "MeshInstance3D")[0].get_active_material(0)
		return [material.cull_mode] + ([material.next_pass.cull_mode] if material.next_pass else []))
"""


@pytest.mark.long
def test_a_mirrored_model_draws_each_side_in_its_own_pass(tmp_path):
    model = str(corpus_folder() / "kenney/models/platform.glb")
    data = scene(*(node(name, "ModelInstance3D", model=model, scale=[x, 1, 1]) for name, x in (("A", 1), ("B", -1))))
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "a.scene.json", data), project.folder / "a.tscn")
    project.import_files()
    back, front, disabled = range(3)
    assert project.probe(project.folder / "a.tscn", CULL_MODES, ["A", "B"]) == [[disabled], [back, front]]
