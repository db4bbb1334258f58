"""Dialogue boxes and banners."""

from tests.support.gameplay import record_signals
from tests.support.menu_scene import menu_scene
from tests.support.scenes import advance, node


def test_a_dialogue_types_waits_for_its_answer_and_a_banner_runs_out(play, space):
    widgets = [node("Talk", "UiDialogue", charsPerSecond=60, autoAdvanceSeconds=0.5), node("Banner", "UiBanner")]
    game = play(menu_scene(space, widgets=widgets, titlePanelPath=""))
    talk, banner, heard = (
        game.tree.find("%Talk"),
        game.tree.find("%Banner"),
        record_signals(game, "%Talk", "choiceMade", "dialogueFinished"),
    )
    talk.say("Elder", "Hello")
    talk.say("Elder", "Stay?", ("Yes", "No"))
    banner.call_handler("show", ("WAVE", {"seconds": 1}))
    advance(game, 3)
    assert (talk.shown_text, banner.shown_text) == ("Hel", "WAVE")
    advance(game, 200)
    assert (talk.shown_text, talk.choices, banner.shown_text, heard) == ("Stay?", ("Yes", "No"), "", [])
    talk.choose(1)
    assert heard == [("choiceMade", 1), ("dialogueFinished",)]
