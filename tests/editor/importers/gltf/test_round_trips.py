"""Levels that come back from Diorama's own export, and one that Godot writes."""

from pathlib import Path

import numpy as np
import pytest

import diorama
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.drawing.draw_list import DrawList
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.gltf import export_file, validator_errors
from tests.support.godot import RAY_TOLERANCE, GodotProject, export_to_godot, sample_rays

EXAMPLES = Path(__file__).parents[4] / "resources/examples"
IN_3D = [it for it in sorted(EXAMPLES.rglob("*.scene.json")) if '"dimension": "3d"' in it.read_text(encoding="utf-8")]


def imported(file):
    scene = file.with_suffix(".scene.json")
    diorama.import_file(file, scene)
    return scene, open_valid_tree(scene)


def ray_agreement(original, copy):
    rays, expected = sample_rays(original, 400)
    world, agreed = PhysicsWorld(copy, simulate=False), []
    for (start, end), distance in zip(rays.reshape(-1, 2, 3), expected, strict=True):
        length = np.linalg.norm(end - start)
        if (hit := world.cast_ray(start, (end - start) / length, length)) or distance >= 0:
            agreed.append(bool(hit) and abs(hit.distance - distance) <= RAY_TOLERANCE[3])
    world.close()
    return np.mean(agreed)


@pytest.mark.parametrize(
    "example",
    [it if "sky_steps" in it.name else pytest.param(it, marks=pytest.mark.long) for it in IN_3D],
    ids=lambda it: it.name,
)
def test_rays_stop_where_they_did_before_the_export(example, tmp_path):
    _, original = export_file(example, tmp_path / "level.glb")
    _, copy = imported(tmp_path / "level.glb")
    assert [it.name for it in copy.root.children] == [it.name for it in original.root.children]
    print(example.name, share := ray_agreement(original, copy))
    assert share >= 0.99


@pytest.mark.long
def test_a_level_from_godot_collides_as_it_does_there_and_goes_back(tmp_path):
    godot = GodotProject(tmp_path)
    godot.run("--headless", "--script", Path(__file__).with_name("yard.gd"))
    scene, tree = imported(tmp_path / "yard.glb")
    assert (tree.find("/root/Crate").mass, tree.find("/root/Spot").angle_deg) == (7, 30)
    export_to_godot(scene, tmp_path / "back.tscn")
    export_file(scene, tmp_path / "back.glb")
    godot.import_files()
    print(shares := [godot.ray_agreement(tmp_path / it, tree) for it in ("yard.glb", "back.tscn", "back.glb")])
    assert min(shares) >= 0.97
    bounds = [DrawList(it, editing=False).world_bounds() for it in (tree, imported(tmp_path / "back.glb")[1])]
    assert np.allclose(*(np.sort(it, axis=0) for it in bounds), atol=1e-3)
    assert validator_errors(tmp_path / "back.glb") == []
