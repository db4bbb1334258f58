"""The card at the foot of the viewport that shows a tool's choice of shapes, and its other options."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QToolButton, QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.editor.tools.tool import ShapeChoice, ToolOption
from diorama.panels.theme import icon
from diorama.panels.viewport.tool_options import option_editors
from diorama.panels.widgets.common import configured

_MARGIN_PIXELS = 8
_BUTTON_PIXELS = 52


class ShapeCard(QFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="shapeCard", visible=False)
        self._session = session
        self._shown: object = None
        self.buttons: dict[str, QToolButton] = {}
        self.editors: dict[str, QWidget] = {}
        layout = configured(QVBoxLayout(self), spacing=0, sizeConstraint=QLayout.SizeConstraint.SetFixedSize)
        layout.setContentsMargins(4, 4, 4, 4)
        self._option_row, self._button_row = configured(QHBoxLayout(), spacing=12), configured(QHBoxLayout(), spacing=2)
        self._option_row.addStretch(1)
        layout.addLayout(self._option_row)  # above, so that the buttons stay put as options come and go
        layout.addLayout(self._button_row)
        toolbox = session.toolbox
        for signal in (toolbox.changed, toolbox.options_changed, session.scenes.switched, session.play_mode.changed):
            signal.connect(self._refresh)
        for watched in (self, parent):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and (parent := self.parentWidget()):
            self.move((parent.width() - self.width()) // 2, parent.height() - self.height() - _MARGIN_PIXELS)
        return False

    def _refresh(self) -> None:
        session = self._session
        options = [] if session.play_mode.run else session.toolbox.current.options(session.scenes.current)
        choice = next((it for it in options if isinstance(it.field, ShapeChoice)), None)
        if choice and (shown := [it.field for it in options]) != self._shown:
            self._shown = shown
            self._rebuild(choice, [it for it in options if it is not choice])
        for name, button in self.buttons.items():
            button.setChecked(choice is not None and name == choice.value)
        self.setVisible(choice is not None)
        self.raise_()

    def _rebuild(self, choice: ToolOption, others: list[ToolOption]) -> None:
        assert isinstance(choice.field, ShapeChoice)
        for widget in (*self.buttons.values(), *self.editors.values()):
            widget.hide()
            widget.deleteLater()
        self.editors = option_editors(others, self._session.toolbox)
        self._option_row.setContentsMargins(*((4, 2, 4, 6) if self.editors else (0, 0, 0, 0)))
        for index, editor in enumerate(self.editors.values()):
            self._option_row.insertWidget(index, editor)
        self.buttons = {}
        for name, icon_name in choice.field.icons.items():
            button = self.buttons[name] = configured(
                QToolButton(), text=name.title(), icon=icon(f"mdi6.{icon_name}"), checkable=True
            )
            configured(button, iconSize=QSize(20, 20), focusPolicy=Qt.FocusPolicy.NoFocus, minimumWidth=_BUTTON_PIXELS)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.clicked.connect(partial(self._choose, choice, name))
            self._button_row.addWidget(button)

    def _choose(self, choice: ToolOption, name: str) -> None:
        choice.set(name)
        self._session.toolbox.options_changed.emit()
