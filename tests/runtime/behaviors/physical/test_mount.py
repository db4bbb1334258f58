"""Riding a mount."""

import numpy as np
import pytest

from tests.support.gameplay import behavior, behavior_node, marker, player, position_of
from tests.support.scenes import advance


def test_a_rider_parks_on_the_mount_drives_it_and_gets_off_beside_it(play, space):
    rider = player(space, marker(space, "Skin", (0, -0.8)))
    horse = player(
        space, marker(space, "Skin", (0, 0)), behavior_node("Reins", "Mount", rider="/root/Player"), x=2, groups=[]
    )
    horse["name"] = "Horse"
    horse["children"][0].setdefault("props", {})["enabled"] = False
    game = play(space.scene(space.floor(), rider, horse))
    reins, skin, body = behavior(game, "%Reins"), game.tree.find("Player/Skin"), game.tree.find("Player")
    reins.toggle()
    advance(game, 60, move=(1, 0))
    advance(game, 20, move=(0, 0))
    ridden = position_of(game, space, "Horse")
    assert abs(ridden[0] - 2) > 3 and position_of(game, space, "Player") == pytest.approx(ridden, abs=0.01)
    assert (skin.parent.name, body.enabled, body.visible) == ("Horse", False, False)
    reins.toggle()
    assert position_of(game, space, "Player") == pytest.approx(np.add(ridden, (1.8, 0.3)), abs=0.01)
    advance(game, 60, move=(1, 0))
    assert (
        position_of(game, space, "Horse") == pytest.approx(ridden, abs=0.02)
        and position_of(game, space, "Player")[0] > ridden[0] + 4
    )
    assert (skin.path, space.read(skin.position)[1], body.visible) == ("/root/Player/Skin", pytest.approx(-0.8), True)
