"""Each system's display."""

import os

from diorama.runtime.platforms import system


def has_display() -> bool:
    return system.NAME != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def prefer_x11() -> None:
    """Has Qt use X11 where there is a choice. Wayland lets no program move the pointer, as mouse look must."""
    if system.NAME == "linux" and os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")
