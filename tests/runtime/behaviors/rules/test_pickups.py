"""Pickups and wallets."""

from tests.support.gameplay import (
    area,
    behavior,
    behavior_node,
    kinematic_ball,
    player,
    record_signals,
    signal_connection,
)
from tests.support.scenes import advance


def test_a_pickup_is_collected_once_by_its_group_and_counted(play, space):
    coins = [area(space, name, (x, 0.8), 0.5, "Pickup", value=2) for name, x in (("A", 2), ("B", 4), ("Far", -9))]
    wires = [signal_connection(it, "collected", "Tally", "collect") for it in ("A", "B", "Far")]
    parts = (
        space.floor(),
        player(space),
        kinematic_ball(space, "Cat", (-9, 0.8)),
        behavior_node("Tally", "Collector", goal=4),
    )
    game = play(space.scene(*parts, *coins, connections=wires))
    heard = record_signals(game, "Tally", "totalChanged", "completed")
    advance(game, 90, move=(1, 0))
    assert heard == [("totalChanged", 2), ("totalChanged", 4), ("completed",)]
    assert [bool(game.tree.find(it)) for it in ("A", "B", "Far")] == [False, False, True]


def test_a_wallet_refuses_what_it_cannot_pay_or_hold(play, space, caplog):
    game = play(space.scene(behavior_node("Purse", "Wallet", amount=3, max=4)))
    purse, heard = behavior(game, "Purse"), record_signals(game, "Purse", "earned", "spent", "refused")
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
    game = play(space.scene(space.floor(), player(space), behavior_node("Purse", "Wallet", amount=3, max=4), ember))
    advance(game, 3)
    assert (behavior(game, "Purse").balance, behavior(game, "Ember").value) == (4, 2)
