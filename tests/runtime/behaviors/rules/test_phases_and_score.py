import pytest

from runtime.tree.validation import validate
from tests.support.rules import behavior, holder, listen, script, wire
from tests.support.scenes import advance, build, node, scene


def boss(**props):
    return node("Boss", "Node3D", holder("Mood", "Phases", **props), script=script("Health", max=600))


def test_one_big_hit_announces_each_phase_that_it_passes(play):
    game = play(scene(boss(at=[0.6, 0.3])))
    heard = listen(game, "Boss/Mood", "phaseChanged", "phase2", "phase3")
    behavior(game, "Boss").damage(540)
    assert heard == [("phaseChanged", 2), ("phase2",), ("phaseChanged", 3), ("phase3",)]


def test_healing_gives_no_phase_back(play):
    game = play(scene(boss(at=[0.6, 0.3])))
    heard, health = listen(game, "Boss/Mood", "phaseChanged"), behavior(game, "Boss")
    health.damage(239)
    assert not heard
    health.damage(1)
    health.heal(600)
    health.damage(300)
    assert (heard, behavior(game, "Boss/Mood").phase) == ([("phaseChanged", 2)], 2)


def test_phases_past_the_fifth_are_only_numbers(play):
    game = play(scene(boss(at=[0.9, 0.8, 0.7, 0.6, 0.5])))
    heard = listen(game, "Boss/Mood", "phaseChanged", "phase5", "phase6")
    behavior(game, "Boss").damage(599)
    assert heard[-3:] == [("phaseChanged", 5), ("phase5",), ("phaseChanged", 6)]


def test_phases_watch_the_health_below_first_or_the_one_that_is_named(play):
    inner = node("Mood", "Node", holder("Core", "Health"), script=script("Phases", at=[0.5]))
    outer = node("Boss", "Node3D", inner, script=script("Health"))
    game = play(scene(outer, holder("Far", "Phases", at=[0.5], health="../Boss")))
    behavior(game, "Boss").damage(60)
    assert [behavior(game, it).phase for it in ("Boss/Mood", "Far")] == [1, 2]


def test_phases_that_can_never_start_are_warned_of():
    tree = build(scene(holder("Mood", "Phases", at=[66])))
    assert [it.problem.code for it in validate(tree)] == ["no-health", "out-of-range"]


@pytest.mark.parametrize(("free_parent", "left"), [(False, ["Shell"]), (True, [])])
def test_a_lifetime_expires_on_time(play, free_parent, left):
    game = play(scene(node("Shell", "Node3D", holder("Life", "Lifetime", seconds=0.5, freeParent=free_parent))))
    heard = listen(game, "Shell/Life", "expired")
    advance(game, 29)
    assert not heard
    advance(game, 1)
    assert (heard, [it.name for it in game.tree.root.walk()][1:]) == ([("expired",)], left)


def test_a_fuse_waits_to_be_lit_and_is_not_put_back_by_a_second_light(play):
    game = play(scene(holder("Mine", "Lifetime", seconds=0.2, startOnSignal=True)))
    advance(game, 30)
    for _ in range(2):
        game.tree.find("Mine").call("startTimer", ())
        advance(game, 6)
    assert game.tree.find("Mine") is None


def test_lives_run_out_and_the_last_one_revives_nobody(play):
    wires = [wire("Hero", "died", "Score", "loseLife"), wire("Score", "lifeLost", "Hero", "reviveFull")]
    game = play(scene(holder("Score", "ScoreKeeper", lives=3), holder("Hero", "Health"), connections=wires))
    heard = listen(game, "Score", "lifeLost", "lost")
    for _ in range(4):
        behavior(game, "Hero").damage(100)
    assert heard == [("lifeLost", 2), ("lifeLost", 1), ("lost",)]
    assert behavior(game, "Hero").is_dead


def test_a_game_is_won_once_and_can_then_not_be_lost(play):
    game = play(scene(holder("Score", "ScoreKeeper", lives=1, scoreToWin=3)))
    heard, keeper = listen(game, "Score", "scoreChanged", "won", "lost"), game.tree.find("Score")
    for handler, arguments in [("addScore", ()), ("addScore", (2,)), ("addScore", (2,)), ("loseLife", ())]:
        keeper.call(handler, arguments)
    assert heard == [("scoreChanged", 1), ("scoreChanged", 3), ("won",)]
