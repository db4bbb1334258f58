"""The state of one press-and-drag aiming gesture. Offsets are in pixels from the button."""

import math
from typing import Literal

_TAP_SLOP = 10
_TOUCH_DOWN_SLOP = 28  # larger at first, since a finger slides as it lands
_TOUCH_DOWN_SECONDS = 0.18
CENTRE_RING_FRACTION = 0.25  # within this fraction of the radius, the knob counts as back on the button


class AimGesture:
    def __init__(self, radius: float, centre_cancels: bool = False) -> None:
        self.radius = radius
        self.knob_offset = (0.0, 0.0)  # the knob's offset from the centre, as a fraction of the radius
        self.has_dragged = False
        self._centre_cancels = centre_cancels
        self._is_over_cancel = False

    @property
    def aiming(self) -> bool:
        return self.outcome == "cast"

    @property
    def cancelling(self) -> bool:
        return self.outcome == "cancel"

    @property
    def outcome(self) -> Literal["tap", "cast", "cancel"]:
        """What releasing the button now would do."""
        if self._is_over_cancel:
            return "cancel"
        if self.has_dragged and math.hypot(*self.knob_offset) > CENTRE_RING_FRACTION:
            return "cast"
        return "cancel" if self.has_dragged and self._centre_cancels else "tap"

    def move(self, offset: tuple[float, float], is_over_cancel: bool, seconds_held: float) -> None:
        distance = math.hypot(*offset)
        self.has_dragged |= distance > (_TOUCH_DOWN_SLOP if seconds_held < _TOUCH_DOWN_SECONDS else _TAP_SLOP)
        self.knob_offset = (offset[0] / max(distance, self.radius), offset[1] / max(distance, self.radius))
        self._is_over_cancel = is_over_cancel


def range_fraction(distance: float) -> float:
    """Maps the knob's distance from the centre to a fraction of the range: 0 at the centre ring and 1 at the rim."""
    return min(max((distance - CENTRE_RING_FRACTION) / (1 - CENTRE_RING_FRACTION), 0.0), 1.0)
