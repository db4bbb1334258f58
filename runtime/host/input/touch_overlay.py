"""Shows the on-screen controls over a game view, and passes Qt's touch events to them."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QEventPoint, QInputDevice, QMouseEvent, QPainter, QPaintEvent, QPen, QTouchEvent
from PySide6.QtWidgets import QWidget

from diorama.runtime.behaviors.player.aim import DragAimBehavior
from diorama.runtime.behaviors.player.aim_gesture import AimGesture
from diorama.runtime.game import Game
from diorama.runtime.input.devices import clamped_sum
from diorama.runtime.input.events import InputEvent, Stick
from diorama.runtime.input.touch import TouchCircle, TouchControl, TouchInput

_MOUSE_FINGER = -1
_MOUSE_STATES = {
    QEvent.Type.MouseMove: QEventPoint.State.Updated,
    QEvent.Type.MouseButtonRelease: QEventPoint.State.Released,
}
_KNOB_RADIUS_FRACTION = 0.42
_OUTLINE_COLOR = QColor(255, 255, 255, 150)
_FILL_COLOR = QColor(16, 19, 26, 110)
_PRESSED_COLOR = QColor(255, 255, 255, 130)
_CANCEL_COLOR = QColor(235, 70, 70, 200)


def is_touch_only_device() -> bool:
    kinds = {device.type() for device in QInputDevice.devices()}
    return QInputDevice.DeviceType.TouchScreen in kinds and QInputDevice.DeviceType.Mouse not in kinds


class TouchOverlay(QWidget):
    """Draws the on-screen controls, from the first touch onward.

    With touch emulation they are always shown, and the left mouse button acts as a finger.
    """

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.touch_input = TouchInput({})
        self.emulates_touch = False
        self._view = view
        self._game: Game | None = None
        self._aim_behaviors: dict[str, DragAimBehavior] = {}
        self._has_seen_touch = is_touch_only_device()
        self.hide()

    def set_game(self, game: Game | None) -> None:
        self._game = game
        self._aim_behaviors = {}
        self.touch_input = TouchInput(game.tree.settings["input"] if game else {})
        self.update_layout()

    def set_touch_emulation(self, by_mouse: bool) -> None:
        self.cancel_touches()
        self.emulates_touch = by_mouse
        self.update_layout()

    def update_layout(self) -> None:
        self.resize(self._view.size())
        self.touch_input.lay_out((self.width(), self.height()))
        self.setVisible(bool(self.touch_input.controls) and (self.emulates_touch or self._has_seen_touch))

    def handle_event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.TouchCancel:
            self.cancel_touches()
        elif isinstance(event, QTouchEvent):
            self._has_seen_touch = True
            for point in event.points():
                self._send(self._touch_point_events(point.id(), point.state(), point.position()))
        elif isinstance(event, QMouseEvent) and self.emulates_touch:
            if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton):
                state = _MOUSE_STATES.get(event.type(), QEventPoint.State.Pressed)
                self._send(self._touch_point_events(_MOUSE_FINGER, state, event.position()))
        else:
            return False
        self.update_layout()
        return True

    def cancel_touches(self) -> None:
        self._send(self.touch_input.cancel_all())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for control in self.touch_input.controls:
                aimer = self._aim_behaviors.get(control.action) if control.finger is not None else None
                if aimer and aimer.gesture and aimer.gesture.has_dragged:
                    self._paint_aim(painter, control, aimer.gesture)
                elif control.is_stick:
                    _paint_knob(painter, control.circle, control.offset, control.circle.radius * _KNOB_RADIUS_FRACTION)
                else:
                    _paint_circle(
                        painter,
                        control.circle,
                        _FILL_COLOR if control.finger is None else _PRESSED_COLOR,
                        control.action,
                    )

    def _touch_point_events(self, finger: int, state: QEventPoint.State, position: QPointF) -> Iterator[InputEvent]:
        if state == QEventPoint.State.Pressed and self._game:
            behaviors = (node.behavior for node in self._game.tree.nodes.values() if not node.is_template)
            self.touch_input.aim_actions = self._aim_behaviors = {
                it.action: it for it in behaviors if isinstance(it, DragAimBehavior)
            }
            yield from self.touch_input.press(finger, (position.x(), position.y()))
        else:
            yield from self.touch_input.move(finger, (position.x(), position.y()))
        if state == QEventPoint.State.Released:
            yield from self.touch_input.release(finger)

    def _send(self, events: Iterable[InputEvent]) -> None:
        for event in events:
            if self._game:
                self._game.input.send(event)
        self.update()

    def _paint_aim(self, painter: QPainter, control: TouchControl, gesture: AimGesture) -> None:
        _paint_knob(
            painter, control.circle._replace(radius=gesture.radius), control.offset, control.circle.radius * 0.7
        )
        _paint_circle(
            painter, self.touch_input.cancel_zone, _CANCEL_COLOR if gesture.cancelling else _FILL_COLOR, "cancel"
        )


def _paint_knob(painter: QPainter, base: TouchCircle, offset: Stick, radius: float) -> None:
    x, y = base.centre
    tilt_x, tilt_y = clamped_sum([(offset[0] / base.radius, offset[1] / base.radius)])
    _paint_circle(painter, base, _FILL_COLOR)
    _paint_circle(painter, TouchCircle((x + tilt_x * base.radius, y + tilt_y * base.radius), radius), _PRESSED_COLOR)


def _paint_circle(painter: QPainter, disc: TouchCircle, fill: QColor, text: str = "") -> None:
    (x, y), radius = disc
    box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(_OUTLINE_COLOR, 2))
    painter.setBrush(fill)
    painter.drawEllipse(box)
    painter.setPen(Qt.GlobalColor.white)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) - 8)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitted)
