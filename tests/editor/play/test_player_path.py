"""The path that the player took in the last run."""

import numpy as np

from diorama.editor.play.play_session import PlaySession
from tests.support.scenes import advance


def test_the_last_runs_path_follows_the_feet_and_skips_a_respawn(player_level, space):
    play = PlaySession(player_level)
    advance(play.game, 60)
    advance(play.game, 70, move=(-1, 0))
    play.tree.find("Player/Catch").respawn()
    advance(play.game, 5, move=(0, 0))
    play.close()
    points = np.array([space.read(it) for it in player_level.player_path.reshape(-1, 3)])
    assert points[:, 0].min() < -7.5 and np.abs(points[points[:, 0] < -5.5, 1]).max() < 0.03
    assert np.abs(points[1::2] - points[::2]).max() < 0.2
