"""The Timer node."""

import pytest

from tests.support.scenes import advance, node, scene


def timed(play, **props):
    game = play(scene(node("Timer", "Timer", **props)))
    timer, ticks = game.tree.find("Timer"), []
    timer.connect("timeout", lambda: ticks.append(game.ticks + 1))
    return game, timer, ticks


@pytest.mark.parametrize(
    ("props", "expected"),
    [
        ({"waitTime": 0.5, "autostart": True}, [30, 60]),
        ({"waitTime": 0.5, "autostart": True, "oneShot": True}, [30]),
        ({"waitTime": 0.5}, []),
        ({"waitTime": 0, "autostart": True}, list(range(1, 61))),
    ],
)
def test_a_timer_times_out_on_the_step(play, props, expected):
    game, _, ticks = timed(play, **props)
    advance(game, 60)
    assert ticks == expected


def test_a_wait_between_two_steps_does_not_drift(play):
    game, _, ticks = timed(play, waitTime=0.04, autostart=True)
    advance(game, 240)
    assert len(ticks) == 100


def test_a_timer_restarts_stops_and_waits_out_a_pause(play):
    game, timer, ticks = timed(play, waitTime=0.5, autostart=True)
    advance(game, 20)
    timer.call_handler("start", ())
    game.is_time_running = False
    advance(game, 10)
    game.is_time_running = True
    advance(game, 45)
    assert timer.readonly_props() == {"isRunning": True, "timeLeft": pytest.approx(0.25)}
    timer.call_handler("stop", ())
    advance(game, 60)
    assert ticks == [60]
