"""On-screen touch controls."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QInputDevice
from PySide6.QtTest import QTest

from tests.support.editor_driver import mouse
from tests.support.game_input import start_game
from tests.support.gameplay import behavior, record_signals, script
from tests.support.scenes import ACTIONS, node

TOUCHED = {
    "move": ACTIONS["move"] | {"touch": "joystick"},
    "jump": ACTIONS["jump"] | {"touch": "button"},
    "skill": {"type": "button", "keys": ["Mouse2"], "touch": "button"},
}


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice(QInputDevice.DeviceType.TouchScreen)


class Fingers:
    def __init__(self, editor, screen):
        self._editor, self._view = editor, editor.window.game_view
        self._sequence = QTest.touchEvent(self._view, screen, False)
        self._down = {}

    def on(self, action, x=0, y=0):
        disc = next(it.circle for it in self._view.touch_overlay.touch_input.controls if it.action == action)
        return disc.centre[0] + x, disc.centre[1] + y

    def put(self, finger, place, steps=1):
        (self._sequence.move if finger in self._down else self._sequence.press)(
            finger, QPoint(*map(int, place)), self._view
        )
        self._down[finger] = place
        self._commit(finger, steps)

    def lift(self, finger):
        self._sequence.release(finger, QPoint(*map(int, self._down.pop(finger))), self._view)
        self._commit(finger, 1)

    def _commit(self, finger, steps):
        for other in self._down.keys() - {finger}:
            self._sequence.stationary(other)
        self._sequence.commit()
        self._editor.step(steps)


def test_fingers_work_the_stick_and_a_button_together_and_a_third_looks_around(editor, screen):
    game, hand = start_game(editor, input=TOUCHED), Fingers(editor, screen)
    assert not editor.window.game_view.touch_overlay.isVisible()
    hand.put(0, hand.on("move"))
    hand.put(0, hand.on("move", 32, 0))
    assert game.input.pointer.look == (0, 0)
    hand.put(1, hand.on("jump"))
    assert (game.input.vector("move"), game.input.just_pressed("jump")) == ((0.5, 0), True)
    hand.put(2, (200, 100))
    hand.put(2, (230, 100))
    assert game.input.pointer.look == (30, 0) and editor.window.game_view.touch_overlay.isVisible()
    for finger in range(3):
        hand.lift(finger)
    assert (game.input.vector("move"), game.input.is_pressed("jump")) == ((0, 0), False)


def test_the_mouse_can_stand_in_for_a_finger(editor, screen):
    editor.window.commands["touch"].trigger()
    game, view = start_game(editor, input=TOUCHED), editor.window.game_view
    assert view.touch_overlay.isVisible()
    mouse(view, "ButtonPress", Fingers(editor, screen).on("move", 0, -64))
    editor.step()
    assert game.input.vector("move") == (0, -1)


@pytest.mark.parametrize(
    ("moves", "centre_cancels", "outcome"),
    [
        ([((20, 0), 1)], False, ("tapped",)),  # a press slides as it lands
        ([((0, 0), 15), ((-8, 0), 1)], False, ("tapped",)),
        ([((-90, 0), 15)], False, ("cast", [-600, 0], [-1, 0])),
        ([((-90, 0), 15), ((0, -45), 1)], False, ("cast", [0, -200], [0, -1])),
        ([((-90, 0), 15), ((2, 0), 1)], False, ("tapped",)),
        ([((-90, 0), 15), ((2, 0), 1)], True, ("cancelled",)),
        ([((-90, 0), 15), (None, 1)], False, ("cancelled",)),
    ],
)
def test_dragging_a_button_aims_and_letting_go_taps_casts_or_cancels(editor, screen, moves, centre_cancels, outcome):
    hero = node("Hero", "Node2D", script=script("Aim", action="skill", centreCancels=centre_cancels))
    game, hand = start_game(editor, hero, dimension=2, input=TOUCHED), Fingers(editor, screen)
    heard = record_signals(game, "Hero", "cast", "tapped", "cancelled")
    hand.put(0, hand.on("skill"))
    for offset, steps in moves:
        hand.put(
            0,
            hand.on("skill", *offset)
            if offset
            else editor.window.game_view.touch_overlay.touch_input.cancel_zone.centre,
            steps,
        )
    assert bool(game.marks()) == (outcome[0] == "cast")
    hand.lift(0)
    assert heard == [(outcome[0], *map(pytest.approx, outcome[1:]))]


def test_a_target_lock_takes_the_nearest_on_a_tap_and_the_one_ahead_on_a_drag(editor, screen):
    places = {"Side": [-200, -150], "Twin": [200, -150], "Ahead": [-700, 0]}
    enemies = [node(name, "Node2D", position=at, groups=["enemy"]) for name, at in places.items()]
    hero = node("Hero", "Node2D", script=script("TargetLock", action="skill"))
    game, hand = start_game(editor, hero, *enemies, dimension=2, input=TOUCHED), Fingers(editor, screen)
    lock = behavior(game, "Hero")

    def drag(x, y):
        hand.put(0, hand.on("skill"))
        hand.put(0, hand.on("skill", x, y))
        hand.lift(0)
        return lock.target.name

    assert [drag(0, 0), drag(-60, 0), drag(0, 45)] == ["Side", "Ahead", "Ahead"]
    for x, is_kept in ((-1000, True), (-1200, False)):
        game.tree.find("Ahead").position = (x, 0)
        editor.step()
        assert (lock.target is not None, bool(game.marks())) == (is_kept, is_kept)
