"""The place of a key, from the events that each system gives."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from diorama.runtime.host.input.key_mapping import key_code

Key = Qt.Key


@pytest.mark.parametrize(
    ("platform", "key", "text", "scan_code", "virtual_key", "code"),
    [
        ("linux", Key.Key_Z, "z", 25, 122, "KeyW"),  # AZERTY
        ("win32", Key.Key_Z, "z", 17, 90, "KeyW"),
        ("darwin", Key.Key_Z, "z", 0, 0x0D, "KeyW"),
        ("darwin", Key.Key_Q, "q", 0, 0x00, "KeyA"),
        ("darwin", Key.Key_A, "a", 0, 0x00, "KeyA"),
        ("darwin", ord("Ф"), "ф", 0, 0x00, "KeyA"),
        ("darwin", Key.Key_Exclam, "!", 0, 0x12, "Digit1"),  # let go of under Shift
        ("darwin", Key.Key_Percent, "%", 0, 0x17, "Digit5"),
        ("darwin", Key.Key_Period, ".", 0, 0x2F, "Period"),
        ("darwin", Key.Key_Space, " ", 0, 0x31, "Space"),
        ("darwin", Key.Key_Control, "", 0, 0x37, "MetaLeft"),  # Command
        ("darwin", Key.Key_Meta, "", 0, 0x3B, "ControlLeft"),
        ("darwin", Key.Key_Meta, "", 0, 0x00, "ControlLeft"),
        ("darwin", Key.Key_7, "7", 0, 0x59, "Numpad7"),
        ("darwin", Key.Key_Left, "", 0, 0x7B, "ArrowLeft"),
    ],
)
def test_a_key_is_known_by_its_place(on_system, platform, key, text, scan_code, virtual_key, code):
    event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.NoModifier, scan_code, virtual_key, 0, text)
    on_system(platform)
    assert key_code(event) == code
