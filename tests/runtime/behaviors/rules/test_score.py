"""Lives, winning and losing."""

from tests.support.rules import behavior, holder, listen, wire
from tests.support.scenes import scene


def test_lives_run_out_and_the_last_one_revives_nobody(play):
    wires = [wire("Hero", "died", "Score", "loseLife"), wire("Score", "lifeLost", "Hero", "reviveFull")]
    game = play(scene(holder("Score", "ScoreKeeper", lives=3), holder("Hero", "Health"), connections=wires))
    heard = listen(game, "Score", "lifeLost", "lost")
    for _ in range(4):
        behavior(game, "Hero").damage(100)
    assert heard == [("lifeLost", 2), ("lifeLost", 1), ("lost",)]
    assert behavior(game, "Hero").is_dead


def test_a_game_is_won_once_and_can_then_not_be_lost(play):
    game = play(scene(holder("Score", "ScoreKeeper", lives=1, scoreToWin=3)))
    heard, keeper = listen(game, "Score", "scoreChanged", "won", "lost"), game.tree.find("Score")
    for handler, arguments in [("addScore", ()), ("addScore", (2,)), ("addScore", (2,)), ("loseLife", ())]:
        keeper.call(handler, arguments)
    assert heard == [("scoreChanged", 1), ("scoreChanged", 3), ("won",)]
