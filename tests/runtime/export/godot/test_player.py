"""Plays the same keys in Diorama and in Godot, and compares how the player runs and jumps."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.input.events import ButtonEvent
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import advance, node, scene, write

SETTLE_STEPS = 40
KEY_NAMES = {"KeyD": "D", "KeyW": "W", "Space": "Space", "ShiftLeft": "Shift", "KeyX": "X"}

# Each move has its length in steps, and each key with the steps at which it goes down and up.
MOVES = {
    "run": (60, [("KeyD", 0, 60)]),
    "sprint": (60, [("KeyD", 0, 60), ("ShiftLeft", 0, 60)]),
    "jump": (130, [("KeyD", 0, 130), ("Space", 15, 130)]),
    "short hop": (100, [("KeyD", 0, 100), ("Space", 15, 21)]),
    "double jump": (170, [("KeyD", 0, 170), ("Space", 15, 32), ("Space", 34, 170)]),
    "dash": (40, [("KeyX", 5, 8)]),
}

PLAY_MOVES = """
func probe(level, given):
	var player = level.get_node("Player")
	var start = player.position
	var traces = []
	for move in given.moves:
		player.position = start
		player.velocity *= 0
		for step in given.settle:
			await physics_frame
		var trace = []
		for step in int(move[0]) + 1:
			await process_frame
			trace.append([player.position.x, player.position.y])
			for press in move[1]:
				if step == press[1] or step == press[2]:
					var event = InputEventKey.new()
					event.physical_keycode = OS.find_keycode_from_string(given.names[press[0]])
					event.location = KEY_LOCATION_LEFT if press[0] == "ShiftLeft" else KEY_LOCATION_UNSPECIFIED
					event.pressed = step == press[1]
					Input.parse_input_event(event)
		traces.append(trace)
	return traces
"""


def level(dimension, *scenery, floor_end=60, **controller):
    """The floor's top is at 0, and lengths are in metres."""
    unit = 1 if dimension == 3 else 100
    capsule = {"shape": "capsule", "radius": 0.3 * unit, "height": 0.8 * unit}
    steering = node("Controller", f"CharacterController{dimension}D", **controller)
    if dimension == 3:
        player = node(
            "Player", "RigidBody3D", steering, collider=capsule, position=[0, 1, 0], fixedRotation=True, friction=0
        )
    else:
        player = node("Player", "CharacterBody2D", steering, collider=capsule, position=[0, -75])
    floor = block(dimension, "Floor", -5, floor_end, -1, 0)
    gravity = [0, -14, 0] if dimension == 3 else [0, 1400]
    camera = node("Camera", f"Camera{dimension}D")
    return scene(floor, player, camera, *scenery, dimension=dimension, physics={"gravity": gravity})


def block(dimension, name, left, right, bottom, top, **props):
    x, y, width, height = (left + right) / 2, (bottom + top) / 2, right - left, top - bottom
    if dimension == 3:
        collider, position = {"shape": "box", "size": [width, height, 10]}, [x, y, 0]
    else:
        collider, position = {"shape": "rect", "size": [100 * width, 100 * height]}, [100 * x, -100 * y]
    return node(name, f"StaticBody{dimension}D", collider=collider, position=position, **props)


def traces(folder, data, moves):
    """Returns the player's way through each move in both programs, as x and height in metres."""
    project = GodotProject(folder / "godot")
    file = folder / "level.scene.json"
    write(file, data)
    if any(it.suffix == ".png" for it in export_to_godot(file, project.folder / "level.tscn").files):
        project.import_files()
    given = {"moves": moves, "settle": SETTLE_STEPS, "names": KEY_NAMES}
    theirs = project.probe(project.folder / "level.tscn", PLAY_MOVES, given)
    to_metres = (1, 1) if data["dimension"] == "3d" else (0.01, -0.01)
    return [
        (np.multiply(our_trace(file, *move), to_metres), np.multiply(trace, to_metres))
        for move, trace in zip(moves, theirs, strict=True)
    ]


def our_trace(file, steps, presses):
    trace = []
    with Game(open_valid_tree(file)) as game:
        for step in range(-SETTLE_STEPS, steps + 1):
            trace.append(game.tree.find("Player").position[:2])
            for code, down, up in presses:
                if step in (down, up):
                    game.input.send(ButtonEvent(code, step == down))
            game.tick()
    return trace[SETTLE_STEPS:]


def measures(trace):
    """Returns how far it went, how high it stood, how high it rose, and how far it went in the air."""
    rise = trace[:, 1] - trace[0, 1]
    in_air = trace[rise > 0.03, 0]
    return [trace[-1, 0], trace[0, 1], rise.max(), np.ptp(in_air) if len(in_air) else 0]


TUNED = {"sprintMultiplier": 1.4, "maxJumps": 2, "fallGravity": 1.5, "jumpCutMultiplier": 0.4, "airControl": 0.9}


@pytest.mark.parametrize(
    ("dimension", "controller"),
    [
        pytest.param(2, {}, marks=pytest.mark.long),
        pytest.param(3, {}, marks=pytest.mark.long),
        (2, TUNED | {"maxSpeed": 340, "jumpVelocity": 700, "dashSpeed": 900}),
        (3, TUNED | {"maxSpeed": 6, "jumpVelocity": 7, "floatHeight": 0.25}),
    ],
)
def test_the_player_runs_and_jumps_within_a_tenth_of_ours(tmp_path, dimension, controller):
    found = traces(tmp_path, level(dimension, **controller), list(MOVES.values()))
    for name, (ours, theirs) in zip(MOVES, found, strict=True):
        assert measures(theirs) == pytest.approx(measures(ours), rel=0.1, abs=0.02), name


@pytest.mark.long
@pytest.mark.parametrize(("dimension", "controller"), [(2, {}), (3, {}), (3, {"floatHeight": 0.25})])
@pytest.mark.parametrize("coyote_seconds", [0.0, 0.2])
def test_a_late_jump_from_a_ledge_works_for_as_long_as_ours(tmp_path, dimension, controller, coyote_seconds):
    moves = [(press + 12, [("KeyD", 0, press + 12), ("Space", press, press + 12)]) for press in range(28, 75)]
    found = traces(tmp_path, level(dimension, floor_end=2, coyoteSeconds=coyote_seconds, **controller), moves)
    ours, theirs = (sum(pair[side][-1, 1] > pair[side][-11, 1] for pair in found) for side in (0, 1))
    assert 0 < ours < len(moves)
    assert abs(theirs - ours) <= 2


@pytest.mark.long
@pytest.mark.parametrize(("dimension", "controller"), [(2, {}), (3, {}), (3, {"floatHeight": 0.25})])
def test_the_player_climbs_stairs_and_stops_at_a_wall(tmp_path, dimension, controller):
    stairs = [block(dimension, f"Step{it}", 1 + it * 0.6, 9, 0, 0.3 * (it + 1)) for it in range(4)]
    wall = block(dimension, "Wall", 5, 9, 0, 4)
    [(ours, theirs)] = traces(tmp_path, level(dimension, *stairs, wall, **controller), [(170, [("KeyD", 0, 170)])])
    assert ours[-1, 1] - ours[0, 1] == pytest.approx(1.2, abs=0.03)
    assert theirs[-1] == pytest.approx(ours[-1], abs=0.03)


@pytest.mark.long
def test_a_bouncy_floor_throws_the_3d_player_as_high_as_ours(tmp_path):
    pad = block(3, "Pad", 2, 20, -4, -3, restitution=1.1)
    [(ours, theirs)] = traces(tmp_path, level(3, pad, floor_end=1), [(130, [("KeyD", 0, 130)])])
    assert np.ptp(theirs[40:, 1]) == pytest.approx(np.ptp(ours[40:, 1]), rel=0.1)


@pytest.mark.long
def test_the_2d_player_jumps_up_through_one_way_tiles_and_lands_on_them(tmp_path):
    cells = str(EncodedGrid.from_cells(np.ones((1, 8), int)))
    tiles = node("Tiles", "TileMap2D", cells=cells, oneWayTiles=[0], position=[-200, -160], scale=[2, 2])
    [(ours, theirs)] = traces(tmp_path, level(2, tiles, jumpVelocity=800), [(90, [("Space", 0, 90)])])
    assert ours[-1, 1] == pytest.approx(2.3, abs=0.02)
    assert theirs[-1] == pytest.approx(ours[-1], abs=0.02)


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_the_player_pushes_a_crate(tmp_path, dimension):
    crate = block(dimension, "Crate", 1, 2, 0, 1, fixedRotation=True) | {"type": f"RigidBody{dimension}D"}
    data = level(dimension, crate)
    data["root"]["children"][1]["props"]["mass" if dimension == 3 else "pushes"] = 5
    [(ours, theirs)] = traces(tmp_path, data, [(120, [("KeyD", 0, 120)])])
    assert ours[-1, 0] > 3
    assert theirs[-1, 0] == pytest.approx(ours[-1, 0], rel=0.25)


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_fall_ends_back_at_the_start(tmp_path, dimension):
    data = level(dimension, floor_end=1)
    data["root"]["children"][1]["children"].append(node("Respawn", "Respawn"))
    [(ours, theirs)] = traces(tmp_path, data, [(160, [("KeyD", 0, 50)])])
    assert theirs[:, 1].min() == pytest.approx(ours[:, 1].min(), abs=0.6)
    assert theirs[-1] == pytest.approx(ours[0], abs=0.02)


WATCH_CAMERA = """
func probe(level, _given):
	Input.action_press("move_right")
	for step in 90:
		await process_frame
	var camera = root.get_camera_3d()
	if not camera:
		return [root.get_camera_2d().global_position.x, root.get_camera_2d().global_position.y]
	var forward = -camera.global_basis.z
	return [camera.position.x, camera.position.y, camera.position.z, forward.x, forward.y, forward.z]
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("dimension", "controller"),
    [(3, {"yaw": 1.0}), (3, {"view": "quarter"}), (3, {"view": "firstPerson"}), (3, {"camera": "none"}), (2, {})],
)
def test_the_camera_follows_as_ours_does(tmp_path, dimension, controller):
    data = level(dimension, **controller)
    if dimension == 2 or "camera" in controller:
        data["root"]["children"][2]["script"] = {"name": "FollowCamera", "props": {"target": "../Player"}}
        data["root"]["children"][2]["props"] = {"lookAt": "../Player"} if dimension == 3 else {}
    project = GodotProject(tmp_path / "godot")
    file = write(tmp_path / "level.scene.json", data)
    assert not export_to_godot(file, project.folder / "level.tscn").warnings
    theirs = project.probe(project.folder / "level.tscn", WATCH_CAMERA)
    with Game(open_valid_tree(file)) as game:
        advance(game, 90, move=(1, 0))
        matrix = game.camera.world_matrix
    ours = [*matrix[:3, 3], *-matrix[:3, 2]] if dimension == 3 else matrix[:2, 3]
    assert theirs == pytest.approx(ours, abs=0.1 if dimension == 3 else 6)
