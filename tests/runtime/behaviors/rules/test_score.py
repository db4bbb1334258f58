"""Lives, winning and losing."""

from tests.support.gameplay import behavior, behavior_node, record_signals, signal_connection
from tests.support.scenes import scene


def test_lives_run_out_and_the_last_one_revives_nobody(play):
    wires = [
        signal_connection("Hero", "died", "Score", "loseLife"),
        signal_connection("Score", "lifeLost", "Hero", "reviveFull"),
    ]
    game = play(
        scene(behavior_node("Score", "ScoreKeeper", lives=3), behavior_node("Hero", "Health"), connections=wires)
    )
    heard = record_signals(game, "Score", "lifeLost", "lost")
    for _ in range(4):
        behavior(game, "Hero").damage(100)
    assert heard == [("lifeLost", 2), ("lifeLost", 1), ("lost",)]
    assert behavior(game, "Hero").is_dead


def test_a_game_is_won_once_and_can_then_not_be_lost(play):
    game = play(scene(behavior_node("Score", "ScoreKeeper", lives=1, scoreToWin=3)))
    heard, keeper = record_signals(game, "Score", "scoreChanged", "won", "lost"), game.tree.find("Score")
    for handler, arguments in [("addScore", ()), ("addScore", (2,)), ("addScore", (2,)), ("loseLife", ())]:
        keeper.call_handler(handler, arguments)
    assert heard == [("scoreChanged", 1), ("scoreChanged", 3), ("won",)]
