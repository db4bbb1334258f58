"""Solids keep their openings in every export, as the programs that read them see it."""

import numpy as np
import pytest

from diorama import resources
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import gltf
from tests.support.godot import GodotProject, export_to_godot, sample_rays
from tests.support.loaders import level_of, loaded
from tests.support.scenes import build, scene, write
from tests.support.solids import HOUSE_WALK, UPPER_FLOOR, cut, every_shape, house, solid

WALK = """
func probe(level, waypoints):
	var player = level.get_node("Player")
	for waypoint in waypoints:
		for step in 300:
			var offset = Vector2(waypoint[0] - player.position.x, waypoint[1] - player.position.z)
			if offset.length() < 0.1:
				break
			var stick = offset / max(offset.length(), 0.5)
			var pushes = {"move_right": stick.x, "move_left": -stick.x, "move_down": stick.y, "move_up": -stick.y}
			for action in pushes:
				Input.action_press(action, pushes[action]) if pushes[action] > 0 else Input.action_release(action)
			await physics_frame
	return [player.position.x, player.position.y, player.position.z]
"""


def test_the_pybullet_loader_stops_rays_where_we_do():
    rays, ours = sample_rays(build(every_shape()), 200)
    with loaded(level_of(every_shape())) as world:
        shares = np.array([world.ray(it[:3], it[3:]) for it in rays])
    theirs = np.where(shares < 1, shares * np.linalg.norm(rays[:, 3:] - rays[:, :3], axis=1), -1)
    assert (ours >= 0).sum() > 100
    assert np.mean(np.abs(ours - theirs) < 0.03) > 0.97


def test_gltf_holds_the_cut_meshes_and_colliders(tmp_path):
    glb = gltf.export(tmp_path, every_shape())
    assert "Solid3D" not in glb.warnings and "Cut3D" not in glb.warnings
    for body in glb.tree.root.children:
        mesh = body.children[0].visual().mesh.transformed(body.children[0].world_matrix)
        assert len(glb.points(body.name)) == mesh.triangles.size
        assert glb.bounds(body.name) == pytest.approx(mesh.bounds, abs=1e-3)
        assert {it["type"] for it in glb.shapes(body.name)} == {"convex" if body.is_movable_body else "trimesh"}
    assert not gltf.validator_errors(glb.path)


@pytest.mark.long
def test_godot_stops_rays_where_we_do_also_in_an_instance_with_a_moved_cut(tmp_path):
    prefab = solid("Hut", "room", (6, 3, 6), cut(at=(-1, 0, 3), size=(2, 2)))
    write(tmp_path / "hut.scene.json", scene() | {"root": prefab})
    moved = {"name": "Moved", "instance": "hut.scene.json", "overrides": {"position": [0, 0, 12]}}
    moved["innerOverrides"] = {"Solid/Cut": {"position": [1, 0, -3]}}
    project = GodotProject(tmp_path / "godot")
    for data in (every_shape(), scene({"name": "Plain", "instance": "hut.scene.json"}, moved)):
        file = write(tmp_path / "level.scene.json", data)
        export_to_godot(file, project.folder / "level.tscn")
        assert project.ray_agreement(project.folder / "level.tscn", open_tree(file)) >= 0.99


@pytest.mark.long
@pytest.mark.parametrize(("is_ramp", "run"), [(False, 4.0), (True, 4.0), (False, 3.0), (True, 3.0)])
def test_the_player_walks_in_and_upstairs_in_godot(tmp_path, is_ramp, run):
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "house.scene.json", house(is_ramp, run)), project.folder / "house.tscn")
    position = project.probe(project.folder / "house.tscn", WALK, HOUSE_WALK)
    assert position == pytest.approx((0, UPPER_FLOOR + 0.85, 0), abs=0.2)


@pytest.mark.long
def test_the_cottage_is_walked_from_its_gate_to_its_tower_in_godot(tmp_path):
    project = GodotProject(tmp_path / "godot")
    export_to_godot(resources.ROOT / "examples/cottage/cottage.scene.json", project.folder / "cottage.tscn")
    project.import_files()
    route = [[-2, -3.2], [-5, -4.5], [-5, -6.5], [1.1, -6.5], [1, -4.2], [7, -4.2]]
    assert project.probe(project.folder / "cottage.tscn", WALK, route) == pytest.approx((7, 4.1, -4.2), abs=0.2)
