"""The AnimationPlayer in a running game."""

import json
import random

import pytest

from diorama.runtime.game.game import Game
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from diorama.runtime.tree.validation import validate
from tests.support.characters import Character, space_of
from tests.support.clips import calls, clip, player, track
from tests.support.scenes import Space, build, mesh, node, scene, write

SLIDE = track("../Door", "position", (0, [0, 0, 0]), (1, [6, 0, 0]))
DOOR = node("Door", "Node3D")
FLOW = node("Flow", "Node", script={"name": "GameFlow", "props": {"saveSlots": "test"}})


def run(game, commands):
    """Each command is a number of steps, a handler of Anim, or a handler with its arguments."""
    for command in commands:
        if isinstance(command, int):
            game.tick(command)
        else:
            name, *arguments = [command] if isinstance(command, str) else command
            game.find("Anim").call_handler(name, tuple(arguments))


@pytest.mark.parametrize(
    ("loop", "commands", "x"),
    [
        ("none", [30], 0),
        ("none", ["play", 30], 3),
        ("none", ["play", 20, "play", 10], 3),
        ("none", ["play", 90], 6),
        ("none", ["play", 90, "play", 10], 1),
        ("none", ["play", 90, "playToEnd", 10], 6),
        ("none", ["playToStart", 10], 0),
        ("none", ["playToEnd", 30, "playToStart", 10], 2),
        ("none", ["playBackwards", 10], 5),
        ("none", ["play", 30, "playBackwards", 10], 2),
        ("none", ["toggle", 70, "toggle", 20, "toggle", 10], 5),
        ("none", ["toggle", 70, "toggle", 70, "toggle", 10], 1),
        ("none", ["play", 30, "pause", 30, "play", 10], 4),
        ("none", ["play", 30, "stop", 30], 0),
        ("none", ["play", 30, "restart", 10], 1),
        ("none", [("seek", 0.5), 10], 3),
        ("none", [("seek", 9)], 6),
        ("loop", ["play", 70], 1),
        ("loop", ["playBackwards", 70], 5),
        ("pingPong", ["play", 70, "play", 10], 4),
        ("pingPong", ["play", 130], 1),
    ],
)
def test_handlers_drive_the_clip(play, loop, commands, x):
    game = play(scene(DOOR, player(SLIDE, loop=loop, autoplay="")))
    run(game, commands)
    assert game.find("Door").position[0] == pytest.approx(x)


@pytest.mark.parametrize(
    ("loop", "speed", "points", "signals"),
    [("none", 1, 111, 1), ("loop", 1, 222, 2), ("pingPong", 1, 122, 2), ("loop", 90, 111 * 180, 180)],
)
def test_each_call_is_made_once_for_each_pass(play, loop, speed, points, signals):
    keys = calls("../Score", (0, "addScore", 1), (0.5, "addScore", 10), (1, "addScore", 100))
    score = node("Score", "Node", script={"name": "ScoreKeeper"})
    game, heard = play(scene(score, player(keys, loop=loop, speed=speed))), []
    game.find("Anim").connect("finished" if loop == "none" else "looped", heard.append)
    game.tick(120)
    assert (game.find("Score").behavior.score, heard) == (points, ["Move"] * signals)


def test_a_clip_can_start_another_and_free_its_own_target(play):
    clips = {"A": clip(calls(".", (0.5, "play", "B"))), "B": clip(SLIDE, calls("../Door", (0.5, "queueFree")))}
    game = play(scene(DOOR, node("Anim", "AnimationPlayer", clips=clips, autoplay="A")))
    game.tick(50)
    assert game.find("Door").position[0] == pytest.approx(2)
    game.tick(50)
    assert (game.find("Door"), game.find("Anim").is_playing) == (None, False)


@pytest.mark.parametrize("kind", ["player_3d", "player_2d"])
@pytest.mark.parametrize("target", ["../Rig", "../Rig/Lift"])
def test_an_animated_body_carries_its_rider(play, kind, target):
    space = space_of(kind)
    rig = node("Rig", f"Node{space.dimension}D", space.block("Lift", (0, -0.5), (3, 1)))
    move = track(target, "position", (0.2, space.vector(0, 0), "easeInOut"), (1, space.vector(2, 1)), offset=True)
    rider = Character(play, kind, rig, player(move))
    rider.tick(70)
    assert (rider.x, rider.feet) == pytest.approx((2, 1), abs=0.1)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_swinging_arm_pushes_a_crate(play, dimension):
    space = Space(dimension)
    hinge = node("Hinge", f"Node{dimension}D", space.block("Arm", (0, -1.4), (0.2, 2.8)), position=space.vector(0, 3))
    crate = space.body("Crate", "RigidBody", (0.7, 0.5), space.box(1, 1))
    swing = track("../Hinge", "rotation", (0, space.turn(0)), (1, space.turn(35)))
    game = play(space.scene(space.floor(), hinge, crate, player(swing)))
    game.tick(60)
    assert space.where(game.find("Crate"))[0] > 1.8


def test_a_turntable_takes_its_rider_round(play):
    table = Space(3).block("Table", (0, -0.5), (6, 1))
    turn = track("../Table", "rotation", (0.2, [0, 0, 0]), (1.7, [0, 90, 0]))
    rider = Character(play, "player_3d", table, player(turn, length=2), at=(1.5, 0))
    rider.tick(110)
    assert rider.body.position[::2] == pytest.approx((0, -1.5), abs=0.15)


def test_each_instance_and_clone_moves_from_its_own_place(tmp_path):
    space = Space(2)
    write(
        tmp_path / "lift.scene.json",
        space.scene(player(track("..", "position", (0, [0, 0]), (1, [50, 0]), offset=True))),
    )
    poses = {"A": {"position": [100, 0]}, "B": {"position": [0, 300], "rotation": 90}}
    lifts = [{"name": name, "instance": "lift.scene.json", "overrides": pose} for name, pose in poses.items()]
    with Game(open_valid_tree(write(tmp_path / "level.scene.json", space.scene(*lifts)))) as game:
        clone = game.clone(game.find("A"), game.tree.root)
        clone.position = (900, 0)
        game.tick(60)
        ends = [it.position for it in (game.find("A"), game.find("B"), clone)]
    assert ends == [pytest.approx(it) for it in [(150, 0), (0, 350), (950, 0)]]


def test_a_saved_game_keeps_what_every_clip_did(play):
    hide = clip(track("../Door", "visible", (0, True), (0.1, False)), length=0.1)
    game = play(scene(DOOR, FLOW, node("Anim", "AnimationPlayer", clips={"Hide": hide, "Move": clip(SLIDE)})))
    run(game, [("play", "Hide"), 10, ("play", "Move"), 30])
    game.find("Flow").call_handler("save", ())
    game.stored = json.loads(json.dumps(game.stored))
    game.find("Flow").call_handler("continueFrom", ())
    game.tick(11)
    assert (game.find("Door").visible, game.find("Door").position[0]) == (False, pytest.approx(4))


def test_a_call_can_change_to_a_level_that_is_named_from_its_own_prefab(tmp_path):
    write(tmp_path / "parts/next.scene.json", scene(name="Next"))
    write(tmp_path / "parts/exit.scene.json", scene(player(calls("../../Flow", (0, "changeScene", "next.scene.json")))))
    level = write(tmp_path / "level.scene.json", scene(FLOW, {"name": "Exit", "instance": "parts/exit.scene.json"}))
    with Game(open_valid_tree(level)) as game:
        game.tick(2)
        assert game.tree.settings["name"] == "Next"


def test_a_materials_images_move_with_a_keyframed_node(play):
    grid = {"materialFile": "builtin:grid-red"}
    tree = build(scene(node("Door", "Node3D", mesh(**grid)), mesh("Wall", **grid), player(SLIDE)))
    door, wall = tree.find("Door/Mesh"), tree.find("Wall")
    assert door.visual().shading is door.shared_material.local_shading is not wall.visual().shading
    tree.detach(tree.find("Anim"))
    assert door.visual().shading is wall.visual().shading


@pytest.mark.parametrize(
    ("tracks", "code", "words"),
    [
        ([track("../Dor", "position")], "missing-node", "Did you mean 'Door'"),
        ([track("../Door", "positon")], "bad-track", "Did you mean 'position'"),
        ([track("../Door", "position", (0, 3))], "bad-track", "must be a list of 3 numbers"),
        ([track("../Door", "visible", (0, True), offset=True)], "bad-track", "no effect"),
        ([SLIDE, SLIDE], "duplicate-track", "Track 2 of the clip 'Move'"),
        ([calls("../Door", (0, "queueFre"))], "unknown-handler", "Did you mean 'queueFree'"),
        ([calls(".", (0, "seek", "far"))], "unknown-handler", "takes a number"),
        ([calls(".", (0, "play", "Mov"))], "unknown-clip", "Did you mean 'Move'"),
        ([calls(".", (2, "pause"))], "key-after-end", "never made"),
        ([calls("../Flow", (0, "changeScene", "gone.json"))], "missing-scene", "gone.json"),
        ([{"target": "../Door"}], "missing-key", "needs a 'property'"),
        ([track("../Door", "position", (0,))], "missing-key", "needs 'value'"),
    ],
)
def test_a_faulty_track_is_reported(tracks, code, words):
    (found,) = validate(build(scene(DOOR, FLOW, player(*tracks))))
    assert (found.diagnostic.code, found.node.name) == (code, "Anim")
    assert words in found.diagnostic.message


def test_a_connection_to_a_missing_clip_is_reported_and_stops_the_game_clearly(play):
    wire = {"from": "Clock", "signal": "timeout", "to": "Anim", "handler": "play", "args": ["Open"]}
    clock = node("Clock", "Timer", autostart=True, waitTime=0)
    game = play(scene(DOOR, clock, player(SLIDE, autoplay="Gone"), connections=[wire]))
    assert [it.diagnostic.code for it in validate(game.tree)] == ["unknown-clip"] * 2
    with pytest.raises(GameError, match="/root/Anim has no clip 'Open'"):
        game.tick()


def test_any_run_of_commands_keeps_the_node_on_its_track_and_repeats(play):
    rng = random.Random(3)
    names = ["play", "playBackwards", "playToEnd", "playToStart", "toggle", "restart"]
    choices = ["pause", "stop", ("seek", 0.7), 1, 7, 40, *((it, name) for it in names for name in ("", "A", "B", "C"))]
    clips = {name: clip(SLIDE, loop=loop) for name, loop in zip("ABC", ("none", "loop", "pingPong"), strict=True)}
    games = [play(scene(DOOR, node("Anim", "AnimationPlayer", clips=clips))) for _ in range(2)]
    for command in rng.choices(choices, k=300):
        for game in games:
            run(game, [command, 1])
        first, second = (it.find("Door").position[0] for it in games)
        assert first == second
        assert first % 6 == pytest.approx(games[0].find("Anim").time % 1 * 6, abs=1e-6)
