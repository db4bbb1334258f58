"""Exports of whole scenes and real models, checked by Khronos's validator and opened in Godot."""

import math
import re
from pathlib import Path

import pytest

from tests.support.gltf import export, export_file, validator_errors
from tests.support.godot import GodotProject
from tests.support.scenes import CORPUS_SCENES, box, corpus, corpus_folder, mesh, node, scene, write
from tests.support.skinned_models import skinned_glb

ROOT = Path(__file__).parents[4]
OWN_SCENES = [
    *sorted((ROOT / "resources/examples").rglob("*.scene.json")),
    *sorted((ROOT / "tests/release/0f52320/home/project").glob("every_type_*.scene.json")),
]


def model_scenes(folder):
    """Writes a scene for each model of the corpus, with one static instance and one tinted, dynamic one."""

    def body(name, kind, x, **props):
        instance = node("Model", "ModelInstance3D", model=str(model), targetHeight=2, **props)
        return node(name, kind, instance, position=[x, 0, 0], rotation=[0, x, 0], collider={"shape": "auto"})

    for model in sorted(it for it in corpus_folder().rglob("*") if it.suffix in (".glb", ".gltf", ".obj")):
        data = scene(body("Fixed", "StaticBody3D", 0), body("Loose", "RigidBody3D", 30, tint="#ff8080"))
        yield write(folder / f"{model.stem}.scene.json", data)


def scenes_of(source, folder):
    if source == "examples":
        return OWN_SCENES
    return list(map(corpus, CORPUS_SCENES) if source == "corpus" else model_scenes(folder))


def export_all(scenes, folder, suffix=".glb"):
    """Returns each scene's tree, by the file that it was exported to."""
    files = {folder / f"{it.parent.name} {it.name.partition('.')[0]}{suffix}": it for it in scenes}
    return {file: export_file(it, file)[1] for file, it in files.items()}


@pytest.mark.parametrize("source", ["examples", "corpus", pytest.param("models", marks=pytest.mark.long)])
def test_the_validator_finds_no_error(source, tmp_path):
    assert validator_errors() == []  # skips before the work, if there is no validator
    suffix = ".gltf" if source == "corpus" else ".glb"
    assert validator_errors(*export_all(scenes_of(source, tmp_path), tmp_path, suffix)) == []


@pytest.mark.long
@pytest.mark.parametrize("source", ["examples", "corpus", "models"])
def test_godot_imports_each_level_and_its_rays_stop_where_ours_do(source, tmp_path):
    godot = GodotProject(tmp_path / "godot")
    trees = export_all(scenes_of(source, tmp_path), godot.folder)
    godot.import_files()
    shares = {file.stem: godot.ray_agreement(file, tree) for file, tree in trees.items()}
    assert min(shares.values()) >= 0.97, shares


DESCRIBE_LEVEL = """
func probe(level, given):
	var find = func(name): return level.find_child(name, true, false)
	var player = find.call("AnimationPlayer")
	player.play("Bob_Wave")
	player.seek(0.5, true)
	player.pause()
	for i in 90:
		await physics_frame
	return {
		"classes": ["Floor", "Ball", "Goal", "Sun"].map(func(name): return find.call(name).get_class()),
		"ball": [find.call("Ball").mass, find.call("Ball").global_position.y],
		"in_goal": find.call("Goal").get_overlapping_bodies().map(func(body): return body.name),
		"ground": get_nodes_in_group("ground").map(func(node): return node.name),
		"sun": find.call("Sun").light_energy,
		"swords": ["AnnSword", "BobSword"].map(func(name): return find.call(name).global_position.y),
	}
"""


@pytest.mark.long
def test_a_level_runs_in_godot_with_the_import_script_of_the_manual(tmp_path):
    def figure(name, x):
        grip = node(f"{name}Grip", "BoneAttachment3D", mesh(f"{name}Sword", position=[1, 0, 0]), bone="Hand")
        return node(name, "ModelInstance3D", grip, model=".figure.glb", position=[x, 0, 0])

    godot = GodotProject(tmp_path)
    bones = {"Hips": (None, (0, 1, 0)), "Hand": ("Hips", (1, 1, 0))}
    clips = {"Wave": (1, {("Hand", "rotation"): [(0, 0, 0), (0, 0, 60)]})}
    (tmp_path / ".figure.glb").write_bytes(skinned_glb(bones, [("Hand", (1, 1, 0), (1, 1, 1), "red")], clips))
    level = scene(
        node("Floor", "StaticBody3D", collider=box(9, 1, 9), position=[0, -0.5, 0], groups=["ground"], visible=False),
        node("Ball", "RigidBody3D", collider={"shape": "sphere", "radius": 0.25}, position=[0, 3, 0], mass=7),
        node("Goal", "Area3D", collider=box(1, 0.5, 1), position=[0, 0.5, 0]),
        node("Sun", "DirectionalLight3D", intensity=math.pi),
        figure("Ann", 10),
        figure("Bob", 20),
    )
    glb = export(tmp_path, level).path
    (tmp_path / "after.gd").write_text(
        re.search(r"```gdscript\n(.*?)```", (ROOT / "docs/gltf.md").read_text("utf-8"), re.S)[1]
    )
    (tmp_path / "level.glb.import").write_text(
        '[remap]\nimporter="scene"\n[params]\nimport_script/path="res://after.gd"\n'
    )
    godot.import_files()
    assert godot.probe(glb, DESCRIBE_LEVEL) == {
        "classes": ["StaticBody3D", "RigidBody3D", "Area3D", "DirectionalLight3D"],
        "ball": pytest.approx([7, 0.25], abs=0.02),
        "in_goal": ["Ball"],
        "ground": ["Floor"],
        "sun": pytest.approx(1),
        "swords": pytest.approx([1, 1.5], abs=0.02),
    }
