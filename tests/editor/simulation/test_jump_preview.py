"""Reach, which previews the player's jump."""

import numpy as np
import pytest

from diorama.editor.play.play_session import PlaySession
from diorama.editor.simulation.jump_preview import JumpSimulator
from diorama.editor.tools.blockout.jump_reach import ReachTool
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.input.events import ActionEvent
from diorama.runtime.nodes.controllers.player_lookup import feet_offset, find_player
from tests.support.scenes import advance, change
from tests.support.tool_driver import ToolDriver


@pytest.mark.parametrize("sprints", [False, True])
@pytest.mark.parametrize("props", [{}, {"fallGravity": 1, "jumpCutMultiplier": 0.2}])
def test_the_jump_preview_lands_within_five_centimetres_of_the_real_jump(player_level, space, sprints, props):
    for name, value in props.items():
        change(player_level, "Player/Controller", name, value)
    play, states = PlaySession(player_level), []
    game, body = play.game, play.tree.find("Player")
    advance(game, 60)
    game.input.send(ActionEvent("sprint", sprints))
    while space.where(body)[0] < 0:
        advance(game, 1, move=(1, 0))
    feet = feet_offset(game.physics, body)
    start = body.rigid_pose[:3] * (1, 0, 1)
    play.tree.find("Player/Controller").connect("movementStateChanged", states.append)
    while len(states) < 2:
        advance(game, 1, jump=True)
    jumper = JumpSimulator(player_level, find_player(player_level.tree), start)
    points, lands = jumper.jump(start, np.array([1.0, 0, 0]), sprints)
    assert lands and space.read(points[-1]) == pytest.approx(space.read(body.rigid_pose[:3] + feet), abs=0.03)
    assert space.read(points[-1])[1] == pytest.approx(0.5, abs=0.05)
    jumper.close()
    play.close()


def test_the_jump_preview_follows_the_cursor_the_aim_and_the_players_props(player_level, space):
    hand = ToolDriver(player_level, "Player", tool := ReachTool())

    def spans():
        hand.tools.overlay_items(hand.view)
        return [(space.read(it.points[-1])[0], np.ptp(it.points[:, 1]) / space.metre) for _, it in tool.jumps]

    hand.move_to(space.vector(-7, 0))
    (run, height), (sprint, _) = spans()
    assert space.read(tool.start) == pytest.approx([-7, 0], abs=0.01) and -7 < run < sprint
    hand.tools.leave()
    change(player_level, "Player/Controller", "maxJumps", 2)
    assert spans()[0][1] == pytest.approx(2 * height, rel=0.1)
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(space.vector(-7, 0))))
    hand.move_to(space.vector(-8, 0))
    assert spans()[0][0] < -8 and player_level.document.history.count() == 1
    change(player_level, "Player/Controller", "jumpAction", "leap")
    hand.move_to(space.vector(-9, 0))
    assert (hand.tools.readout, tool.jumps) == ("The scene has no action 'leap'", [])
    tool.deactivate()
