"""A behaviour on an ExtraBehavior belongs to that node's parent, whichever behaviour it is."""

import pytest

from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.game import Game
from diorama.runtime.tree.validation import validate
from tests.support.gameplay import (
    behavior,
    extra_behavior,
    kinematic_ball,
    marker,
    record_signals,
    script,
    signal_connection,
    teleport,
)
from tests.support.scenes import advance, build, node


def codes(data, **options):
    return [it.diagnostic.code for it in validate(build(data), **options)]


def test_a_coin_bobs_is_collected_and_expires_with_no_flag_about_its_parent(space):
    extras = [
        extra_behavior("Oscillate", amplitude=space.vector(0, 0.5)),
        extra_behavior("Pickup", value=5),
        extra_behavior("Lifetime", seconds=1),
    ]
    coins = [space.body(name, "Area", (x, 0), space.ball(0.5), *extras) for name, x in (("Near", 3), ("Far", 9))]
    hero = kinematic_ball(space, "Hero", (0, 0), extra_behavior("Collector"), groups=["player"])
    data = space.scene(*coins, hero, connections=[signal_connection("Near", "collected", "Hero", "collect")])
    assert codes(data) == []
    with Game(build(data)) as game:
        heard = record_signals(game, "Near/Pickup", "collected")
        advance(game, 10)
        assert space.where(game.tree.find("Far"))[1] > 0.05
        teleport(game, space, "Hero", 3, 0)
        advance(game, 3)
        assert behavior(game, "Hero/Collector").total == 5 and len(heard) == 1 and not game.tree.find("Near")
        advance(game, 60)
        assert not game.tree.find("Far")


def test_it_is_the_parent_that_dies_and_explodes_even_if_that_is_only_a_group(space):
    extras = [extra_behavior("Health", freeOnDeath=True), extra_behavior("Blast")]
    data = space.scene(space.body("Cart", "StaticBody", (0, 0), space.ball(1), marker(space, "Keg", (0, 1), *extras)))
    with Game(build(data)) as game:
        keg = game.tree.find("Cart/Keg")
        heard = record_signals(game, "Cart/Keg", "died", "blasted")
        assert behavior(game, "Cart/Keg/Health").creature is keg
        keg.call_handler("kill", ())
        advance(game, 1)
        assert sorted(heard) == [("blasted", 0), ("died",)] and game.tree.find("Cart").children == []


def test_a_handler_that_the_parent_has_is_its_own_and_the_child_addresses_the_one_behaviour(space):
    body = kinematic_ball(space, "Guard", (0, 0), extra_behavior("Wander"), script=script("Health"))
    with Game(build(space.scene(body))) as game:
        game.tree.find("Guard").call_handler("disable", ())
        assert not behavior(game, "Guard").enabled and behavior(game, "Guard/Wander").enabled
        game.tree.find("Guard/Wander").call_handler("disable", ())
        assert not behavior(game, "Guard/Wander").enabled


@pytest.mark.long
@pytest.mark.parametrize("kind", BUILT_IN_BEHAVIORS, ids=lambda it: it.__name__)
def test_every_behaviour_does_as_an_extra_one_what_it_does_on_the_node(kind, space):
    if kind.dimension not in (None, space.dimension):
        return

    def play(*children, **keys):
        thing = space.body("Thing", "Area", (1, 1), space.ball(1), *children, **keys)
        hero = kinematic_ball(space, "Hero", (1.5, 1), groups=["player"], script=script("Health"))
        with Game(build(space.scene(thing, hero))) as game:
            thing = game.tree.find("Thing")
            heard = record_signals(game, "Thing", *kind.signals)
            advance(game, 4)
            return heard, thing in game.tree and thing.rigid_pose.tolist(), behavior(game, "Hero").current

    assert play(extra_behavior(kind.__name__)) == play(script=script(kind.__name__))


def test_a_moved_one_belongs_to_its_new_parent(space):
    tree = build(space.scene(marker(space, "A", (0, 0), extra_behavior("Wander")), marker(space, "B", (1, 0))))
    extra = tree.find("A/Wander")
    tree.move(extra, tree.find("B"), 0)
    assert extra.behavior.node is tree.find("B")


def test_problems_names_an_empty_one_a_nested_one_and_the_extension(space):
    nested = node("Outer", "ExtraBehavior", extra_behavior("Wallet"))
    assert codes(space.scene(nested)) == ["no-behavior", "wrong-parent"]
    assert codes(space.scene(extra_behavior("Health")), for_incanto=True) == ["diorama-extension"]
