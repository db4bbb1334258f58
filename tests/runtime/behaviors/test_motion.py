import math

import numpy as np
import pytest

from runtime.game import Game
from runtime.input.tape import Tape
from runtime.scene.problems import SceneError
from runtime.tree.validation import validate
from tests.support.rules import (
    behavior,
    ghost,
    holder,
    listen,
    marker,
    player,
    point,
    put,
    script,
    where,
)
from tests.support.scenes import Space, advance, build, node, scene


def route(space, *points):
    return [space.vector(*it) for it in points]


@pytest.mark.parametrize(("mode", "order"), [("loop", [0, 1, 2, 0, 1]), ("pingpong", [0, 1, 2, 1, 0])])
def test_a_patrol_visits_its_points_in_order_and_waits_at_each(play, space, mode, order):
    patrol = script("Patrol", points=route(space, (0, 0), (1, 0), (1, 1)), speed=space.metre, mode=mode, pauseAt=0.5)
    game = play(space.scene(marker(space, "Guard", (0, 0), script=patrol)))
    heard = listen(game, "Guard", "reachedPoint")
    advance(game, 29)
    assert where(game, space, "Guard") == pytest.approx([0, 0])
    advance(game, 370)
    assert [it[1] for it in heard] == order


def test_a_path_is_followed_at_an_exact_speed_round_corners_from_its_cue(play, space):
    rail = marker(
        space, "Rail", (5, 0), *(marker(space, f"W{n}", at) for n, at in enumerate([(0, 0), (0.51, 0), (0.51, 2)]))
    )
    rig = marker(space, "Rig", (0, 0), script=script("PathFollow", path="../Rail", speed=space.metre, autoStart=False))
    game = play(space.scene(rail, rig))
    heard = listen(game, "Rig", "arrived")
    advance(game, 10)
    behavior(game, "Rig").start()
    advance(game, 60)
    assert where(game, space, "Rig") == pytest.approx([5.51, 0.49])
    advance(game, 200)
    assert (heard, where(game, space, "Rig")) == ([("arrived",)], pytest.approx([5.51, 2]))
    with pytest.raises(SceneError, match="leads nowhere"):
        play(space.scene(rig))


def test_move_to_eases_and_finishing_early_arrives_once(play, space):
    door = script("MoveTo", to=space.vector(0, 4), duration=1, ease="easeIn", startOnSignal=True)
    game = play(space.scene(space.block("Door", (0, 0), (1, 1), script=door)))
    heard, mover = listen(game, "Door", "arrived"), behavior(game, "Door")
    advance(game, 10)
    mover.start()
    advance(game, 30)
    assert where(game, space, "Door") == pytest.approx([0, 1])
    for _ in range(2):
        mover.finish()
        advance(game, 40)
    assert (heard, where(game, space, "Door")) == ([("arrived",)], pytest.approx([0, 4]))


def test_oscillate_floats_pulses_and_turns_a_collider(play, space):
    blade = script("Oscillate", amplitude=space.vector(0, 1), spinDeg=180, pulse=0.5, axis="z")
    game = play(space.scene(space.block("Blade", (0, 0), (4, 0.2), script=blade)))
    advance(game, 30)
    low, high = map(space.read, game.physics.bounds_of(body := game.tree.find("Blade")))
    assert (np.abs(high - low), (low + high) / 2) == (pytest.approx([0.2, 4], abs=0.1), pytest.approx([0, 1], abs=0.01))
    assert body.scale[0] == pytest.approx(1.5)


def hound(space, x=-5, name="Hound", y=0.5, body=None, **chase):
    ai = holder("AI", "Chase", target="%Prey", speed=2 * space.metre, stopRange=space.metre, ground=True, **chase)
    parts = (ai, marker(space, "Skin", (0, 0)))
    health = script("Health", staggerSeconds=0.5)
    return space.body(name, "CharacterBody", (x, y), space.ball(0.5), *parts, script=health, **(body or {}))


@pytest.mark.parametrize("collides", [True, False])
def test_a_chaser_falls_climbs_a_kerb_faces_its_way_and_stops_short(play, space, collides):
    chaser = hound(space, 5, y=2, body={"collideWithCharacters": collides}, facePath="../Skin")
    game = play(
        space.scene(space.floor(), space.block("Kerb", (2.5, 0.1), (1, 0.2)), marker(space, "Prey", (0, 3)), chaser)
    )
    advance(game, 200)
    assert where(game, space, "Hound") == pytest.approx([1, 0.5], abs=0.01)
    assert game.tree.find("Hound/Skin").world_matrix[0, 2 * (space.dimension == 3)] == pytest.approx(-1)


def test_a_crowd_ends_just_where_each_would_alone_and_no_wall_lets_it_through(play, space):
    def ends(collides, starts):
        hounds = [hound(space, x, f"H{x}", body={"collideWithCharacters": collides}) for x in starts]
        game = play(
            space.scene(space.floor(), space.block("Wall", (-2, 1), (0.05, 2)), marker(space, "Prey", (0, 0)), *hounds)
        )
        advance(game, 150)
        return [where(game, space, f"H{x}") for x in starts]

    starts = (-9, -4, -3, 3, 9)
    assert np.allclose(crowd := ends(False, starts), [ends(True, [x])[0] for x in starts], atol=0.003)
    assert crowd[1][0] == pytest.approx(-2.53, abs=0.01)


def test_a_chaser_waits_without_sight_or_out_of_range(play, space):
    for props in ({"requireSight": True}, {"loseRange": 3 * space.metre}):
        wall = space.block("Wall", (-2, 1), (0.2, 4))
        game = play(space.scene(space.floor(), wall, marker(space, "Prey", (0, 0.5)), hound(space, **props)))
        advance(game, 30)
        assert (where(game, space, "Hound")[0], behavior(game, "Hound/AI").chasing) == (pytest.approx(-5), None)
        put(game, space, "Prey", -7.5, 0.5)
        advance(game, 30)
        assert where(game, space, "Hound")[0] == pytest.approx(-6, abs=0.01)


@pytest.mark.parametrize("mover", ["Chase", "Patrol", "PathFollow", "MoveTo", "Wander", "ZombieAI", "Oscillate"])
def test_a_stagger_holds_every_mover(play, space, mover):
    far = space.vector(9, 0)
    props = {"target": "%Goal", "points": [far], "path": "%Rail", "to": far, "amplitude": far, "duration": 9}
    brute = ghost(space, "Brute", (0, 0), holder("AI", mover, **props), script=script("Health", staggerSeconds=0.5))
    game = play(
        space.scene(
            brute, marker(space, "Rail", (0, 0), marker(space, "Goal", (9, 0))), physics={"gravity": space.vector(0, 0)}
        )
    )
    advance(game, 3)
    behavior(game, "Brute").damage(1)
    held = game.tree.find("Brute").position
    advance(game, 29)
    assert game.tree.find("Brute").position == held
    advance(game, 5)
    assert game.tree.find("Brute").position != held


def test_wandering_stays_in_its_circle_and_follows_the_seed(space):
    def path(seed):
        data = space.scene(
            marker(space, "Hen", (3, 0), script=script("Wander", radius=2 * space.metre, pauseSeconds=0))
        )
        with Game(build(data), Tape(seed)) as game:
            return [game.tick() or game.tree.find("Hen").position for _ in range(400)]

    assert path(1) == path(1) != path(2)
    assert 1 < np.linalg.norm(np.subtract(path(1), space.vector(3, 0)), axis=1).max() / space.metre <= 2


def test_a_zombie_charges_when_near_and_gives_up_only_when_far(play, space):
    zombie = marker(space, "Zombie", (0, 0), script=script("ZombieAI", speed=0, chaseSpeed=0))
    game = play(space.scene(zombie, marker(space, "Hero", (8, 0), groups=["player"])))
    heard, states = listen(game, "Zombie", "aggro", "calmed"), []
    for x in (8, 5, 8, 11):
        put(game, space, "Hero", x, 0)
        game.tick()
        states.append(len(heard))
    assert (states, heard) == ([0, 1, 1, 2], [("aggro", "Hero"), ("calmed",)])


def camera(space, name="Camera", behavior=None, **props):
    return node(name, f"Camera{space.dimension}D", script=behavior, **props)


def test_a_follow_camera_starts_in_place_lags_and_snaps(play, space):
    follow = script("FollowCamera", target="%Hero", offset=space.vector(0, 2), smoothing=0.5)
    game = play(space.scene(camera(space, behavior=follow), marker(space, "Hero", (4, 0))))
    assert where(game, space, "Camera") == pytest.approx([4, 2])
    put(game, space, "Hero", 8, 0)
    game.tick()
    assert where(game, space, "Camera") == pytest.approx([6, 2])
    behavior(game, "Camera").snap()
    assert where(game, space, "Camera") == pytest.approx([8, 2])


def test_a_chase_camera_sits_behind_a_heading_past_ninety_degrees_and_looks_at_it(play):
    car = node("Car", "Node3D", position=[1, 0, 0], rotation=[180, 60, 180])
    game = play(scene(node("Camera", "Camera3D", lookAt="%Car", script=script("ChaseCamera", target="%Car")), car))
    game.tick()
    view = game.stage.view((100, 100))
    assert view.eye == pytest.approx([1 - 8 * math.sin(math.radians(120)), 3, 4])
    assert view.project(np.array([1.0, 0, 0])) == pytest.approx([50, 50])


def test_a_group_camera_backs_away_to_keep_everyone_in_view(play, space):
    pair = [marker(space, name, (0, 0), groups=["player"]) for name in "AB"]
    game = play(space.scene(camera(space, behavior=script("GroupCamera", maxZoom=9, smoothing=0)), *pair))
    assert behavior(game, "Camera").zoom == 1
    put(game, space, "B", 60, 0)
    game.tick()
    across = game.stage.view((1280, 720)).project(np.array([point(space, 0, 0), point(space, 60, 0)], float))[:, 0]
    assert across == pytest.approx([160, 1120])


def test_a_controller_that_fights_for_the_camera_is_a_problem():
    data = scene(player(Space(3)), node("Camera", "Camera3D", script=script("GroupCamera")))
    assert [it.fault.code for it in validate(build(data))] == ["camera-fight"]


def test_make_current_flies_from_the_last_camera(play, space):
    game = play(space.scene(camera(space), camera(space, "Door", position=space.vector(8, 0), blendSeconds=1)))
    game.tree.find("Door").make_current()
    places = [advance(game, steps) or space.read(game.stage.view((9, 9)).eye)[0] for steps in (0, 30, 31)]
    assert places == pytest.approx([0, 4, 8])
    game.tree.find("Camera").make_current()
    assert game.stage.view((9, 9)).eye[0] == 0


def test_a_2d_camera_keeps_within_its_limits_at_its_zoom(play):
    game = play(
        scene(node("Camera", "Camera2D", zoom=2, fitHeight=400, limitX=[0, 900], limitY=[-50, 50]), dimension=2)
    )
    assert game.stage.view((1200, 800)).ray((0, 0)).origin[:2] == pytest.approx([0, -100])
