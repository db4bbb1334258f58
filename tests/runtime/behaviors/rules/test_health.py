"""Health: damage, healing, immunity and death."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.game import Game
from tests.support.gameplay import behavior, behavior_node, kinematic_ball, marker, record_signals, script
from tests.support.scenes import advance, build, node, scene

SIGNALS = ("damaged", "healed", "healthChanged", "died", "revived")


@pytest.fixture
def creature(play):
    def start(**props):
        game = play(scene(node("Orc", "Node3D", script=script("Health", **props))))
        return game, behavior(game, "Orc"), record_signals(game, "Orc", *SIGNALS)

    return start


def test_damage_and_healing_stay_between_zero_and_max(creature):
    _, health, heard = creature(max=50)
    health.damage(20)
    health.heal(99)
    health.damage(80)
    assert heard == [
        *[("damaged", 20, 30), ("healthChanged", 30, 50)],
        *[("healthChanged", 50, 50), ("healed", 20, 50)],
        *[("damaged", 80, 0), ("healthChanged", 0, 50), ("died",)],
    ]


@pytest.mark.parametrize("amount", [0, -5, math.nan])
def test_an_amount_that_is_not_positive_is_ignored(creature, amount):
    _, health, heard = creature()
    health.damage(10)
    heard.clear()
    health.damage(amount)
    health.heal(amount)
    assert (health.current, heard) == (90, [])


def test_the_dead_stay_dead_until_revived(creature):
    game, health, heard = creature(regenPerSec=60)
    health.kill()
    heard.clear()
    for handler in ("damage", "heal", "kill"):
        health.node.call_handler(handler, (5,))
    advance(game, 5)
    assert (health.current, heard) == (0, [])
    health.revive(30)
    assert heard[-1] == ("revived", 30)
    health.node.call_handler("reviveFull", (2,))
    assert (health.current, health.is_dead) == (100, False)


def test_a_hit_opens_a_window_of_immunity(creature):
    game, health, _ = creature(invulnerableFor=0.5)
    assert health.damage(10)
    advance(game, 29)
    assert not health.damage(10)
    advance(game, 1)
    assert health.damage(10)
    assert health.current == 80


def test_protect_extends_the_window_and_never_shortens_it(creature):
    _, health, _ = creature()
    for seconds, left in [(1, 1), (0.2, 1), (3, 3)]:
        health.protect(seconds)
        assert health.invulnerable_remaining == left
    assert not health.damage(1)
    health.kill()
    assert health.is_dead


def test_health_regenerates_after_the_delay_up_to_full(creature):
    game, health, _ = creature(regenPerSec=10, regenDelay=0.5)
    health.damage(8)
    for steps, current in [(30, 92), (30, 97), (60, 100)]:
        advance(game, steps)
        assert health.current == pytest.approx(current)


def test_a_disabled_health_takes_nothing(creature):
    _, health, heard = creature(enabled=False)
    health.damage(5)
    health.kill()
    assert (health.current, heard) == (100, [])


@pytest.mark.parametrize(("free_parent", "left"), [(False, ["Orc"]), (True, [])])
def test_death_frees_the_node_or_its_parent(play, free_parent, left):
    game = play(
        scene(node("Orc", "Node3D", behavior_node("Vitals", "Health", freeOnDeath=True, freeParent=free_parent)))
    )
    behavior(game, "Orc/Vitals").kill()
    advance(game, 1)
    assert [it.name for it in game.tree.root.walk()][1:] == left


@given(st.lists(st.tuples(st.sampled_from(["damage", "heal", "kill", "revive", "protect"]), st.floats(-200, 200))))
def test_any_calls_leave_health_in_range_and_dead_only_at_zero(calls):
    with Game(build(scene(behavior_node("Orc", "Health", regenPerSec=5), dimension=2))) as game:
        health = behavior(game, "Orc")
        for name, amount in calls:
            health.node.call_handler(name, (amount,))
            game.tick()
            assert 0 <= health.current <= 100
            assert health.is_dead == (health.current == 0)


def test_a_health_belongs_to_its_own_creature_and_not_to_its_neighbours(play, space):
    brute = kinematic_ball(
        space, "Brute", (0, 0), behavior_node("Vitals", "Health", staggerSeconds=1), node("AI", "Node")
    )
    crowd = marker(space, "Crowd", (0, 0), brute, kinematic_ball(space, "Bystander", (3, 0)))
    game = play(space.scene(crowd, marker(space, "Totem", (5, 0), script=script("Health")), space.floor()))
    behavior(game, "Crowd/Brute/Vitals").damage(1)
    assert Health.find_in_ancestors(game.tree.find("Crowd/Brute/AI")).staggered
    assert [Health.find_in_ancestors(game.tree.find(it)) for it in ("Crowd/Bystander", "Floor")] == [None, None]
