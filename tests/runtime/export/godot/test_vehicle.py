"""Drives the Test Track's car in Diorama and in Godot."""

import numpy as np
import pytest

from diorama import resources
from diorama.runtime.game import Game
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import advance

DRIVE = """
func probe(level, _given):
	var car = level.find_children("*", "VehicleBody3D")[0]
	var places = []
	for action in ["ui_up", "move_up", "move_right"]:
		Input.action_press(action)
		for step in 50:
			await process_frame
		for node in [car, root.get_camera_3d()]:
			places.append([node.global_position.x, node.global_position.y, node.global_position.z])
	return places
"""


@pytest.mark.long
def test_the_car_stands_speeds_up_and_turns_as_ours_does_and_the_camera_chases_it(tmp_path):
    file = resources.ROOT / "examples/test_track.scene.json"
    project = GodotProject(tmp_path)
    export_to_godot(file, tmp_path / "track.tscn")
    project.import_files()
    theirs = np.array(project.probe(tmp_path / "track.tscn", DRIVE))
    ours = []
    with Game(open_valid_tree(file)) as game:
        for stick in ((0, 0), (0, -1), (0.5**0.5, -(0.5**0.5))):
            advance(game, 50, move=stick)
            ours += [game.tree.of_type(Vehicle3D)[0].parent.world_position, game.camera.world_position]
    assert np.linalg.norm(np.subtract(ours[4], ours[0])) > 3
    assert theirs == pytest.approx(np.array(ours), abs=0.5)
