"""Dialogue boxes and banners."""

from tests.support.menus import shell
from tests.support.rules import listen
from tests.support.scenes import advance, node


def test_a_dialogue_types_waits_for_its_answer_and_a_banner_runs_out(play, space):
    widgets = [node("Talk", "UiDialogue", charsPerSecond=60, autoAdvanceSeconds=0.5), node("Banner", "UiBanner")]
    game = play(shell(space, widgets=widgets, titlePanelPath=""))
    talk, banner, heard = (
        game.tree.find("%Talk"),
        game.tree.find("%Banner"),
        listen(game, "%Talk", "choiceMade", "dialogueFinished"),
    )
    talk.say("Elder", "Hello")
    talk.say("Elder", "Stay?", ("Yes", "No"))
    banner.call("show", ("WAVE", {"seconds": 1}))
    advance(game, 3)
    assert (talk.shown_text, banner.shown_text) == ("Hel", "WAVE")
    advance(game, 200)
    assert (talk.shown_text, talk.choices, banner.shown_text, heard) == ("Stay?", ("Yes", "No"), "", [])
    talk.choose(1)
    assert heard == [("choiceMade", 1), ("dialogueFinished",)]
