"""A program that sends real key and mouse input on Windows. It takes the commands of xdotool that the tests use."""

import ctypes
import re
import sys
import time

_NAMED_KEYS = {"shift": 0x10, "ctrl": 0x11, "alt": 0x12, "Delete": 0x2E}
_EXTENDED_KEYS = {"Delete"}
_KEY_EXTENDED, _KEY_UP = 0x1, 0x2
_MOVE_TO = 0x8001  # in 65,536ths of the screen
_BUTTON_DOWN, _BUTTON_UP = {"1": 0x2, "2": 0x20, "3": 0x8}, {"1": 0x4, "2": 0x40, "3": 0x10}


def send_key(name, flags):
    virtual_key = _NAMED_KEYS.get(name) or ord(name.upper())
    flags |= _KEY_EXTENDED if name in _EXTENDED_KEYS else 0
    user32.keybd_event(virtual_key, user32.MapVirtualKeyW(virtual_key, 0), flags, 0)


def move_to(x, y):
    width, height = user32.GetSystemMetrics(0), user32.GetSystemMetrics(1)
    user32.mouse_event(_MOVE_TO, int((x + 0.5) * 65536 / width), int((y + 0.5) * 65536 / height), 0, 0)


def move_by(right, down):
    """A relative mouse event would be accelerated."""
    position = (ctypes.c_long * 2)()
    user32.GetCursorPos(position)
    move_to(position[0] + right, position[1] + down)


def window_titles():
    window, title = 0, ctypes.create_unicode_buffer(500)
    while window := user32.FindWindowExW(None, window, None, None):
        user32.GetWindowTextW(window, title, len(title))
        yield title.value


def wait_for_window(pattern):
    while not any(re.search(pattern, it) for it in window_titles()):
        time.sleep(0.1)


def send(words):
    for command in words:
        argument = next(words)
        if command in ("key", "keydown"):
            send_key(argument, 0)
        if command in ("key", "keyup"):
            send_key(argument, _KEY_UP)
        if command in ("click", "mousedown"):
            user32.mouse_event(_BUTTON_DOWN[argument], 0, 0, 0, 0)
        if command in ("click", "mouseup"):
            user32.mouse_event(_BUTTON_UP[argument], 0, 0, 0, 0)
        if command == "mousemove":
            move_to(int(argument), int(next(words)))
        if command == "mousemove_relative":
            move_by(int(argument), int(next(words)))
        time.sleep(float(argument) if command == "sleep" else 0.01)


if __name__ == "__main__":
    user32 = ctypes.windll.user32
    user32.SetProcessDPIAware()
    if sys.argv[1] == "search":
        wait_for_window(sys.argv[-1])
    else:
        send(iter(sys.argv[1:]))
