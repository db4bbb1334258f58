"""Grid maps and scatters in each export."""

import json

import jsonschema
import numpy as np
import pytest

import diorama
from diorama import resources
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import models
from tests.support.gltf import Glb, export_file, validator_errors
from tests.support.godot import GodotProject, export_to_godot, sample_rays
from tests.support.loaders import BulletWorld
from tests.support.model_kits import KIT, grid_map, kit_scene
from tests.support.scenes import node

DRAWN_BOUNDS = """
func probe(level, _given):
	for frame in 3:
		await process_frame
	var boxes = []
	for node in level.find_children("*", "MultiMeshInstance3D", true, false):
		for index in node.multimesh.instance_count:
			var placed = node.global_transform * node.multimesh.get_instance_transform(index)
			var box = placed * node.multimesh.mesh.get_aabb()
			boxes.append([box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z])
	return boxes
"""


@pytest.fixture
def level(tmp_path):
    models.save(tmp_path / "arch.glb", models.arch())
    models.save_obj(tmp_path / "thing.obj")
    cells = [[x, x % 2, z, (x + z) % 3, x] for x in range(-2, 2) for z in range(3)]
    copies = [[9, 0, 0, 0, 30, 1.5], [9, 0, 5, 0, 90, 1], [14, 0, 0, 1, 0, 1]]
    return kit_scene(
        tmp_path,
        grid_map(
            "Grid", cells=cells, position=[0, 1, 0], rotation=[0, 90, 0], scale=[1.5] * 3, modelOffset=[0.2, 0, 0]
        ),
        node("Ruins", "Scatter3D", models=["arch.glb", "thing.obj"], copies=copies, solid=True),
    )


def collider_bounds(tree, name):
    thing = tree.find(f"%{name}")
    points = thing.shape().shape.points @ thing.rigid_matrix[:3, :3].T + thing.rigid_matrix[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])


def test_the_resolved_level_lists_the_copies_and_pybullet_collides_with_them(level):
    tree = open_tree(level)
    resolved = resolve_level(tree)
    jsonschema.validate(resolved, json.loads(resources.text("resolved.schema.json")))
    assert [(it["file"], len(it["matrices"])) for it in resolved["nodes"][1]["modelCopies"]] == [(it, 4) for it in KIT]
    with pytest.warns(diorama.LeftOutWarning, match="Models are not drawn.*Grid"):
        world = BulletWorld(resolved, "z")
    rays, distances = sample_rays(tree, 60)
    theirs = np.array([world.ray(it[:3], it[3:]) * np.linalg.norm(it[3:] - it[:3]) for it in rays[distances >= 0]])
    world.close()
    assert len(theirs) > 10 and theirs == pytest.approx(distances[distances >= 0], abs=0.01)


def test_gltf_draws_the_copies_where_they_collide_and_shares_their_meshes(level, tmp_path):
    plan, tree = export_file(level, tmp_path / "level.glb")
    glb = Glb(plan, tree)
    for name in ("Grid", "Ruins"):
        assert glb.bounds(name) == pytest.approx(collider_bounds(tree, name), abs=1e-3)
    assert not validator_errors(tmp_path / "level.glb")


def test_copies_of_a_missing_model_are_named_as_left_out(tmp_path):
    level = kit_scene(tmp_path, grid_map(models=[KIT[0], "gone.glb"], cells=[[0, 0, 0, 0], [1, 0, 0, 1]]))
    for plan in (export_file(level, tmp_path / "a.glb")[0], export_to_godot(level, tmp_path / "godot/a.tscn")):
        assert any("copies of a model that can't be read" in it.message for it in plan.warnings)


@pytest.mark.long
def test_godot_stops_rays_and_draws_where_diorama_does(level, tmp_path, qapp):
    project, tree = GodotProject(tmp_path / "godot"), open_tree(level)
    export_to_godot(level, project.folder / "level.tscn")
    project.import_files()
    assert project.ray_agreement(project.folder / "level.tscn", tree) > 0.99
    options = ("--rendering-driver", "opengl3", "--audio-driver", "Dummy")  # without a renderer, copies have no poses
    boxes = np.reshape(project.probe(project.folder / "level.tscn", DRAWN_BOUNDS, options=options), (-1, 3))
    ours = np.vstack([collider_bounds(tree, name) for name in ("Grid", "Ruins")])
    assert np.array([boxes.min(axis=0), boxes.max(axis=0)]) == pytest.approx(
        np.array([ours.min(axis=0), ours.max(axis=0)]), abs=0.01
    )
