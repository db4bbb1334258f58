"""Phases that start as health falls."""

from diorama.runtime.tree.validation import validate
from tests.support.gameplay import behavior, behavior_node, record_signals, script
from tests.support.scenes import build, node, scene


def boss(**props):
    return node("Boss", "Node3D", behavior_node("Mood", "Phases", **props), script=script("Health", max=600))


def test_one_big_hit_announces_each_phase_that_it_passes(play):
    game = play(scene(boss(at=[0.6, 0.3])))
    heard = record_signals(game, "Boss/Mood", "phaseChanged", "phase2", "phase3")
    behavior(game, "Boss").damage(540)
    assert heard == [("phaseChanged", 2), ("phase2",), ("phaseChanged", 3), ("phase3",)]


def test_healing_gives_no_phase_back(play):
    game = play(scene(boss(at=[0.6, 0.3])))
    heard, health = record_signals(game, "Boss/Mood", "phaseChanged"), behavior(game, "Boss")
    health.damage(239)
    assert not heard
    health.damage(1)
    health.heal(600)
    health.damage(300)
    assert (heard, behavior(game, "Boss/Mood").phase) == ([("phaseChanged", 2)], 2)


def test_phases_past_the_fifth_are_only_numbers(play):
    game = play(scene(boss(at=[0.9, 0.8, 0.7, 0.6, 0.5])))
    heard = record_signals(game, "Boss/Mood", "phaseChanged", "phase5", "phase6")
    behavior(game, "Boss").damage(599)
    assert heard[-3:] == [("phaseChanged", 5), ("phase5",), ("phaseChanged", 6)]


def test_phases_watch_the_health_below_first_or_the_one_that_is_named(play):
    inner = node("Mood", "Node", behavior_node("Core", "Health"), script=script("Phases", at=[0.5]))
    outer = node("Boss", "Node3D", inner, script=script("Health"))
    game = play(scene(outer, behavior_node("Far", "Phases", at=[0.5], health="../Boss")))
    behavior(game, "Boss").damage(60)
    assert [behavior(game, it).phase for it in ("Boss/Mood", "Far")] == [1, 2]


def test_phases_that_can_never_start_are_warned_of():
    tree = build(scene(behavior_node("Mood", "Phases", at=[66])))
    assert [it.problem.code for it in validate(tree)] == ["no-health", "out-of-range"]
