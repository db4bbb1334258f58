"""Tells when a character lands and takes a step, from how it has moved."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Number

FOOT_SIGNALS = ("jumped", "landed", "footstep")

_MIN_AIR_SECONDS = 0.1  # a shorter time off the ground is a bump or a stair
_STILL_STRIDES_PER_SECOND = 0.05


def stride_field(default: float, unit: str) -> Number:
    help = "How far it walks from one footstep signal to the next."
    return Number(default, help, unit=unit, positive=True, step=default / 100, incanto=Incanto.NO)


class Footfalls:
    """Sends a controller's `jumped`, `landed` and `footstep`.

    A signal is sent only if something listens, so footsteps do not fill the log of a game that does not use them.
    """

    def __init__(self, controller: Node) -> None:
        self._controller = controller
        self._air_seconds = 0.0
        self._fall_speed = 0.0
        self._strides = 0.5

    def jump(self) -> None:
        self._send("jumped")

    def fly(self, dt: float, fall_speed: float) -> None:
        self._air_seconds += dt
        self._fall_speed = max(fall_speed, 0.0)

    def hold_on(self) -> None:
        """For a step on a ladder, which ends a fall without a landing."""
        self._air_seconds = 0.0

    def walk(self, dt: float, strides_per_second: float) -> None:
        if self._air_seconds >= _MIN_AIR_SECONDS:
            self._strides = 0.0
            self._send("landed", self._fall_speed)
        self._air_seconds = 0.0
        if strides_per_second < _STILL_STRIDES_PER_SECOND:
            self._strides = 0.5  # the first step from standing is a short one
        elif (strides := self._strides + strides_per_second * dt) < 1:
            self._strides = strides
        else:
            self._strides = strides % 1
            self._send("footstep")

    def _send(self, signal: str, *arguments: float) -> None:
        controller = self._controller
        if controller.tree.connections.is_connected(controller, signal) and not self._is_sent_by_script(signal):
            controller.emit(signal, *arguments)

    def _is_sent_by_script(self, signal: str) -> bool:
        """A script that declares a signal of the same name sends it itself, and it must not come twice."""
        signals, behavior = type(self._controller).signals, self._controller.behavior
        inherited = int("movementStateChanged" in signals)  # a subclass may have replaced the list, or added to it
        return signals.count(signal) > inherited or bool(behavior and signal in behavior.signals)
