"""Small widgets and Qt helpers that several panels use."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QIcon, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolBar,
    QToolButton,
    QWidget,
)

from diorama.panels.theme import icon

T = TypeVar("T", bound=QObject)
_NESTED_LAYOUTS = 4  # such as a field, its row, the inspector's list and its scroll area


def configured(target: T, **properties: object) -> T:
    """Sets Qt properties. Constructors take them too, but their stubs omit inherited ones."""
    for name, value in properties.items():
        setter = getattr(target, f"set{name[0].upper()}{name[1:]}")  # `setProperty` takes no enum before PySide6 6.10
        setter(value)
    return target


class DeferredCall(QObject):
    """Merges any number of requests into one call before the next paint, so that the window is composed only once."""

    _due = Signal()

    def __init__(self, run: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._run = run
        self._is_pending = False
        self._due.connect(self._fire, Qt.ConnectionType.QueuedConnection)

    def request(self) -> None:
        if not self._is_pending:
            self._is_pending = True
            self._due.emit()

    def cancel(self) -> None:
        self._is_pending = False

    def _fire(self) -> None:
        if self._is_pending:
            self._is_pending = False
            self._run()


class ElidedLabel(QLabel):
    """A plain-text label that elides its text to fit the width that it is given."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setMinimumHeight(20)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class CheckBox(QCheckBox):
    """A check box that is drawn with the theme's icons."""

    def __init__(self, text: str, checked: bool = False) -> None:
        super().__init__(text)
        configured(self, minimumHeight=24, iconSize=QSize(20, 20))
        self.toggled.connect(self.show_state)
        self.show_state(checked)

    def show_state(self, checked: bool | None) -> None:
        """Shows the box as checked, as unchecked, or for None as mixed."""
        self.setChecked(bool(checked))
        self.setIcon(_check_box_icon(checked))


class CheckBoxDelegate(QStyledItemDelegate):
    """Draws the check boxes of a view's items as `CheckBox` does. The style sheet leaves their place empty."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        item = QStyleOptionViewItem(option)
        self.initStyleOption(item, index)
        if item.features & QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator:
            place = item.widget.style().subElementRect(
                QStyle.SubElement.SE_ItemViewItemCheckIndicator, item, item.widget
            )
            checked = {Qt.CheckState.Checked: True, Qt.CheckState.Unchecked: False}.get(item.checkState)
            _check_box_icon(checked).paint(painter, place)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        """Adds a margin, since Qt measures with a smaller check box than the style sheet's."""
        return super().sizeHint(option, index) + QSize(20, 0)


def _check_box_icon(checked: bool | None) -> QIcon:
    name = {True: "checkbox-marked", False: "checkbox-blank-outline", None: "minus-box"}[checked]
    return icon(f"mdi6.{name}", "accent" if checked else "dim")


class SearchField(QLineEdit):
    """A field that filters a list. The Up and Down keys move through the list, and Esc clears the field."""

    def __init__(self, prompt: str, results: QWidget) -> None:
        super().__init__(placeholderText=prompt)
        self._results = results
        self.addAction(icon("mdi6.magnify", "dim"), QLineEdit.ActionPosition.LeadingPosition)
        clear = self.addAction(icon("mdi6.close", "dim"), QLineEdit.ActionPosition.TrailingPosition)
        clear.setVisible(False)
        clear.triggered.connect(self.clear)
        self.textChanged.connect(lambda text: clear.setVisible(bool(text)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self._results, event)
        elif event.key() == Qt.Key.Key_Escape and self.window().windowType() == Qt.WindowType.Window:
            self.clear()
            self._results.setFocus()
        else:
            super().keyPressEvent(event)


def set_style_properties(widget: QWidget, **properties: bool) -> None:
    """Sets properties that the style sheet's selectors use, and restyles the widget if any changed."""
    for name, value in properties.items():
        if bool(widget.property(name)) != value:
            widget.setProperty(name, value)
            widget.style().polish(widget)
            QWidget.update(widget)  # in PySide6 6.8, an item view's own `update` needs an index


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def icon_button(name: str, tip: str, run: Callable[[], object], side: int = 16) -> QToolButton:
    button = configured(QToolButton(), objectName="opener", toolTip=tip, focusPolicy=Qt.FocusPolicy.NoFocus)
    configured(button, icon=icon(f"mdi6.{name}"), iconSize=QSize(side, side)).clicked.connect(lambda: run())
    return button


def menu_button(name: str, tip: str, fill: Callable[[QMenu], None], button: QToolButton | None = None) -> QToolButton:
    """Returns a button with a pop-up menu, which `fill` builds anew at each click."""

    def pop_up() -> None:
        menu = QMenu(opener.window())
        fill(menu)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(opener.mapToGlobal(opener.rect().bottomLeft()))

    opener = configured(
        button or QToolButton(), toolTip=tip, icon=icon(f"mdi6.{name}"), focusPolicy=Qt.FocusPolicy.NoFocus
    )
    opener.clicked.connect(pop_up)
    return opener


def hbox(*widgets: QWidget, spacing: int = 2) -> QHBoxLayout:
    row = configured(QHBoxLayout(), spacing=spacing)
    for widget in widgets:
        row.addWidget(widget)
    return row


def text_button() -> QToolButton:
    button = configured(QToolButton(), objectName="button", focusPolicy=Qt.FocusPolicy.NoFocus)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def finish_layouts() -> None:
    """Applies pending changes of size now. Qt passes each up by only one widget on a turn of the event loop."""
    for _ in range(_NESTED_LAYOUTS):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def panel_toolbar() -> QToolBar:
    return configured(QToolBar(), objectName="panelBar", iconSize=QSize(18, 18))


def spacer() -> QWidget:
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return space
