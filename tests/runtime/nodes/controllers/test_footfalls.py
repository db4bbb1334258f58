"""The controllers' signals `jumped`, `landed` and `footstep`."""

import math

import pytest

from diorama.runtime.nodes.controllers.footfalls import FOOT_SIGNALS
from tests.support.gameplay import player, record_signals, script, tap
from tests.support.scenes import advance


def start(play, space, *level):
    game = play(space.scene(*level, player(space)))
    signals = record_signals(game, "Player/Controller", *FOOT_SIGNALS)
    advance(game, 5)
    return game, signals


def test_a_jump_is_signalled_once_and_its_landing_carries_the_speed(play, space):
    game, signals = start(play, space, space.floor())
    tap(game, "jump")
    tap(game, "jump")  # it has no second jump
    advance(game, 70)
    assert [it[0] for it in signals] == ["jumped", "landed"]
    controller = game.find("Player/Controller")
    assert signals[1][1] == pytest.approx(controller.jump_velocity * math.sqrt(controller.fall_gravity), rel=0.12)


def test_footsteps_go_by_distance_and_stop_at_a_wall(play, space):
    game, signals = start(play, space, space.floor(), space.block("Wall", (4.8, 1), (1, 2)))
    game.find("Player/Controller").stride_length = space.metre
    advance(game, 150, move=(1, 0))
    assert signals == [("footstep",)] * 4


def test_riding_a_platform_makes_no_footsteps(play, space):
    route = script("Patrol", points=[space.vector(50, -0.5)], speed=4 * space.metre)
    game, signals = start(play, space, space.block("Raft", (0, -0.5), (6, 1), script=route))
    advance(game, 60)
    assert space.where(game.find("Player"))[0] > 3
    assert signals == []


def test_a_script_that_has_a_signal_of_the_same_name_is_left_to_send_it(play, space, monkeypatch):
    game, signals = start(play, space, space.floor())
    kind = type(game.find("Player/Controller"))
    monkeypatch.setattr(kind, "signals", (*kind.signals, "jumped"))
    tap(game, "jump")
    advance(game, 70)
    assert [it[0] for it in signals] == ["landed"]
