"""Exports of whole scenes and real models, checked by Khronos's validator and opened in Godot."""

from pathlib import Path

import pytest

from tests.support.gltf import export_file, validator_errors
from tests.support.godot import GodotProject
from tests.support.scenes import CORPUS_SCENES, corpus, corpus_folder, node, scene, write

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
    print(shares)
    assert min(shares.values()) >= 0.97, shares
