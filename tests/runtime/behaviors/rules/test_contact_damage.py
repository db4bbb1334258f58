"""Damage on contact, and hitboxes."""

import pytest

from tests.support.gameplay import (
    area,
    behavior,
    body_with_health,
    kinematic_ball,
    position_of,
    record_signals,
    script,
    teleport,
)
from tests.support.scenes import advance


@pytest.mark.parametrize(
    ("props", "hits"), [({}, 2), ({"oncePerTarget": True}, 1), ({"repeatEvery": 0.25}, 8), ({"targetGroup": "x"}, 0)]
)
@pytest.mark.parametrize("group", ["", "enemy"])
def test_contact_hurts_on_entry_once_or_again_and_again(play, space, props, hits, group):
    spikes = area(space, "Spikes", (0, 0), 1, "DamageOnContact", **{"amount": 1, "targetGroup": group} | props)
    game = play(space.scene(spikes, body_with_health(space, "Rat", (0.5, 0))))
    heard = record_signals(game, "Spikes", "dealtDamage")
    for x in (0.5, 5, 0.5):
        teleport(game, space, "Rat", x, 0)
        advance(game, 60)
    assert heard == [("dealtDamage", 1, "Rat")] * hits and behavior(game, "Rat").current == 100 - hits


def test_a_hitbox_spares_its_owner_knocks_back_and_passes_no_damage_to_its_owner(play, space):
    fist = area(space, "Fist", (0, 0), 1, "DamageOnContact")
    brute = kinematic_ball(space, "Brute", (0, 0), fist, script=script("Health"))
    thorn = area(space, "Thorn", (-1, 0), 0.2, "DamageOnContact")
    game = play(space.scene(brute, thorn, body_with_health(space, "Rat", (1, 0), knockback=4 * space.metre)))
    advance(game, 20)
    assert (behavior(game, "Brute").current, position_of(game, space, "Rat")[0]) == (100, pytest.approx(1.3, abs=0.01))
