"""Lets jointed bodies move in Diorama and in Godot, and compares where they go."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import node, scene, write

STEPS = (30, 180)

WATCH = """
func probe(level, steps):
	var places = []
	for step in int(steps[-1]) + 1:
		await process_frame
		if float(step) in steps:
			var now = {}
			for body in level.get_children():
				if body is RigidBody2D or body is RigidBody3D:
					now[body.name] = [body.position.x, body.position.y]
			places.append(now)
	return places
"""


def jointed_level(dimension):
    """Each body starts a metre to the right of its own post."""
    unit = 1 if dimension == 3 else 100

    def point(x, y):
        return [x, y, 0] if dimension == 3 else [100 * x, -100 * y]

    anticlockwise = 1 if dimension == 3 else -1
    arm = {"anchor": point(-1, 0)}
    hinge = {"type": "revolute", **arm} | ({"axis": [0, 0, 1]} if dimension == 3 else {})
    slide = {"type": "prismatic", **arm, "axis": point(1, 1)}
    joints = {
        "Weld": {"type": "fixed", **arm},
        "Hinge": hinge,
        "StoppedHinge": hinge | {"limits": sorted([-30 * anticlockwise, 70 * anticlockwise])},
        "DrivenHinge": hinge | {"motorSpeed": 40 * anticlockwise, "motorStrength": 500},
        "StoppedSlide": slide | {"limits": [-0.5 * unit, 2 * unit]},
        "DrivenSlide": slide | {"motorSpeed": 0.8 * unit},
        "Rope": {"type": "rope", "length": 1.5 * unit},
        "Spring": {"type": "spring", "stiffness": 30, "damping": 3},
    } | ({"Ball": {"type": "spherical", **arm}} if dimension == 3 else {})
    collider = {"shape": "box", "size": [0.4] * 3} if dimension == 3 else {"shape": "rect", "size": [40, 40]}
    children = []
    for index, (name, joint) in enumerate(joints.items()):
        link = node("Joint", f"Joint{dimension}D", target=f"../../{name}Post", collide=False, **joint)
        body = {"collider": collider, "position": point(6 * index + 1, 0), "linearDamping": 2, "mass": 2}
        children.append(node(name, f"RigidBody{dimension}D", link, **body))
        children.append(node(f"{name}Post", f"StaticBody{dimension}D", collider=collider, position=point(6 * index, 0)))
    return scene(*children, dimension=dimension)


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_jointed_bodies_move_as_ours_do(tmp_path, dimension):
    project = GodotProject(tmp_path / "godot")
    file = tmp_path / "level.scene.json"
    write(file, jointed_level(dimension))
    export_to_godot(file, project.folder / "level.tscn")
    theirs = project.probe(project.folder / "level.tscn", WATCH, STEPS)
    gaps = {}
    with Game(open_valid_tree(file)) as game:
        for step, places in zip(STEPS, theirs, strict=True):
            while game.ticks < step:
                game.tick()
            for name, place in places.items():
                gap = np.linalg.norm(np.subtract(place, game.tree.find(name).position[:2]))
                gaps[name, step] = gap / (1 if dimension == 3 else 100)
    assert len(gaps) >= 16
    assert {key: gap for key, gap in gaps.items() if gap > 0.15} == {}
