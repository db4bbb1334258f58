"""The HUD's interactive widgets. None takes keyboard focus, which stays with the game."""

from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QEnterEvent, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QSlider, QToolButton, QVBoxLayout, QWidget

from diorama.runtime.host.hud.art import draw_nine_patch
from diorama.runtime.host.hud.widgets import HudWidget
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.dialogue import MAX_CHOICES, DialogueLine
from diorama.runtime.nodes.hud.settings import UiMuteToggle

W = TypeVar("W", bound=QWidget)

_SETTING_WIDTH = 280
_DIALOGUE_WIDTH = 620


def configure_hud_widget(widget: W, name: str = "") -> W:
    widget.setObjectName(name)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if isinstance(widget, QLabel):
        widget.setTextFormat(Qt.TextFormat.PlainText)
    return widget


def _set_style_flag(widget: QWidget, name: str, is_on: bool) -> None:
    """Sets a property that hud.qss selects by."""
    if bool(widget.property(name)) != is_on:
        widget.setProperty(name, is_on)
        widget.style().polish(widget)
        widget.update()


class _FramedWidget(HudWidget):
    frame: QWidget
    _has_own_font = False

    def set_frame(self, frame: W) -> W:
        self.frame = frame
        QVBoxLayout(self).addWidget(frame)
        self.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        return frame

    def apply_font(self) -> None:
        """Gives each part the node's font. Under a style sheet, a widget does not inherit its parent's."""
        if (file := self.node.shown_font) or self._has_own_font:
            for part in self.frame.findChildren(QWidget):
                part.setFont(self.in_own_face(QFont()))
        self._has_own_font = file is not None

    def report_hover(self, *choice: int) -> None:
        self.context.call_handler(self.node.hud_chain[-1], "pointAt", self.node.path, *choice)


class _ControlWidget(_FramedWidget):
    def refresh(self, focused: Node | None) -> bool:
        self.frame.setEnabled(self.node.enabled)
        _set_style_flag(self.frame, "focused", focused is self.node)
        return super().refresh(focused)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.report_hover()


class HudButtonWidget(_ControlWidget):
    def build(self) -> None:
        self.button = self.set_frame(configure_hud_widget(QPushButton(), "control"))
        self.button.clicked.connect(lambda: self.context.call_handler(self.node, "press"))

    def refresh(self, focused: Node | None) -> bool:
        self.button.setText(self.node.translate(self.node.text).replace("&", "&&"))
        self.button.setFont(self.sized_font(self.node.size))
        _set_style_flag(self.button, "hasImage", self.node.image_file.value is not None)
        return super().refresh(focused)

    def paintEvent(self, event: QPaintEvent) -> None:
        if image := self.node.image_file.value:
            with QPainter(self) as painter:
                painter.setOpacity(1.0 if self.node.enabled else 0.5)
                draw_nine_patch(painter, self.rect(), image, self.node.image_border)


class _SettingWidget(_ControlWidget):
    def build(self) -> None:
        self.label = configure_hud_widget(QLabel())
        self.row = QHBoxLayout(self.set_frame(configure_hud_widget(QFrame(), "setting")))
        self.row.setContentsMargins(10, 5, 8, 5)
        self.row.addWidget(self.label, 1)

    def refresh(self, focused: Node | None) -> bool:
        self.apply_font()
        self.label.setText(self.node.shown_label)
        self.frame.setMinimumWidth(round(self.node.values.get("width", _SETTING_WIDTH)))
        return super().refresh(focused)


class HudSliderWidget(_SettingWidget):
    def build(self) -> None:
        super().build()
        self.slider = configure_hud_widget(QSlider(Qt.Orientation.Horizontal))
        self.slider.setMaximum(100)
        self.slider.actionTriggered.connect(self._on_slider_moved)
        self.row.addWidget(self.slider, 2)

    def refresh(self, focused: Node | None) -> bool:
        if not self.slider.isSliderDown():
            self.slider.setValue(round(self.node.value * 100))
        return super().refresh(focused)

    def _on_slider_moved(self) -> None:
        self.context.call_handler(self.node, "setValue", self.slider.sliderPosition() / 100)


class HudSelectWidget(_SettingWidget):
    """Shows a setting that has a list of options. A toggle is shown as a list of two."""

    def build(self) -> None:
        super().build()
        self.value = configure_hud_widget(QLabel(alignment=Qt.AlignmentFlag.AlignCenter))
        self.value.setMinimumWidth(64)
        self.arrows = {direction: configure_hud_widget(QToolButton()) for direction in (-1, 1)}
        for direction, arrow in self.arrows.items():
            arrow.setText("‹" if direction < 0 else "›")
            arrow.clicked.connect(partial(self._step, direction))
        for widget in (self.arrows[-1], self.value, self.arrows[1]):
            self.row.addWidget(widget)

    def refresh(self, focused: Node | None) -> bool:
        options = {False: "Off", True: "On"} if isinstance(self.node, UiMuteToggle) else self.node.options
        self.value.setText(options[self.node.value])
        return super().refresh(focused)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.context.call_handler(self.node, "press")

    def _step(self, direction: int) -> None:
        if isinstance(self.node, UiMuteToggle):
            self.context.call_handler(self.node, "press")
        else:
            self.context.call_handler(self.node, "step", direction)


class HudDialogueWidget(_FramedWidget):
    def build(self) -> None:
        self.speaker = configure_hud_widget(QLabel(), "speaker")
        self.text = configure_hud_widget(QLabel(wordWrap=True))
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.choices = [configure_hud_widget(QPushButton(), "control") for _ in range(MAX_CHOICES)]
        column = QVBoxLayout(self.set_frame(configure_hud_widget(QFrame(), "dialogue")))
        column.setContentsMargins(18, 12, 18, 14)
        for widget in (self.speaker, self.text, *self.choices):
            column.addWidget(widget)
        for index, button in enumerate(self.choices):
            button.clicked.connect(partial(self._choose, index))
            button.installEventFilter(self)

    def refresh(self, focused: Node | None) -> bool:
        line = DialogueLine(self.node.name, "What is said shows here.") if self.context.is_preview else self.node.line
        if not line:
            return False
        self.apply_font()
        width = min(_DIALOGUE_WIDTH, self.context.view.width() - 32)
        self.frame.setFixedWidth(width)
        self.speaker.setText(line.speaker)
        self.speaker.setVisible(bool(line.speaker))
        self.text.ensurePolished()
        self.text.setText(line.text)
        self.text.setMinimumHeight(0)
        self.text.setFixedHeight(self.text.heightForWidth(width - 36))  # so that it does not grow as it is typed
        self.text.setText(line.text if self.context.is_preview else self.node.shown_text)
        for index, button in enumerate(self.choices):
            has_choice = index < len(self.node.choices)
            button.setVisible(has_choice)
            button.setText(self.node.choices[index].replace("&", "&&") if has_choice else "")
            _set_style_flag(button, "focused", index == self.node.highlighted)
        return super().refresh(focused)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter and isinstance(watched, QPushButton):
            self.report_hover(self.choices.index(watched))
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.context.call_handler(self.node, "advance")

    def _choose(self, index: int) -> None:
        self.context.call_handler(self.node, "choose", index)
