import pytest

from tests.support.rules import (
    actions,
    area,
    behavior,
    ghost,
    holder,
    listen,
    marker,
    player,
    put,
    script,
    tap,
    victim,
    where,
    wire,
)
from tests.support.scenes import advance, node


def test_a_pickup_is_collected_once_by_its_group_and_counted(play, space):
    coins = [area(space, name, (x, 0.8), 0.5, "Pickup", value=2) for name, x in (("A", 2), ("B", 4), ("Far", -9))]
    wires = [wire(it, "collected", "Tally", "collect") for it in ("A", "B", "Far")]
    parts = (space.floor(), player(space), ghost(space, "Cat", (-9, 0.8)), holder("Tally", "Collector", goal=4))
    game = play(space.scene(*parts, *coins, connections=wires))
    heard = listen(game, "Tally", "totalChanged", "completed")
    advance(game, 90, move=(1, 0))
    assert heard == [("totalChanged", 2), ("totalChanged", 4), ("completed",)]
    assert [bool(game.tree.find(it)) for it in ("A", "B", "Far")] == [False, False, True]


def test_a_wallet_refuses_what_it_cannot_pay_or_hold(play, space, caplog):
    game = play(space.scene(holder("Purse", "Wallet", amount=3, max=4)))
    purse, heard = behavior(game, "Purse"), listen(game, "Purse", "earned", "spent", "refused")
    assert [purse.spend(5), purse.spend(-5), purse.earn(0), purse.earn(3), purse.room, purse.spend(4)] == [
        0,
        0,
        0,
        1,
        0,
        1,
    ]
    assert heard == [("refused", 5), ("earned", 1), ("refused", 2), ("spent", 4)]
    assert caplog.messages == ["/root/Purse: the amount -5 is below 0, and is ignored."]


def test_what_does_not_fit_in_a_wallet_stays_on_the_floor(play, space):
    ember = area(space, "Ember", (0, 0.8), 0.5, "Pickup", value=3, wallet="%Purse")
    game = play(space.scene(space.floor(), player(space), holder("Purse", "Wallet", amount=3, max=4), ember))
    advance(game, 3)
    assert (behavior(game, "Purse").balance, behavior(game, "Ember").value) == (4, 2)


@pytest.mark.parametrize(
    ("props", "hits"), [({}, 2), ({"oncePerTarget": True}, 1), ({"repeatEvery": 0.25}, 8), ({"targetGroup": "x"}, 0)]
)
@pytest.mark.parametrize("group", ["", "enemy"])
def test_contact_hurts_on_entry_once_or_again_and_again(play, space, props, hits, group):
    spikes = area(space, "Spikes", (0, 0), 1, "DamageOnContact", **{"amount": 1, "targetGroup": group} | props)
    game = play(space.scene(spikes, victim(space, "Rat", (0.5, 0))))
    heard = listen(game, "Spikes", "dealtDamage")
    for x in (0.5, 5, 0.5):
        put(game, space, "Rat", x, 0)
        advance(game, 60)
    assert heard == [("dealtDamage", 1, "Rat")] * hits and behavior(game, "Rat").current == 100 - hits


def test_a_hitbox_spares_its_owner_shoves_away_and_is_no_way_to_hurt_that(play, space):
    fist = area(space, "Fist", (0, 0), 1, "DamageOnContact")
    brute = ghost(space, "Brute", (0, 0), fist, script=script("Health"))
    thorn = area(space, "Thorn", (-1, 0), 0.2, "DamageOnContact")
    game = play(space.scene(brute, thorn, victim(space, "Rat", (1, 0), knockback=4 * space.metre)))
    advance(game, 20)
    assert (behavior(game, "Brute").current, where(game, space, "Rat")[0]) == (100, pytest.approx(1.3, abs=0.01))


def test_only_the_nearest_interactable_prompts_and_answers(play, space):
    things = [
        marker(space, it, (x, 0), script=script("Interactable", prompt=it)) for it, x in (("Door", 1), ("Lever", 2))
    ]
    game = play(space.scene(*things, marker(space, "Hero", (0, 0), groups=["player"]), input=actions("interact")))
    heard, prompts = [listen(game, it, "interacted") for it in ("Door", "Lever")], []
    for x in (-3, 0.5, 1.8):
        put(game, space, "Hero", x, 0)
        tap(game, "interact")
        prompts += game.prompts()
    assert (prompts, heard) == ([("interact", "Door"), ("interact", "Lever")], [[("interacted", "Hero")]] * 2)


def test_a_fall_comes_back_to_the_last_checkpoint(play, space):
    flags = [area(space, name, (x, 1), 0.5, "Checkpoint") for name, x in (("A", 2), ("B", 4))]
    game = play(space.scene(space.floor(), player(space, node("Catch", "Respawn")), *flags))
    advance(game, 100, move=(1, 0))
    put(game, space, "Player", 0, -30)
    advance(game, 1, move=(0, 0))
    assert where(game, space, "Player") == pytest.approx([4, 1])
    assert [behavior(game, it).is_active for it in "AB"] == [False, True]
