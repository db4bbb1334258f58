"""Water and buoyancy."""

import numpy as np
import pytest

from tests.support.bodies import BALL
from tests.support.scenes import advance, box, node, scene


def pool(*things, **water):
    return scene(node("Sea", "Water3D", **{"swell": 0} | water), *things)


def floater(collider, at=(0, 1, 0), **props):
    return node("Thing", "RigidBody3D", position=list(at), collider=collider, **props)


@pytest.mark.parametrize(("mass", "height"), [(150, 0.35), (800, -0.3)])
def test_a_crate_floats_as_deep_as_archimedes_says(play, mass, height):
    game = play(pool(floater(box(1, 1, 1), mass=mass, buoyancy=1)))
    advance(game, 900)
    assert game.tree.find("Thing").position[1] == pytest.approx(height, abs=0.02)


@pytest.mark.parametrize("props", [{"mass": 3000, "buoyancy": 1}, {"mass": 150}])
def test_a_heavy_crate_sinks_and_so_does_one_without_buoyancy(play, props):
    game = play(pool(floater(box(1, 1, 1), **props)))
    advance(game, 300)
    assert game.tree.find("Thing").position[1] < -4


def test_a_wide_hull_rights_itself(play):
    game = play(pool(floater(box(3, 0.6, 5), (0, 0.5, 0), mass=2500, buoyancy=1, rotation=[0, 0, 55])))
    advance(game, 600)
    assert game.tree.find("Thing").world_matrix[1, 1] > 0.999


def test_water_says_once_that_a_bobbing_body_has_entered_and_again_when_it_leaves(play):
    game, heard = play(pool(floater(BALL, mass=30, buoyancy=1), swell=0.3)), []
    game.signal_loggers.append(lambda _, signal, arguments: heard.append((signal, arguments[0].name)))
    advance(game, 400)
    heights = [advance(game, 5) or game.tree.find("Thing").position[1] for _ in range(60)]
    assert np.ptp(heights) > 0.25
    game.tree.find("Thing").position = (0, 20, 0)
    advance(game, 2)
    assert heard == [("entered", "Thing"), ("exited", "Thing")]


@pytest.mark.parametrize("mass", [0.1, 5000])
def test_the_buoyancy_behaviour_holds_its_draft_and_never_launches(play, mass):
    script = {"name": "Buoyancy", "props": {"draft": 0.3, "drag": 0.9}}
    game = play(pool(floater(box(1, 1, 1), (0, -12, 0), mass=mass, script=script)))
    heights = [advance(game, 1) or game.tree.find("Thing").position[1] for _ in range(900)]
    assert max(heights) - 0.5 < 0
    assert heights[-1] == pytest.approx(0.2, abs=0.02)
