"""Exported clips move their nodes as Diorama does, in glTF and in Godot."""

import json
from importlib.resources import files

import jsonschema
import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.nodes.keyframes.poser import ClipPoser
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.clips import calls, player, track
from tests.support.gltf import export, validator_errors
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import Space, mesh, node, write

TIMES = (0, 0.2, 0.45, 0.7, 0.95)
MARKS = ("Spin", "Tilt", "Gem", "Lift", "Flag", "Mirror", "A", "B")

_POSES = """
func probe(level, given):
	var poses = []
	for time in given.times:
		for player in level.find_children("*", "AnimationPlayer", true, false):
			player.play("Move")
			player.seek(time, true)
		for name in given.marks:
			var it = level.find_child(name, true, false).global_transform
			var axes = [it.x, it.y, it.origin] if it is Transform2D else [it.basis.x, it.basis.y, it.basis.z, it.origin]
			poses.append(axes.map(func(v): return [v.x, v.y] if v is Vector2 else [v.x, v.y, v.z]))
	return poses
"""

_AFTER_PLAYING = """
func probe(level, given):
	for i in 100:
		await physics_frame
	var crate = level.get_node("Crate").position
	var result = {"crate": [crate.x, crate.y], "gone": not level.has_node("Gone")}
	result.visible = level.get_node("Twin").visible
	result.disabled = level.get_node("Wall").get_child(0).disabled
	result.next = level.get_node("Next").assigned_animation
	result.colors = ["Lamp", "Twin"].map(func(name):
		var it = level.get_node(name)
		return (it.color if it is Polygon2D else it.material_override.albedo_color).to_html())
	return result
"""


def moving_level(folder, dimension):
    space, plain = Space(dimension), f"Node{dimension}D"
    v, turn, ones = space.vector, space.turn, [1] * dimension
    tumble = [40, 200, -70] if dimension == 3 else 400
    swing = track("..", "rotation", (0, turn(0), "easeOut"), (1, [80, 0, 30] if dimension == 3 else 80), offset=True)
    slide = track("..", "position", (0, v(0, 0)), (1, v(2, 0)), offset=True)
    write(folder / "arm.scene.json", space.scene(player(swing, slide)))
    gem = mesh("Gem", mesh="gem", size=[2, 3, 1]) if dimension == 3 else node("Gem", "ColorRect2D", size=[20, 30])
    tracks = (
        track("../Spin", "rotation", (0, turn(0)), (1, tumble)),
        track("../Tilt", "rotation", (0, turn(0), "easeIn"), (0.8, turn(500)), offset=True),
        track("../Gem", "scale", (0.3, ones, "hold"), (0.6, [2] * dimension), (0.6, [3] * dimension), (0.9, ones)),
        track("../Gem", "position", (0, v(0, 0), "easeIn"), (2, v(8, 4))),
        track("../Lift", "position", (0, v(0, 0), "easeInOut"), (1, v(1, 1))),
        track("../Big/Flag", "position", (0, v(1, 0)), (1, v(0, 1))),
        track("../Big/Flag", "scale", (0, ones), (1, [2, 1, 1][:dimension])),
        track("../Mirror", "rotation", (0, turn(0)), (1, turn(70))),
    )
    big = space.body("Big", "StaticBody", (5, 5), space.box(1, 1), node("Flag", plain), scale=[2] * dimension)
    arms = [
        {"name": "A", "instance": "arm.scene.json"},
        {"name": "B", "instance": "arm.scene.json", "overrides": {"position": v(3, 4), "rotation": tumble}},
    ]
    others = [node("Spin", plain), node("Tilt", plain, rotation=tumble), node("Mirror", plain, scale=[-1, *ones[1:]])]
    return space.scene(gem, big, space.block("Lift", (0, 0), (1, 1)), *others, *arms, player(*tracks))


def poses_in_diorama(tree):
    players = [(ClipPoser(it), it.parsed_clips["Move"]) for it in tree.root.walk() if it.name == "Anim"]
    for time in TIMES:
        for poser, clip in players:
            poser.apply(clip, time)
        yield from (tree.find(f"%{name}").world_matrix for name in MARKS)


def pose_glb(glb, time):
    for animation in glb.json["animations"]:
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            times, values = glb.accessor(sampler["input"])[:, 0], glb.accessor(sampler["output"])
            if target["path"] == "rotation":
                value = Slerp(times, Rotation.from_quat(values))(time).as_quat()
            else:
                value = [np.interp(time, times, it) for it in values.T]
            glb.nodes[target["node"]][target["path"]] = value


@pytest.mark.parametrize("dimension", [2, 3])
def test_gltf_animations_move_the_nodes_as_diorama_does(tmp_path, dimension):
    glb = export(tmp_path, moving_level(tmp_path, dimension))
    to_metres = np.eye(4) if dimension == 3 else np.diag([0.01, -0.01, 0.01, 1])
    expected = poses_in_diorama(glb.tree)
    for time in TIMES:
        pose_glb(glb, time)
        for name in MARKS:
            wanted = to_metres @ next(expected) @ np.linalg.inv(to_metres)
            assert glb.world(name) == pytest.approx(wanted, abs=0.01), (name, time)
    assert [it["name"] for it in glb.json["animations"]] == ["A_Anim_Move", "B_Anim_Move", "Anim_Move"]
    assert [glb.physics(it)["motion"]["type"] for it in ("Lift", "Big")] == ["kinematic", "static"]
    assert "'clips'" not in glb.warnings
    assert validator_errors(glb.path) == []


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_godot_moves_the_nodes_as_diorama_does(tmp_path, dimension):
    godot, level = (
        GodotProject(tmp_path / "godot"),
        write(tmp_path / "level.scene.json", moving_level(tmp_path, dimension)),
    )
    export_to_godot(level, godot.folder / "level.tscn")
    theirs = godot.probe(godot.folder / "level.tscn", _POSES, {"times": TIMES, "marks": MARKS})
    for index, (axes, ours) in enumerate(zip(theirs, poses_in_diorama(open_valid_tree(level)), strict=True)):
        axes, where = np.transpose(axes), (MARKS[index % len(MARKS)], TIMES[index // len(MARKS)])
        assert axes[:, :-1] == pytest.approx(ours[:dimension, :dimension], abs=0.01), where
        assert axes[:, -1] == pytest.approx(ours[:dimension, 3], abs=0.01 * Space(dimension).metre), where
    godot.open_in_editor(godot.folder / "level.tscn")


def busy_level(dimension):
    space, plain = Space(dimension), f"Node{dimension}D"
    drawn, colour = ("MeshInstance3D", "material.color") if dimension == 3 else ("ColorRect2D", "color")
    tracks = (
        track("../Rig", "position", (0.2, space.vector(0, 0), "easeInOut"), (1.2, space.vector(1, 0.5))),
        track("../Lamp", colour, (0, "#000000"), (1, "#ff8000" if dimension == 3 else "#ff800080")),
        *([track("../Lamp", "material.opacity", (0, 1), (1, 0.501))] if dimension == 3 else []),
        track("../Twin", "visible", (0, True), (0.5, False)),
        track("../Wall", "enabled", (0.5, False)),
        track("../Wall", "friction", (0, 1)),
        track("../Wall", "scale", (0, [2] * dimension)),
        calls("../Gone", (0.5, "queueFree")),
        calls("../Next", (0.5, "play", "a/b"), (0.6, "toggle")),
    )
    white = {"color": "#ffffff"} if dimension == 2 else {}
    return space.scene(
        node("Rig", plain, space.block("Lift", (0, -0.5), (4, 1), friction=1)),
        space.body("Crate", "RigidBody", (0, 0.25), space.box(1, 0.5), friction=1),
        space.block("Wall", (9, 0), (1, 1)),
        *(node(name, drawn, **white) for name in ("Lamp", "Twin", "Gone")),
        node("Next", "AnimationPlayer", clips={"First": {}, "a/b": {"loop": "loop"}}),
        player(*tracks, length=1.2),
    )


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_in_godot_a_clip_carries_a_crate_sets_props_and_makes_calls(tmp_path, dimension):
    godot = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "level.scene.json", busy_level(dimension)), godot.folder / "level.tscn")
    result = godot.probe(godot.folder / "level.tscn", _AFTER_PLAYING)
    assert Space(dimension).read(result.pop("crate")) == pytest.approx((1, 0.75), abs=0.15)
    colors = ["ff800080", "ffffffff"]
    assert result == {"gone": True, "visible": False, "disabled": True, "next": "a_b", "colors": colors}


def test_what_an_export_can_not_animate_is_named(tmp_path):
    in_gltf = export(tmp_path, busy_level(3)).warnings
    assert all(it in in_gltf for it in ("'material.color' are left out", "call tracks", "the scale of a body"))
    plan = export_to_godot(tmp_path / "level.scene.json", tmp_path / "godot/level.tscn")
    in_godot = [it.message for it in plan.warnings if "'clips'" in it.message]
    assert [word in it for word, it in zip(("'friction'", "scale", "'toggle'"), in_godot, strict=True)] == [True] * 3


def test_resolved_clips_fit_the_schema(tmp_path):
    for data in (moving_level(tmp_path, 3), busy_level(2)):
        level = resolve_level(open_valid_tree(write(tmp_path / "level.scene.json", data)))
        jsonschema.validate(
            level, json.loads(files("diorama.resources").joinpath("resolved.schema.json").read_text("utf-8"))
        )
        assert level["nodes"][-1]["clips"]["Move"]["tracks"]
