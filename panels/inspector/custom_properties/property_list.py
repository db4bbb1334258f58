"""The list of custom properties, with the button that adds one."""

import itertools
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLabel, QMenu, QVBoxLayout, QWidget

from diorama.editor.inspector.custom_entries import VALUE_TYPES, ValueType, new_entry, swapped
from diorama.editor.inspector.shown_properties import ShownProperty
from diorama.panels.inspector.custom_properties.holders import PropertyHolders
from diorama.panels.inspector.custom_properties.property_row import PropertyRow, layout_key
from diorama.panels.inspector.custom_properties.type_menu import add_type_actions
from diorama.panels.theme import icon
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, menu_button, text_button
from diorama.panels.widgets.line_edit import LineEdit

_MAX_UNSHARED = 12


class _NameField(LineEdit):
    """The field in which a new property is named. It goes away when it loses the focus."""

    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.left.emit()


class PropertyList(QWidget):
    """Keeps each property's row for as long as it needs the same widgets, so that focus and drags survive a change."""

    finished = Signal()  # a value has been entered

    def __init__(self, holders: PropertyHolders) -> None:
        super().__init__()
        self.rows: dict[str, PropertyRow] = {}
        self._holders = holders
        self._shown: Sequence[ShownProperty] = ()
        self._all: Sequence[ShownProperty] = ()
        self._more = configured(ElidedLabel(""), objectName="dim")  # one that wrapped would squash the rows
        self._layout_keys: dict[str, object] = {}
        self._expanded: set[str] = set()
        self._new_type = (VALUE_TYPES[0], False)
        self._list = configured(QVBoxLayout(), spacing=3)
        self._build_adding()
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self._list)
        layout.addWidget(self._more)
        layout.addWidget(self._naming)
        layout.addWidget(self.add_button)

    def show_properties(self, properties: Sequence[ShownProperty]) -> None:
        """Those that every holder has come first. Of the rest, which a large selection has many of, it shows a few."""
        of_some = [it for it in properties if it.missing_count]
        self._more.setText(f"There are {len(of_some) - _MAX_UNSHARED:,} more that only some have.")
        self._more.setVisible(len(of_some) > _MAX_UNSHARED)
        self._all = properties
        self._shown = properties = [it for it in properties if not it.missing_count] + of_some[:_MAX_UNSHARED]
        keys = {it.name: layout_key(it, it.name in self._expanded) for it in properties}
        if list(keys.items()) != list(self._layout_keys.items()):
            self._rebuild_rows(keys)
        for shown in properties:
            self.rows[shown.name].show_property(shown)

    def _build_adding(self) -> None:
        self.add_button = menu_button("plus", "", self._list_types, text_button())
        configured(self.add_button, text="Add Property", icon=icon("mdi6.plus", "go"))
        self._new_icon = configured(QLabel(), margin=4)
        self.new_name = _NameField()
        self.new_name.committed.connect(self._add)
        self.new_name.left.connect(partial(self._show_naming, False))
        self._naming = configured(QWidget(self), visible=False)
        line = hbox(self._new_icon, self.new_name, spacing=0)
        line.setContentsMargins(0, 0, 0, 0)
        line.setStretch(1, 1)
        self._naming.setLayout(line)

    def _list_types(self, menu: QMenu) -> None:
        add_type_actions(menu, bool(self._holders.node_actions), self._ask_for_name)

    def _ask_for_name(self, value_type: ValueType, is_list: bool) -> None:
        self._new_type = value_type, is_list
        self._new_icon.setPixmap(icon(f"mdi6.{value_type.icon}", "dim").pixmap(16, 16))
        self.new_name.empty_text = "Type its name, then press Enter"
        self.new_name.show_text("")
        self._show_naming(True)
        self.new_name.setFocus()

    def _show_naming(self, is_shown: bool) -> None:
        self._naming.setVisible(is_shown)
        self.add_button.setVisible(not is_shown)

    def _add(self, text: str) -> None:
        name = text.strip()
        if self._is_taken(name):
            self.new_name.show_error(f"There is already a property named '{name}'.")
        elif name:
            entry = new_entry(*self._new_type)
            self._holders.change((name,), f"Add {name}", lambda _: entry)
            if self.new_name.hasFocus():  # so Enter was pressed, which is about to move the focus
                QTimer.singleShot(0, self, partial(self._focus_value, name))

    def _is_taken(self, name: str) -> bool:
        return any(it.name == name for it in self._all)

    def _focus_value(self, name: str) -> None:
        if row := self.rows.get(name):
            field = row.choices or next(iter(_tab_stops(row)), row)
            field.setFocus(Qt.FocusReason.TabFocusReason)

    def _rename(self, old: str, text: str) -> None:
        new = text.strip()
        if not new:
            self.rows[old].name.show_error("A property needs a name.")
        elif new != old and self._is_taken(new):
            self.rows[old].name.show_error(f"There is already a property named '{new}'.")
        elif new != old:
            self._holders.rename(old, new)

    def _add_move_actions(self, name: str, menu: QMenu) -> None:
        """A prefab's properties come first, in the prefab's order."""
        movable = [it.name for it in self._shown if not (it.is_inherited or it.missing_count)]
        if name not in movable or not self._holders.can_reorder:
            return
        menu.addSeparator()
        for direction, place in (("Up", movable.index(name) - 1), ("Down", movable.index(name) + 1)):
            action = menu.addAction(icon(f"mdi6.arrow-{direction.lower()}"), f"Move {direction}")
            action.setEnabled(0 <= place < len(movable))
            if action.isEnabled():
                action.triggered.connect(partial(self._swap, name, movable[place]))

    def _swap(self, name: str, other: str) -> None:
        self._holders.change((), f"Move {name}", partial(swapped, first=name, second=other))

    def _expand(self, name: str) -> None:
        self._expanded.add(name)
        self.show_properties(self._all)

    def _rebuild_rows(self, keys: dict[str, object]) -> None:
        old, self.rows = self.rows, {}
        for shown in self._shown:
            is_kept = self._layout_keys.get(shown.name) == keys[shown.name]
            self.rows[shown.name] = old.pop(shown.name) if is_kept else self._new_row(shown)
        self._layout_keys = keys
        for row in old.values():
            if (focused := row.focusWidget()) and focused.hasFocus():
                focused.clearFocus()  # otherwise Qt would move the focus to another field
            row.hide()
            row.deleteLater()
        while self._list.takeAt(0):
            pass
        for row in self.rows.values():
            self._list.addWidget(row)
            row.show()
        fields = [it for row in self.rows.values() for it in _tab_stops(row)]
        for first, second in itertools.pairwise([self.new_name, *fields]):
            self.setTabOrder(first, second)

    def _new_row(self, shown: ShownProperty) -> PropertyRow:
        row = PropertyRow(self._holders, shown, shown.name in self._expanded)
        row.renamed.connect(partial(self._rename, shown.name))
        row.expansion_asked.connect(partial(self._expand, shown.name))
        row.menu_filled.connect(partial(self._add_move_actions, shown.name))
        row.finished.connect(self.finished)
        return row


def _tab_stops(row: PropertyRow) -> list[QWidget]:
    inside = row.findChildren(QWidget)
    return [it for it in inside if it.focusPolicy() & Qt.FocusPolicy.TabFocus and it.window() is row.window()]
