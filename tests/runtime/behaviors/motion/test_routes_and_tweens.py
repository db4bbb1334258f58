"""Patrols, paths and tweened motion."""

import numpy as np
import pytest

from diorama.runtime.scene.problems import SceneError
from tests.support.gameplay import behavior, marker, position_of, record_signals, script
from tests.support.scenes import advance


def route(space, *points):
    return [space.vector(*it) for it in points]


@pytest.mark.parametrize(("mode", "order"), [("loop", [0, 1, 2, 0, 1]), ("pingpong", [0, 1, 2, 1, 0])])
def test_a_patrol_visits_its_points_in_order_and_waits_at_each(play, space, mode, order):
    patrol = script("Patrol", points=route(space, (0, 0), (1, 0), (1, 1)), speed=space.metre, mode=mode, pauseAt=0.5)
    game = play(space.scene(marker(space, "Guard", (0, 0), script=patrol)))
    heard = record_signals(game, "Guard", "reachedPoint")
    advance(game, 29)
    assert position_of(game, space, "Guard") == pytest.approx([0, 0])
    advance(game, 370)
    assert [it[1] for it in heard] == order


def test_a_path_is_followed_at_an_exact_speed_round_corners_from_its_cue(play, space):
    rail = marker(
        space, "Rail", (5, 0), *(marker(space, f"W{n}", at) for n, at in enumerate([(0, 0), (0.51, 0), (0.51, 2)]))
    )
    rig = marker(space, "Rig", (0, 0), script=script("PathFollow", path="../Rail", speed=space.metre, autoStart=False))
    game = play(space.scene(rail, rig))
    heard = record_signals(game, "Rig", "arrived")
    advance(game, 10)
    behavior(game, "Rig").start()
    advance(game, 60)
    assert position_of(game, space, "Rig") == pytest.approx([5.51, 0.49])
    advance(game, 200)
    assert (heard, position_of(game, space, "Rig")) == ([("arrived",)], pytest.approx([5.51, 2]))
    with pytest.raises(SceneError, match="leads nowhere"):
        play(space.scene(rig))


def test_move_to_eases_and_finishing_early_arrives_once(play, space):
    door = script("MoveTo", to=space.vector(0, 4), duration=1, ease="easeIn", startOnSignal=True)
    game = play(space.scene(space.block("Door", (0, 0), (1, 1), script=door)))
    heard, mover = record_signals(game, "Door", "arrived"), behavior(game, "Door")
    advance(game, 10)
    mover.start()
    advance(game, 30)
    assert position_of(game, space, "Door") == pytest.approx([0, 1])
    for _ in range(2):
        mover.finish()
        advance(game, 40)
    assert (heard, position_of(game, space, "Door")) == ([("arrived",)], pytest.approx([0, 4]))


def test_oscillate_floats_pulses_and_turns_a_collider(play, space):
    blade = script("Oscillate", amplitude=space.vector(0, 1), spinDeg=180, pulse=0.5, axis="z")
    game = play(space.scene(space.block("Blade", (0, 0), (4, 0.2), script=blade)))
    advance(game, 30)
    low, high = map(space.read, game.physics.bounds_of(body := game.tree.find("Blade")))
    assert (np.abs(high - low), (low + high) / 2) == (pytest.approx([0.2, 4], abs=0.1), pytest.approx([0, 1], abs=0.01))
    assert body.scale[0] == pytest.approx(1.5)
