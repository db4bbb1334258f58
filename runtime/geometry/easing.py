"""The easing curves. Each turns a share of the time, from 0 to 1, into a share of the way."""

from collections.abc import Callable

EASING_CURVES: dict[str, Callable[[float], float]] = {
    "easeInOut": lambda t: t * t * (3 - 2 * t),
    "linear": lambda t: t,
    "easeIn": lambda t: t * t,
    "easeOut": lambda t: t * (2 - t),
}
