"""The dialog in which a player rebinds keys and gamepad buttons."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.host.input.rebind_button import RebindButton
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.input.key_labels import chord_label
from diorama.runtime.input.keymap import Keymap
from diorama.runtime.scene.fields.key_codes import Chord

_Buttons = QDialogButtonBox.StandardButton
_ROW_HEIGHT = 34
_MAX_VISIBLE_ROWS = 14


class RebindDialog(QDialog):
    def __init__(self, parent: QWidget, keymap: Keymap) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Controls")
        self._keymap = keymap
        self.buttons: dict[tuple[ActionSlot, bool], RebindButton] = {}
        self._extra_key_labels: dict[ActionSlot, QLabel] = {}
        help_text = "Click a control, then press its new key or button. Changes are saved at once."
        self.message = _label("\n".join([help_text, *gamepads().unmapped_warnings]))
        self.message.setWordWrap(True)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setWidget(self._build_table())
        button_box = QDialogButtonBox(_Buttons.RestoreDefaults | _Buttons.Close)
        button_box.rejected.connect(self.reject)
        button_box.button(_Buttons.RestoreDefaults).clicked.connect(self._reset)
        layout = QVBoxLayout(self)
        for widget in (scroller, self.message, button_box):
            layout.addWidget(widget)
        self._show_keys()
        self.resize(620, 130 + _ROW_HEIGHT * min(len(self._extra_key_labels) + 1, _MAX_VISIBLE_ROWS))

    def _build_table(self) -> QWidget:
        table = QWidget()
        grid = QGridLayout(table)
        for column, title in enumerate(("Action", "Keyboard and mouse", "Gamepad", "Also")):
            heading = _label(title)
            grid.addWidget(heading, 0, column)
            heading.setEnabled(False)
            grid.setColumnStretch(column, 3 if column in (1, 2) else 2)
        for row, slot in enumerate(self._keymap.bindings, start=1):
            grid.addWidget(_label(str(slot)), row, 0)
            for on_pad in (False, True):
                button = self.buttons[slot, on_pad] = RebindButton(on_pad)
                button.setObjectName("button")
                button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                button.captured.connect(partial(self._bind, slot))
                grid.addWidget(button, row, 2 if on_pad else 1)
            self._extra_key_labels[slot] = _label("")
            grid.addWidget(self._extra_key_labels[slot], row, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        return table

    def _bind(self, slot: ActionSlot, chord: Chord) -> None:
        unbound = self._keymap.bind(slot, chord)
        name = chord_label(chord)
        if unbound is None:
            self.message.setText(f"{name} belongs to the menus.")
        elif unbound:
            self.message.setText(f"{name} is now {slot}. It was taken from {', '.join(map(str, unbound))}.")
        else:
            self.message.setText(f"{name} is now {slot}.")
        self._show_keys()

    def _reset(self) -> None:
        self._keymap.reset()
        self.message.setText("The controls are the game's own again.")
        self._show_keys()

    def _show_keys(self) -> None:
        for slot, others in self._extra_key_labels.items():
            keys = [self._keymap.keys_for(slot, on_pad) for on_pad in (False, True)]
            for on_pad, chords in zip((False, True), keys, strict=True):
                self.buttons[slot, on_pad].set_caption(chord_label(chords[0]) if chords else "—")
            others.setText(", ".join(map(chord_label, [*keys[0][1:], *keys[1][1:], *self._keymap.fixed_for(slot)])))


def _label(text: str) -> QLabel:
    return QLabel(text, textFormat=Qt.TextFormat.PlainText)
