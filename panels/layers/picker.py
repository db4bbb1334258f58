"""The pop-up in which layers are ticked, added and renamed."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QFrame, QLabel, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from diorama.panels.theme import icon, plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import CheckBox, configured, hbox, icon_button
from diorama.panels.widgets.line_edit import LineEdit

_WIDTH = 280
_ROW_HEIGHT = 26
_MAX_VISIBLE_ROWS = 14
_NAME_WIDTH = 150


class LayerChoice(NamedTuple):
    name: str
    swatch: QIcon
    body_count: int
    is_ticked: bool | None  # None if the selected nodes differ


class LayerPicker(QDialog):
    """It stays open while layers are ticked, and shows only what `show_choices` tells it."""

    ticked = Signal(str, bool)
    absent_ticked = Signal(bool)
    renamed = Signal(str, str)

    def __init__(self, under: QWidget, absent_label: str, can_rename: bool) -> None:
        """`absent_label` names the tick that leaves the prop out, for a prop that can be."""
        super().__init__(under.window(), Qt.WindowType.Popup)
        configured(self, objectName="popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._button = QRect(under.mapToGlobal(QPoint()), under.size())
        self._screen = under.screen().availableGeometry()
        self._can_rename = can_rename
        self.rows: dict[str, LayerRow] = {}
        self.absent = configured(CheckBox(absent_label), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.absent.clicked.connect(self.absent_ticked)
        self.new_name = QLineEdit(placeholderText="New layer")
        self.new_name.addAction(icon("mdi6.plus", "go"), QLineEdit.ActionPosition.LeadingPosition)
        self.new_name.returnPressed.connect(self._add_typed_layer)
        content = configured(QWidget(), objectName="panel")
        self._list = configured(QVBoxLayout(content), spacing=0)
        self._list.setContentsMargins(0, 0, 0, 0)
        self._scroll = configured(
            QScrollArea(), objectName="panel", widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(content)
        layout = configured(QVBoxLayout(self), spacing=5)
        layout.setContentsMargins(6, 6, 6, 6)
        for widget in (self.absent, configured(QFrame(), objectName="rule")):
            layout.addWidget(widget)
            widget.setVisible(bool(absent_label))
        layout.addWidget(self._scroll)
        layout.addWidget(self.new_name)
        self.new_name.setFocus()

    def show_choices(self, choices: list[LayerChoice], is_absent: bool | None) -> None:
        self.absent.show_state(is_absent)
        for name in self.rows.keys() - {it.name for it in choices}:
            gone = self.rows.pop(name)
            self._list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for index, choice in enumerate(choices):
            if choice.name not in self.rows:
                row = self.rows[choice.name] = LayerRow(choice.name, self._can_rename)
                row.check_box.clicked.connect(partial(self._tick, choice.name))
                row.name_edit.committed.connect(partial(self.renamed.emit, choice.name))
                self._list.insertWidget(index, row)
            self.rows[choice.name].show_choice(choice)
        self._scroll.setFixedHeight(_ROW_HEIGHT * min(len(choices), _MAX_VISIBLE_ROWS))
        self.setFixedSize(_WIDTH, self.sizeHint().height())
        top = self._button.bottom() + 2
        if top + self.height() > self._screen.bottom():
            top = self._button.top() - self.height() - 1
        self.move(max(self._button.right() - self.width(), self._screen.left()), max(top, self._screen.top()))

    def _tick(self, name: str) -> None:
        self.ticked.emit(name, self.rows[name].check_box.isChecked())

    def _add_typed_layer(self) -> None:
        if name := self.new_name.text().strip():
            self.new_name.clear()
            self.ticked.emit(name, True)
        else:
            self.close()


class LayerRow(QWidget):
    def __init__(self, name: str, can_rename: bool) -> None:
        super().__init__()
        self.setFixedHeight(_ROW_HEIGHT)
        self._name = name
        shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_WIDTH)
        self.check_box = configured(CheckBox(plain_menu_text(shown)), toolTip=plain_tooltip(name))
        self.check_box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a click leaves the focus in New layer
        self.name_edit = LineEdit()
        self.name_edit.editingFinished.connect(partial(self._show_name_edit, False))
        self._swatch = QLabel()
        self._count = configured(QLabel(), objectName="dim", toolTip="How many bodies are in it")
        self.rename = icon_button("pencil-outline", "Rename it across the scene", self._begin_rename, side=14)
        line = hbox(self.check_box, self.name_edit, self._count, self._swatch, self.rename, spacing=6)
        line.setContentsMargins(0, 0, 0, 0)
        line.setStretch(0, 1)
        line.setStretch(1, 1)
        self.setLayout(line)
        self.rename.setVisible(can_rename)
        self._show_name_edit(False)

    def show_choice(self, choice: LayerChoice) -> None:
        self.check_box.show_state(choice.is_ticked)
        self._swatch.setPixmap(choice.swatch.pixmap(QSize(12, 12)))
        self._count.setText(f"{choice.body_count:,}")

    def _begin_rename(self) -> None:
        self._show_name_edit(True)
        self.name_edit.show_text(self._name)
        self.name_edit.setFocus()
        self.name_edit.selectAll()

    def _show_name_edit(self, is_shown: bool) -> None:
        self.check_box.setVisible(not is_shown)
        self.name_edit.setVisible(is_shown)
