"""One press of a button that is dragged to aim. Offsets are pixels from the button."""

import math
from typing import Literal

_TAP_SLOP = 10
_LANDING_SLOP = 28  # a hard press slides as it lands
_LANDING_SECONDS = 0.18
CENTRE_SHARE = 0.25  # of the radius: the ring in which the knob is back on the button


class AimGesture:
    def __init__(self, radius: float, centre_cancels: bool = False) -> None:
        self.radius = radius
        self.share = (0.0, 0.0)  # where the knob is, at most 1 from the middle
        self.has_wandered = False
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
        """What letting go now would be."""
        if self._is_over_cancel:
            return "cancel"
        if self.has_wandered and math.hypot(*self.share) > CENTRE_SHARE:
            return "cast"
        return "cancel" if self.has_wandered and self._centre_cancels else "tap"

    def move(self, offset: tuple[float, float], is_over_cancel: bool, seconds_held: float) -> None:
        distance = math.hypot(*offset)
        self.has_wandered |= distance > (_LANDING_SLOP if seconds_held < _LANDING_SECONDS else _TAP_SLOP)
        self.share = (offset[0] / max(distance, self.radius), offset[1] / max(distance, self.radius))
        self._is_over_cancel = is_over_cancel


def spot_reach(share: float) -> float:
    """The part of its range that a knob this far out stands for: none at the centre ring's edge, and all at the rim."""
    return min(max((share - CENTRE_SHARE) / (1 - CENTRE_SHARE), 0.0), 1.0)
