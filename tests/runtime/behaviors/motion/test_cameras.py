"""Cameras that follow, chase and frame their targets."""

import math

import numpy as np
import pytest

from diorama.runtime.tree.validation import validate
from tests.support.gameplay import behavior, marker, player, point, position_of, script, teleport
from tests.support.scenes import Space, advance, build, node, scene


def camera(space, name="Camera", behavior=None, **props):
    return node(name, f"Camera{space.dimension}D", script=behavior, **props)


def test_a_follow_camera_starts_in_place_lags_and_snaps(play, space):
    follow = script("FollowCamera", target="%Hero", offset=space.vector(0, 2), smoothing=0.5)
    game = play(space.scene(camera(space, behavior=follow), marker(space, "Hero", (4, 0))))
    assert position_of(game, space, "Camera") == pytest.approx([4, 2])
    teleport(game, space, "Hero", 8, 0)
    game.tick()
    assert position_of(game, space, "Camera") == pytest.approx([6, 2])
    behavior(game, "Camera").snap()
    assert position_of(game, space, "Camera") == pytest.approx([8, 2])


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
    teleport(game, space, "B", 60, 0)
    game.tick()
    across = game.stage.view((1280, 720)).project(np.array([point(space, 0, 0), point(space, 60, 0)], float))[:, 0]
    assert across == pytest.approx([160, 1120])


def test_a_controller_that_fights_for_the_camera_is_a_problem():
    data = scene(player(Space(3)), node("Camera", "Camera3D", script=script("GroupCamera")))
    assert [it.diagnostic.code for it in validate(build(data))] == ["camera-fight"]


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
