"""An arena game from a real project, played from its scene file alone."""

import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import behavior, record_signals
from tests.support.scenes import advance, corpus


@pytest.fixture
def arena():
    with Game(open_tree(corpus("arena/game"))) as game:
        yield game


@pytest.mark.long
def test_waves_spawn_chase_and_hurt_until_lives_run_out(arena):
    heard = record_signals(arena, ".", "lifeLost", "lost")
    while arena.is_time_running and arena.ticks < 3600:
        arena.tick()
    assert heard == [("lifeLost", 2), ("lifeLost", 1), ("lost",)]
    assert (len(arena.tree.in_group("enemy")), behavior(arena, "Flow").state) == (4, "lost")


def test_the_next_wave_comes_once_the_last_is_dead(arena):
    heard = record_signals(arena, "Spawner", "waveStarted", "allCleared")
    for _ in range(1500):
        arena.tick()
        for enemy in arena.tree.in_group("enemy"):
            enemy.behavior.kill()
    assert heard == [("waveStarted", 0), ("waveStarted", 1), ("waveStarted", 2), ("allCleared",)]


def test_the_lift_carries_the_player(arena):
    player, lift = arena.tree.find("Player"), arena.tree.find("%Lift")
    player.position = (-18, 1.45, -20)
    advance(arena, 110)
    assert lift.position[0] > -14.5 and player.position[0] == pytest.approx(lift.position[0], abs=0.3)


def test_the_pause_menu_works_by_pad(editor, pad):
    editor.window.files.open_path(corpus("arena/game"))
    game, seen = editor.play_paused(), []
    for button in ("START", "DPAD_DOWN", "A", "DPAD_LEFT", "B", "DPAD_UP", "A"):
        for is_down in (True, False):
            pad.button(button, is_down)
            editor.step()
        seen.append(getattr(editor.node("HUD").focused, "name", None))
    assert seen == ["Resume", "PauseOptions", "Volume", "Volume", "PauseOptions", "Resume", None]
    assert game.is_time_running and game.stored == {"volume.master": 0.95}


def test_the_only_warnings_are_for_the_projects_typescript_behaviours():
    problems = [it for it in diorama.check(corpus("arena/game")) if it.code in ("unknown-script", "unknown-handler")]
    assert sorted(it.path for it in problems) == ["/root/Hud", "/root/Hud", "/root/Player/Controller"]
