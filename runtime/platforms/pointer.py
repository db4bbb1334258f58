"""Moving the mouse pointer."""

import ctypes
import functools
from collections.abc import Callable

from diorama.runtime.platforms import system

_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


def warp_pointer(x: int, y: int, set_position: Callable[[int, int], None]) -> None:
    """Moves the pointer to a place on the screen. `set_position` is `QCursor.setPos`.

    On macOS, that would post a mouse event, which needs the Accessibility permission. A warp needs none.
    """
    if system.NAME != "darwin":
        set_position(x, y)
        return
    _core_graphics().CGWarpMouseCursorPosition(_CGPoint(x, y))
    _core_graphics().CGAssociateMouseAndMouseCursorPosition(True)  # or the mouse is ignored for 0.25 s after a warp


@functools.cache
def _core_graphics() -> ctypes.CDLL:
    return ctypes.CDLL(_CORE_GRAPHICS)
