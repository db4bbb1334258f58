"""The mouse in a running game."""

import ctypes
import shutil
import subprocess

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from diorama.runtime.host.input.pointer_lock import PointerLock
from diorama.runtime.platforms import pointer as platform_pointer
from tests.support.editor_driver import mouse, xdotool
from tests.support.game_input import button_action, send_keys, start_game
from tests.support.gameplay import marker, record_signals, script
from tests.support.scenes import mesh, node
from tests.support.systems import skip_under_wine


def test_the_pointer_has_a_place_buttons_and_a_wheel(editor):
    game, view = start_game(editor, input={"aim": button_action("Mouse2")}), editor.window.game_view
    mouse(view, "ButtonPress", (30, 40), Qt.MouseButton.RightButton)
    place = QPointF(30, 40)
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(view, wheel)
    pointer = game.input.pointer
    assert (send_keys(editor), pointer.place, pointer.held, pointer.wheel) == ({"aim"}, (30, 40), {2}, 2)
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert (send_keys(editor), pointer.place, pointer.wheel) == ({"aim"}, None, 0)


def test_a_click_is_a_press_and_a_release_over_the_nearest_thing(editor, space):
    look = mesh() if space.dimension == 3 else node("Rect", "ColorRect2D", size=[100, 100])
    camera = node("Camera", f"Camera{space.dimension}D", position=[0, 0, 5][: space.dimension])
    game = start_game(
        editor, marker(space, "Box", (0, 0), look, script=script("Clickable")), camera, dimension=space.dimension
    )
    view, heard = editor.window.game_view, record_signals(game, "Box", "clicked", "hovered", "unhovered")
    middle, corner = view.rect().center().toTuple(), (3, 3)
    for press, release in ((corner, middle), (middle, corner), (middle, middle)):
        for kind, place in (("ButtonPress", press), ("ButtonRelease", release)):
            mouse(view, kind, place)
            editor.step()
    assert [it[0] for it in heard] == ["hovered", "unhovered", "hovered", "clicked"]


@skip_under_wine("gives an old position of the pointer after another program has moved it")
def test_a_click_captures_the_pointer_and_escape_frees_it_and_still_reaches_the_game(editor, qtbot):
    editor.enter("input.sprint.keys", "Escape")
    editor.press("F5")
    view, game = editor.window.game_view, editor.session.play_mode.run.game
    xdotool("mousemove", *view.mapToGlobal(view.rect().center()).toTuple(), "click", 1)
    qtbot.waitUntil(lambda: view.pointer_lock.is_captured)
    for count in range(1, 9):  # further than the view is wide
        xdotool("mousemove_relative", 120, 0)
        qtbot.waitUntil(lambda count=count: editor.node("%Controller").yaw == pytest.approx(-0.0028 * 120 * count))
    assert view.rect().contains(view.mapFromGlobal(QCursor.pos()))
    QTest.keyPress(view, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: game.input.is_pressed("sprint"))
    assert not view.pointer_lock.is_captured


_CORE_GRAPHICS = """
typedef struct { double x, y; } CGPoint;
double calls[8];
int count;
int CGWarpMouseCursorPosition(CGPoint point) { calls[count++] = point.x; calls[count++] = point.y; return 0; }
int CGAssociateMouseAndMouseCursorPosition(int connected) { calls[count++] = connected; return 0; }
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="it compiles a stand-in for CoreGraphics")
def test_a_mac_warps_the_pointer_through_core_graphics(qtbot, on_system, monkeypatch, tmp_path):
    library = str(tmp_path / "CoreGraphics.so")
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=_CORE_GRAPHICS.encode(), check=True)
    stand_in = ctypes.CDLL(library)
    monkeypatch.setattr(platform_pointer, "_core_graphics", lambda: stand_in)
    on_system("darwin")
    qtbot.addWidget(widget := QWidget())
    widget.setGeometry(100, 100, 300, 300)
    widget.show()
    lock, start, centre = PointerLock(widget), QCursor.pos(), widget.mapToGlobal(widget.rect().center())
    lock.capture()
    lock.relative_motion(centre + QPoint(140, 0))
    assert lock.relative_motion(centre + QPoint(3, 1)) == QPoint(3, 1)  # the warp itself makes no event
    lock.release()
    assert list((ctypes.c_double * 8).in_dll(stand_in, "calls")) == [*centre.toTuple(), 1, *start.toTuple(), 1, 0, 0]
    assert QCursor.pos() == start
