"""Chords, pads, the pointer and touches, each from Qt events or SDL's virtual pad."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from runtime.host.gamepad_source import sdl2
from tests.support.driver import mouse
from tests.support.pad import VirtualPad
from tests.support.rules import behavior, holder, listen, marker, script, wire
from tests.support.scenes import ACTIONS, mesh, node, scene

Key = Qt.Key
TOUCHED = {
    "move": ACTIONS["move"] | {"touch": "joystick"},
    "jump": ACTIONS["jump"] | {"touch": "button"},
    "skill": {"type": "button", "keys": ["Mouse2"], "touch": "button"},
}


def button(*keys, **options):
    return {"type": "button", "keys": list(keys), **options}


def start(editor, *children, dimension=3, **header):
    editor.show(scene(*children, dimension=dimension, **header))
    game = editor.play_paused()
    editor.step()
    return game


def keys(editor, **states):
    for name, is_down in states.items():
        kind = QEvent.Type.KeyPress if is_down else QEvent.Type.KeyRelease
        QApplication.sendEvent(editor.window.game_view, QKeyEvent(kind, getattr(Key, f"Key_{name}"), Qt.NoModifier))
    editor.step()
    actions = editor.session.play.game.input
    return {name for name, kind in actions.kinds.items() if kind == "button" and actions.is_pressed(name)}


def test_a_chord_wins_over_its_bare_key_until_that_key_comes_up(editor):
    start(editor, input={"next": button("Tab"), "prev": button("Shift+Tab")})
    assert keys(editor, Shift=True, Tab=True) == {"prev"}
    assert keys(editor, Shift=False) == set()
    assert keys(editor, Tab=False) == set()
    assert keys(editor, Tab=True) == {"next"}


def test_a_modifier_that_no_chord_names_does_not_stop_a_key(editor):
    start(editor, input={"run": button("ShiftLeft"), "jump": button("Space"), "prev": button("Shift+Tab")})
    assert keys(editor, Shift=True, Space=True) == {"run", "jump"}


def test_either_side_holds_a_chord_and_a_bound_chord_is_not_the_editors(editor):
    game = start(editor, input={"copy": button("Ctrl+KeyN")})
    right_control = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Control, Qt.ControlModifier, 105, 0, 0)
    QApplication.sendEvent(editor.window.game_view, right_control)
    assert keys(editor, N=True) == {"copy"}
    editor.press("Ctrl+N")
    assert editor.session.play.game is game


def test_what_is_held_through_a_pause_stays_held_with_no_edge(editor, qtbot):
    game = start(editor)
    edges = []
    game.after_tick.append(lambda: edges.append((game.input.just_pressed("jump"), game.input.is_pressed("jump"))))
    QTest.keyPress(editor.window.game_view, Key.Key_Space)
    editor.press("F7")
    qtbot.waitUntil(lambda: len(edges) > 2)
    assert set(edges) == {(False, True)}


def test_triggers_and_stick_ways_give_analogue_values(editor, pad):
    game = start(editor, input={"gas": button("pad:rt"), "left": button("pad:lx-"), "fire": button("pad:x")})
    pad.axis("TRIGGERRIGHT", -0.4)
    pad.axis("LEFTX", -0.8)
    pad.button("X", True)
    assert keys(editor) == {"left", "fire"}
    assert [game.input.amount(it) for it in ("gas", "left", "fire")] == pytest.approx([0.3, 0.75, 1], abs=0.01)


def test_an_action_can_listen_to_one_pad_of_several(editor, pad):
    second = VirtualPad()
    try:
        start(editor, input={"one": button("pad:a", pad=1), "two": button("pad:a", pad=2), "any": button("pad:a")})
        second.button("A", True)
        assert keys(editor) == {"two", "any"}
        second.button("A", False)
        pad.button("A", True)
        assert keys(editor) == {"one", "any"}
    finally:
        second.close()


def test_injection_is_held_at_once_has_its_edge_next_tick_and_adds_to_keys(editor):
    actions = start(editor).input
    actions.press_action("jump")
    actions.set_action_vector("move", 1, 0)
    assert (actions.is_pressed("jump"), actions.just_pressed("jump")) == (True, False)
    keys(editor, W=True)
    assert actions.just_pressed("jump") and actions.vector("move") == pytest.approx((0.7071, -0.7071), abs=1e-3)
    actions.release_action("jump")
    keys(editor)
    assert actions.just_released("jump")
    for ask, name in ((actions.vector, "jump"), (actions.is_pressed, "jmup")):
        with pytest.raises(ValueError, match="It has: "):
            ask(name)


def test_the_pointer_has_a_place_buttons_and_a_wheel(editor):
    game, view = start(editor, input={"aim": button("Mouse2")}), editor.window.game_view
    mouse(view, "ButtonPress", (30, 40), Qt.MouseButton.RightButton)
    place = QPointF(30, 40)
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(view, wheel)
    pointer = game.input.pointer
    assert (keys(editor), pointer.place, pointer.held, pointer.wheel) == ({"aim"}, (30, 40), {2}, 2)
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert (keys(editor), pointer.place, pointer.wheel) == ({"aim"}, None, 0)


def test_a_click_is_a_press_and_a_release_over_the_nearest_thing(editor, space):
    look = mesh() if space.dimension == 3 else node("Rect", "ColorRect2D", size=[100, 100])
    camera = node("Camera", f"Camera{space.dimension}D", position=[0, 0, 5][: space.dimension])
    game = start(
        editor, marker(space, "Box", (0, 0), look, script=script("Clickable")), camera, dimension=space.dimension
    )
    view, heard = editor.window.game_view, listen(game, "Box", "clicked", "hovered", "unhovered")
    middle, corner = view.rect().center().toTuple(), (3, 3)
    for press, release in ((corner, middle), (middle, corner), (middle, middle)):
        for kind, place in (("ButtonPress", press), ("ButtonRelease", release)):
            mouse(view, kind, place)
            editor.step()
    assert [it[0] for it in heard] == ["hovered", "unhovered", "hovered", "clicked"]


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice(QInputDevice.DeviceType.TouchScreen)


class Fingers:
    def __init__(self, editor, screen):
        self._editor, self._view = editor, editor.window.game_view
        self._sequence = QTest.touchEvent(self._view, screen, False)
        self._down = {}

    def on(self, action, x=0, y=0):
        disc = next(it.disc for it in self._view.touch.fingers.controls if it.action == action)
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
    game, hand = start(editor, input=TOUCHED), Fingers(editor, screen)
    assert not editor.window.game_view.touch.isVisible()
    hand.put(0, hand.on("move"))
    hand.put(0, hand.on("move", 32, 0))
    assert game.input.pointer.look == (0, 0)
    hand.put(1, hand.on("jump"))
    assert (game.input.vector("move"), game.input.just_pressed("jump")) == ((0.5, 0), True)
    hand.put(2, (200, 100))
    hand.put(2, (230, 100))
    assert game.input.pointer.look == (30, 0) and editor.window.game_view.touch.isVisible()
    for finger in range(3):
        hand.lift(finger)
    assert (game.input.vector("move"), game.input.is_pressed("jump")) == ((0, 0), False)


def test_the_mouse_can_stand_in_for_a_finger(editor, screen):
    editor.window.commands["touch"].trigger()
    game, view = start(editor, input=TOUCHED), editor.window.game_view
    assert view.touch.isVisible()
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
    game, hand = start(editor, hero, dimension=2, input=TOUCHED), Fingers(editor, screen)
    heard = listen(game, "Hero", "cast", "tapped", "cancelled")
    hand.put(0, hand.on("skill"))
    for offset, steps in moves:
        hand.put(
            0, hand.on("skill", *offset) if offset else editor.window.game_view.touch.fingers.cancel_zone.centre, steps
        )
    assert bool(game.marks()) == (outcome[0] == "cast")
    hand.lift(0)
    assert heard == [(outcome[0], *map(pytest.approx, outcome[1:]))]


def test_a_lock_takes_the_nearest_on_a_tap_and_the_one_ahead_on_a_drag(editor, screen):
    places = {"Side": [-200, -150], "Twin": [200, -150], "Ahead": [-700, 0]}
    enemies = [node(name, "Node2D", position=at, groups=["enemy"]) for name, at in places.items()]
    hero = node("Hero", "Node2D", script=script("TargetLock", action="skill"))
    game, hand = start(editor, hero, *enemies, dimension=2, input=TOUCHED), Fingers(editor, screen)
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


def test_rumble_reaches_the_pad_at_most_once_in_each_kinds_gap(editor, pad, monkeypatch):
    felt, rumble = [], sdl2.SDL_GameControllerRumble
    monkeypatch.setattr(sdl2, "SDL_GameControllerRumble", lambda *it: felt.append(it[1:]) or rumble(*it))
    buzzers = [holder(name, "Rumble", kind=kind, strength=1, gap=0.5) for name, kind in zip("ABC", "xxy", strict=True)]
    game = start(editor, *buzzers, connections=[wire(".", "boom", it, "buzz") for it in "ABC"])
    for steps, count in ((20, 2), (10, 2), (1, 4)):
        game.tree.root.emit("boom")
        editor.step(steps)
        assert felt == [(0xFFFF, 0xFFFF, 120)] * count
