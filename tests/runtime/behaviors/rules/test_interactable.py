"""Interaction prompts."""

from tests.support.gameplay import actions, marker, record_signals, script, tap, teleport


def test_only_the_nearest_interactable_prompts_and_answers(play, space):
    things = [
        marker(space, it, (x, 0), script=script("Interactable", prompt=it)) for it, x in (("Door", 1), ("Lever", 2))
    ]
    game = play(space.scene(*things, marker(space, "Hero", (0, 0), groups=["player"]), input=actions("interact")))
    heard, prompts = [record_signals(game, it, "interacted") for it in ("Door", "Lever")], []
    for x in (-3, 0.5, 1.8):
        teleport(game, space, "Hero", x, 0)
        tap(game, "interact")
        prompts += game.prompts()
    assert (prompts, heard) == ([("interact", "Door"), ("interact", "Lever")], [[("interacted", "Hero")]] * 2)
