"""The day and night cycle."""

from tests.support.scenes import advance, node, scene


def test_the_day_night_cycle_signals_dusk_and_dawn(play):
    game = play(scene(node("Sky", "Node", script={"name": "DayNight", "props": {"startHour": 17, "daySeconds": 12}})))
    heard = []
    game.signal_loggers.append(lambda _, signal, __: heard.append(signal))
    advance(game, 480)
    assert heard == ["dusk", "dawn"]
