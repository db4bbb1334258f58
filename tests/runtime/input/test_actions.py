"""Input actions: edges, vectors and tapes."""

import pytest

from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.input.events import ActionEvent, ButtonEvent, ReleaseAllEvent, StickEvent
from diorama.runtime.input.input_map import InputMap
from diorama.runtime.input.tape import Tape
from diorama.runtime.scene.problems import SceneError
from tests.support.scenes import ACTIONS, build, scene, write


def input_map(**actions):
    return InputMap(build(scene(input=ACTIONS | actions)).settings["input"])


def tick(actions, *events):
    for event in events:
        actions.send(event)
    actions.drain()
    return actions.just_pressed("jump"), actions.is_pressed("jump"), actions.just_released("jump")


def test_one_press_is_one_edge():
    actions = input_map()
    assert tick(actions, ButtonEvent("Space", True)) == (True, True, False)
    assert tick(actions) == (False, True, False)
    assert tick(actions, ButtonEvent("Pad0", True, 1), ButtonEvent("Space", False)) == (False, True, False)
    assert tick(actions, ReleaseAllEvent(1)) == (False, False, True)


def test_a_tap_between_two_ticks_is_not_lost():
    assert tick(input_map(), ButtonEvent("Space", True), ButtonEvent("Space", False)) == (True, False, True)


def test_vectors_have_up_as_minus_y_and_are_at_most_one_long():
    actions = input_map()
    tick(actions, ButtonEvent("KeyW", True), ButtonEvent("KeyD", True))
    assert actions.vector("move") == pytest.approx((0.5**0.5, -(0.5**0.5)))
    tick(actions, ReleaseAllEvent(), StickEvent(0, (0.25, 0), 1))
    assert actions.vector("move") == (0.25, 0)
    tick(actions, ActionEvent("move", (3.0, 0.0)))
    assert actions.vector("move") == (1, 0)


def test_default_pad_buttons_give_way_to_the_scenes_own():
    def codes(action, **actions):
        return [chord.code for chord in input_map(**actions).devices.bindings[ActionSlot(action)]]

    assert [codes(name)[1:] for name in ("jump", "sprint", "pause")] == [["Pad0"], ["Pad10"], ["Pad9"]]
    assert codes("jump", jump={"type": "button", "keys": ["Pad1"]}) == ["Pad1"]
    assert codes("jump", fire={"type": "button", "keys": ["pad:a"]}) == ["Space"]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"step": 0, "action": "jmup", "value": True}, "Did you mean 'jump'"),
        ({"step": 0, "action": "jump", "value": [1, 0]}, "true or false"),
        ({"step": 0, "action": "move", "value": True}, "2 numbers"),
        ({"step": -1, "action": "jump", "value": True}, "below 0"),
        ({"action": "jump", "value": True}, "needs 'step'"),
    ],
)
def test_a_bad_tape_names_the_event(tmp_path, event, cause):
    path = write(tmp_path / "a.tape.json", {"format": 1, "type": "tape", "events": [event]})
    with pytest.raises(SceneError, match=rf"a\.tape\.json.*events\[0\].*{cause}"):
        Tape.read(path, ACTIONS)
