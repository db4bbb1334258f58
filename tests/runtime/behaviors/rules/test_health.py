import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runtime.behaviors.rules.health import Health
from runtime.game import Game
from tests.support.rules import behavior, ghost, holder, listen, marker, player, point, script
from tests.support.scenes import advance, build, node, scene

SIGNALS = ("damaged", "healed", "healthChanged", "died", "revived")


@pytest.fixture
def creature(play):
    def start(**props):
        game = play(scene(node("Orc", "Node3D", script=script("Health", **props))))
        return game, behavior(game, "Orc"), listen(game, "Orc", *SIGNALS)

    return start


def test_damage_and_healing_stay_between_nothing_and_full(creature):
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
        health.node.call(handler, (5,))
    advance(game, 5)
    assert (health.current, heard) == (0, [])
    health.revive(30)
    assert heard[-1] == ("revived", 30)
    health.node.call("reviveFull", (2,))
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


def test_it_regenerates_after_the_delay_up_to_full(creature):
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
    game = play(scene(node("Orc", "Node3D", holder("Vitals", "Health", freeOnDeath=True, freeParent=free_parent))))
    behavior(game, "Orc/Vitals").kill()
    advance(game, 1)
    assert [it.name for it in game.tree.root.walk()][1:] == left


@given(st.lists(st.tuples(st.sampled_from(["damage", "heal", "kill", "revive", "protect"]), st.floats(-200, 200))))
def test_any_calls_leave_it_in_range_and_dead_only_at_nothing(calls):
    with Game(build(scene(holder("Orc", "Health", regenPerSec=5), dimension=2))) as game:
        health = behavior(game, "Orc")
        for name, amount in calls:
            health.node.call(name, (amount,))
            game.tick()
            assert 0 <= health.current <= 100
            assert health.is_dead == (health.current == 0)


def test_a_health_belongs_to_its_own_creature_and_not_to_its_neighbours(play, space):
    brute = ghost(space, "Brute", (0, 0), holder("Vitals", "Health", staggerSeconds=1), node("AI", "Node"))
    crowd = marker(space, "Crowd", (0, 0), brute, ghost(space, "Bystander", (3, 0)))
    game = play(space.scene(crowd, marker(space, "Totem", (5, 0), script=script("Health")), space.floor()))
    behavior(game, "Crowd/Brute/Vitals").damage(1)
    assert Health.around(game.tree.find("Crowd/Brute/AI")).staggered
    assert [Health.around(game.tree.find(it)) for it in ("Crowd/Bystander", "Floor")] == [None, None]


def victim(space, kind, **props):
    keys = {"script": script("Health", **props)}
    if kind == "player":
        return player(space, **keys)
    if kind == "player with vitals":
        return player(space, holder("Vitals", "Health", **props))
    if kind == "Node":
        return marker(space, "Player", (0, 0.51), **keys)
    return space.body(
        "Player", kind, (0, 0.51), space.box(1, 1), **keys, **({"friction": 0} if "Rigid" in kind else {})
    )


def struck(play, space, kind, *others, **props):
    game = play(space.scene(space.floor(), victim(space, kind, **props), *others))
    advance(game, 15)
    body = game.tree.find("Player")
    return game, body, Health.of(body), space.where(body)


KINDS = ["Node", "CharacterBody", "RigidBody", "player", "player with vitals"]


@pytest.mark.parametrize("kind", KINDS)
def test_knockback_carries_it_half_of_speed_times_seconds_away(play, space, kind):
    game, body, health, start = struck(play, space, kind, knockback=4 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    assert health.knocked
    advance(game, 30)
    assert space.where(body) - start == pytest.approx((0.3, 0), abs=0.02)
    assert not health.knocked


@pytest.mark.parametrize("kind", KINDS)
def test_knock_up_is_a_hop_that_comes_down(play, space, kind):
    game, body, health, start = struck(play, space, kind, knockUp=3 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    heights = [advance(game, 1) or space.where(body)[1] - start[1] for _ in range(60)]
    assert max(heights) == pytest.approx(3**2 / 2 / space.gravity, abs=0.05)
    assert heights[-1] == pytest.approx(0, abs=0.02)


def test_a_hit_with_no_source_or_one_on_the_body_moves_nothing(play, space):
    game, body, health, start = struck(play, space, "CharacterBody", knockback=4 * space.metre, knockUp=space.metre)
    health.damage(1)
    health.damage(1, body.rigid_pose[:3])
    advance(game, 5)
    assert (space.where(body) == start).all()
    assert health.current == 98


def test_knockback_stops_at_a_wall(play, space):
    wall = space.block("Wall", (1, 1), (0.2, 2))
    game, body, health, start = struck(play, space, "CharacterBody", wall, knockback=90 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    advance(game, 15)
    assert space.where(body)[0] == pytest.approx(0.4, abs=0.03)


def test_without_apply_knockback_the_kick_is_only_there_to_read(play, space):
    game, body, health, start = struck(play, space, "CharacterBody", knockback=4, knockUp=2, applyKnockback=False)
    health.damage(1, point(space, 1, start[1]))
    advance(game, 3)
    assert -4 < health.kick_velocity[0] < 0
    assert [health.take_lift(), health.take_lift()] == [2, 0]
    assert (space.where(body) == start).all()


@pytest.mark.parametrize("kind", KINDS[-2:])
def test_a_stagger_takes_the_stick_and_the_jump_for_a_while(play, space, kind):
    game, body, health, start = struck(play, space, kind, staggerSeconds=0.4)
    heard = listen(game, health.node.path, "staggerEnded")
    health.damage(1)
    advance(game, 24, move=(1, 0), jump=True)
    assert space.where(body) == pytest.approx(start, abs=0.005)
    assert not heard
    advance(game, 20)
    assert space.where(body)[0] > 0.5
    assert heard == [("staggerEnded",)]


def test_reviving_clears_the_kick_and_the_stagger(play, space):
    game, body, health, start = struck(play, space, "player", knockback=9 * space.metre, staggerSeconds=5)
    health.damage(100, point(space, -1, start[1]))
    health.revive()
    advance(game, 10)
    assert not health.staggered
    assert space.where(body) == pytest.approx(start, abs=0.005)
