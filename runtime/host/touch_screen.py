"""Shows the on-screen controls over a game view, and passes Qt's touch events to them."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QEventPoint, QInputDevice, QMouseEvent, QPainter, QPaintEvent, QPen, QTouchEvent
from PySide6.QtWidgets import QWidget

from runtime.behaviors.player.aim import Dragged
from runtime.behaviors.player.gesture import AimGesture
from runtime.game import Game
from runtime.input.devices import limited
from runtime.input.events import InputEvent, Stick
from runtime.input.touch import Control, Disc, Fingers

_MOUSE_FINGER = -1
_MOUSE_STATES = {
    QEvent.Type.MouseMove: QEventPoint.State.Updated,
    QEvent.Type.MouseButtonRelease: QEventPoint.State.Released,
}
_KNOB_SHARE = 0.42
_RIM = QColor(255, 255, 255, 150)
_FILL = QColor(16, 19, 26, 110)
_HELD = QColor(255, 255, 255, 130)
_CANCEL = QColor(235, 70, 70, 200)


def has_only_fingers() -> bool:
    kinds = {device.type() for device in QInputDevice.devices()}
    return QInputDevice.DeviceType.TouchScreen in kinds and QInputDevice.DeviceType.Mouse not in kinds


class TouchScreen(QWidget):
    """Draws the on-screen controls, from the first touch onward.

    With touch emulation they are always shown, and the left mouse button acts as a finger.
    """

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.fingers = Fingers({})
        self.by_mouse = False
        self._view = view
        self._game: Game | None = None
        self._aimers: dict[str, Dragged] = {}
        self._is_touched = has_only_fingers()
        self.hide()

    def follow(self, game: Game | None) -> None:
        self._game = game
        self._aimers = {}
        self.fingers = Fingers(game.tree.settings["input"] if game else {})
        self.fit()

    def use_mouse(self, by_mouse: bool) -> None:
        self.let_go()
        self.by_mouse = by_mouse
        self.fit()

    def fit(self) -> None:
        self.resize(self._view.size())
        self.fingers.lay_out((self.width(), self.height()))
        self.setVisible(bool(self.fingers.controls) and (self.by_mouse or self._is_touched))

    def take(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.TouchCancel:
            self.let_go()
        elif isinstance(event, QTouchEvent):
            self._is_touched = True
            for point in event.points():
                self._send(self._moved(point.id(), point.state(), point.position()))
        elif isinstance(event, QMouseEvent) and self.by_mouse:
            if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton):
                state = _MOUSE_STATES.get(event.type(), QEventPoint.State.Pressed)
                self._send(self._moved(_MOUSE_FINGER, state, event.position()))
        else:
            return False
        self.fit()
        return True

    def let_go(self) -> None:
        self._send(self.fingers.let_go())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for control in self.fingers.controls:
                aimer = self._aimers.get(control.action) if control.finger is not None else None
                if aimer and aimer.gesture and aimer.gesture.has_wandered:
                    self._paint_aim(painter, control, aimer.gesture)
                elif control.is_stick:
                    _paint_knob(painter, control.disc, control.offset, control.disc.radius * _KNOB_SHARE)
                else:
                    _paint_disc(painter, control.disc, _FILL if control.finger is None else _HELD, control.action)

    def _moved(self, finger: int, state: QEventPoint.State, position: QPointF) -> Iterator[InputEvent]:
        if state == QEventPoint.State.Pressed and self._game:
            behaviors = (node.behavior for node in self._game.tree.nodes.values() if not node.is_template)
            self.fingers.aimed = self._aimers = {it.action: it for it in behaviors if isinstance(it, Dragged)}
            yield from self.fingers.down(finger, (position.x(), position.y()))
        else:
            yield from self.fingers.move(finger, (position.x(), position.y()))
        if state == QEventPoint.State.Released:
            yield from self.fingers.up(finger)

    def _send(self, events: Iterable[InputEvent]) -> None:
        for event in events:
            if self._game:
                self._game.input.send(event)
        self.update()

    def _paint_aim(self, painter: QPainter, control: Control, gesture: AimGesture) -> None:
        _paint_knob(painter, control.disc._replace(radius=gesture.radius), control.offset, control.disc.radius * 0.7)
        _paint_disc(painter, self.fingers.cancel_zone, _CANCEL if gesture.cancelling else _FILL, "cancel")


def _paint_knob(painter: QPainter, base: Disc, offset: Stick, radius: float) -> None:
    x, y = base.centre
    tilt_x, tilt_y = limited([(offset[0] / base.radius, offset[1] / base.radius)])
    _paint_disc(painter, base, _FILL)
    _paint_disc(painter, Disc((x + tilt_x * base.radius, y + tilt_y * base.radius), radius), _HELD)


def _paint_disc(painter: QPainter, disc: Disc, fill: QColor, text: str = "") -> None:
    (x, y), radius = disc
    box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(_RIM, 2))
    painter.setBrush(fill)
    painter.drawEllipse(box)
    painter.setPen(Qt.GlobalColor.white)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) - 8)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitted)
