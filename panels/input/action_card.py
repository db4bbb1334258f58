"""The card for one input action, with its name, its live value and a button for each binding."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QWidget

from diorama.editor.operations import input_actions
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.panels.widgets.common import configured, hbox, icon_button, menu_button, set_style_properties
from diorama.panels.widgets.flow_layout import FlowLayout
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.host.input.rebind_button import RebindButton
from diorama.runtime.input.bindings import ActionSlot, Bindings, conflicting_slots, default_gamepad_bindings
from diorama.runtime.input.events import Stick
from diorama.runtime.input.key_labels import chord_label
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.key_codes import Chord
from diorama.runtime.scene.scene_settings import MAX_PADS

ApplyChange = Callable[..., None]  # takes a function of input_actions, then its arguments after the edited scene

_PLAIN = Qt.TextFormat.PlainText


class ActionMeter(QWidget):
    """Shows an action's live value: a filled circle for a button, and a dot in a ring for a vector."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(26, 26)
        self.value: float | Stick = 0

    def show_value(self, value: float | Stick) -> None:
        if value != self.value:
            self.value = value
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, value = QRectF(self.rect()).center(), self.value
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(COLORS["line"]))
            painter.setBrush(QColor(COLORS["field"]))
            painter.drawEllipse(centre, 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(COLORS["off" if value in (0, (0, 0)) else "go"]))
            if isinstance(value, tuple):
                painter.drawEllipse(centre + QPointF(*value) * 8, 4, 4)
            else:
                painter.drawEllipse(centre, 11 * value, 11 * value)


class ActionCard(QWidget):
    def __init__(self, name: str, action: Values, bindings: Bindings, change: ApplyChange, origin: str = "") -> None:
        """`origin` says whether the action is the scene's or its project's."""
        super().__init__()
        self.extra_options: dict[str, Callable[[], None]] = {}
        self.origin = configured(QLabel(origin), objectName="dim", visible=False)
        self._name, self._action, self._apply_change = name, action, change
        self.meter, self.name = ActionMeter(), LineEdit()
        self.chips: dict[tuple[ActionSlot, Chord | None], RebindButton] = {}
        self.name.setObjectName("name")
        self.name.show_text(name)
        self.name.committed.connect(partial(change, input_actions.rename_action, name))
        self.options = menu_button(
            "dots-vertical", "Options, such as its touch control and its gamepad", self._fill_options
        )
        self.remove = icon_button("delete-outline", "Remove", partial(change, input_actions.remove_action, name))
        grid = configured(QGridLayout(self), spacing=4)
        grid.setContentsMargins(0, 6, 0, 4)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(0, 36)
        grid.addWidget(self.meter, 0, 0)
        grid.addLayout(hbox(self.name, self.origin, self.options, self.remove), 0, 1)
        self.origin.setVisible(bool(origin))
        self.origin.setContentsMargins(6, 0, 2, 0)
        implied = default_gamepad_bindings(bindings)
        conflicts = []
        for slot in (it for it in bindings if it.action == name):
            row, chips = grid.rowCount(), FlowLayout()
            grid.addWidget(
                configured(QLabel(slot.direction), objectName="dim", minimumHeight=22),
                row,
                0,
                Qt.AlignmentFlag.AlignTop,
            )
            grid.addLayout(chips, row, 1)
            for chord in dict.fromkeys(bindings[slot]):
                chip = self._create_chip(slot, chord, "Click to replace this binding. Right-click to remove it.")
                chips.addWidget(chip)
                if others := ", ".join(map(str, conflicting_slots(bindings, slot, chord))):
                    set_style_properties(chip, shared=True)
                    conflicts.append(f"{chord_label(chord)} is also on {others}.")
            if slot in implied:
                chip = self._create_chip(
                    slot, implied[slot], "The default gamepad binding. It applies until you add one."
                )
                chips.addWidget(chip)
                set_style_properties(chip, implied=True)
            chips.addWidget(self._create_chip(slot, None, "Click, then press a key or a button, or tilt a stick."))
        self.conflicts = configured(
            QLabel("\n".join(conflicts)), objectName="caution", wordWrap=True, textFormat=_PLAIN
        )
        grid.addWidget(self.conflicts, grid.rowCount(), 1)
        self.conflicts.setVisible(bool(conflicts))
        grid.setRowStretch(grid.rowCount(), 1)

    def _create_chip(self, slot: ActionSlot, chord: Chord | None, tip: str) -> RebindButton:
        chip = self.chips[slot, chord] = configured(RebindButton(takes_escape=True), objectName="chip")
        chip.set_caption(
            chord_label(chord).replace("Left stick", "L stick").replace("Right stick", "R stick") if chord else "+"
        )
        if chord and chord.is_on_pad:  # or pad A would look like the key A
            chip.setIcon(icon("mdi6.gamepad-variant", "dim"))
            chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        chip.setToolTip(plain_tooltip(tip))
        rebind = partial(self._apply_change, input_actions.rebind, slot, chord)
        chip.captured.connect(rebind)
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.customContextMenuRequested.connect(lambda _: None if chip.capture else rebind(None))
        return chip

    def _fill_options(self, menu: QMenu) -> None:
        def add_option(text: str, option: str, value: object, is_on: object) -> None:
            entry = menu.addAction(
                text, partial(self._apply_change, input_actions.set_action_option, self._name, option, value)
            )
            configured(entry, checkable=True, checked=bool(is_on))

        for text, run in self.extra_options.items():
            menu.addAction(text, run)
        menu.addSeparator()
        control = "button" if self._action["type"] == "button" else "joystick"
        has_touch_control = self._action["touch"]
        add_option(f"On-Screen {control.title()}", "touch", "" if has_touch_control else control, has_touch_control)
        menu.addSeparator()
        for pad in range(MAX_PADS + 1):
            add_option(f"Only Pad {pad}" if pad else "Any Pad", "pad", pad, pad == self._action["pad"])
