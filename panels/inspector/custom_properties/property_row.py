"""One custom property: its type, its name, a button that removes or reverts it, and the editors of its value."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector import custom_entries
from diorama.editor.inspector.custom_entries import ValueType
from diorama.editor.inspector.shown_properties import ShownProperty
from diorama.panels.inspector.custom_properties.holders import PropertyHolders
from diorama.panels.inspector.custom_properties.type_menu import add_type_actions
from diorama.panels.inspector.custom_properties.value_editors import value_editor
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import icon, plain_tooltip
from diorama.panels.widgets.common import (
    ElidedLabel,
    configured,
    hbox,
    icon_button,
    menu_button,
    set_style_properties,
    text_button,
)
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json

_MAX_ITEMS_LISTED = 20
_INDENT = 24  # the width of the type's button


def layout_key(shown: ShownProperty, is_expanded: bool) -> object:
    """Returns a key that is equal for as long as a property needs the same widgets."""
    items = shown.value if shown.is_list else [shown.value]
    shapes = None if items is MIXED else [len(it) if isinstance(it, list) else it is MIXED for it in items]
    sizes = shapes if shown.entry["type"] == "vector" else shapes and len(shapes)
    kind = shown.value_type, shown.is_list, shown.entry.get("choices"), sizes, _has_line_breaks(shown)
    return kind, shown.missing_count, shown.is_inherited, is_expanded


class PropertyRow(QWidget):
    renamed = Signal(str)
    expansion_asked = Signal()  # for every item of a long list, or for room to type several lines
    finished = Signal()
    menu_filled = Signal(QMenu)  # so that the list can add to it

    def __init__(self, holders: PropertyHolders, shown: ShownProperty, is_expanded: bool) -> None:
        super().__init__()
        self.editors: list[FieldEditor] = []
        self.choices: LineEdit | None = None
        self._holders = holders
        self._shown = shown
        self._is_expanded = is_expanded
        self._is_multiline = shown.entry["type"] == "text" and (is_expanded or _has_line_breaks(shown))
        self._grid = configured(QGridLayout(self), spacing=3)
        self._grid.setHorizontalSpacing(1)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnMinimumWidth(1, 20)
        self._grid.setColumnStretch(2, 1)
        self._build_heading()
        self._build_value()

    def show_property(self, shown: ShownProperty) -> None:
        self._shown = shown
        self.name.show_text(shown.name)
        set_style_properties(self.name, overridden=shown.is_overridden)
        self._show_reset()
        values = shown.value if shown.is_list and self.editors else [shown.value]
        for editor, value in zip(self.editors, values, strict=False):
            editor.show_value(value)
        if self.choices:
            self.choices.show_text(MIXED if shown.choices is MIXED else custom_entries.choices_as_text(shown.choices))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._show_reset()
        return super().event(event)

    def _show_reset(self) -> None:
        """The cross shows only under the mouse, since beside a value it looks like a part of it."""
        self.reset.setVisible(self._shown.is_overridden if self._shown.is_inherited else self.underMouse())

    def _build_heading(self) -> None:
        shown = self._shown
        title = shown.value_type.title if shown.value_type else "Mixed types"
        title = f"List of {title}" if shown.is_list and shown.value_type else title
        type_icon = shown.value_type.icon if shown.value_type else "help"
        tip = title if shown.is_inherited else f"{title}. Click to change its type, or to move it."
        self.type_button = menu_button(type_icon, tip, self._fill_menu)
        self.type_button.setIcon(icon(f"mdi6.{type_icon}", "dim"))
        self.name = configured(LineEdit(), objectName="propertyName", focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.name.setReadOnly(shown.is_inherited)
        advice = "Its prefab gives it its name and type." if shown.is_inherited else "Click to rename it."
        self.name.setToolTip(plain_tooltip(f"{shown.name}\n{title}. {advice}"))
        self.name.committed.connect(self.renamed)
        self.name.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.name.customContextMenuRequested.connect(self.type_button.click)
        if shown.is_inherited and (actions := self._holders.node_actions):
            self.reset = _small_button("restore", "Revert to the prefab's", partial(actions.revert, shown.name))
        else:
            self.reset = _small_button("close", "Remove the property", self._remove)
        self._grid.addLayout(hbox(self.type_button, self.name, spacing=0), 0, 0)
        self._grid.addWidget(self.reset, 0, 1)

    def _build_value(self) -> None:
        shown = self._shown
        if shown.missing_count and (actions := self._holders.node_actions):
            tip = f"{shown.missing_count:,} of the selected nodes lack it."
            self._add_beside_name(_button("Add to All", tip, partial(actions.add_to_all, shown.name)))
            return
        if not shown.value_type:
            self._add_beside_name(configured(ElidedLabel("mixed types"), objectName="dim"))
            return
        if shown.is_list:
            self._build_list()
        elif (editor := self._new_editor(("value",), shown.value)).is_wide:
            self._add_line(editor)
        else:
            self._add_beside_name(editor)
        if shown.entry["type"] == "choice" and not shown.is_inherited:
            self.choices = LineEdit()
            self.choices.empty_text = "such as Key, Gem"
            self.choices.setToolTip("What the value can be, with commas between.")
            self.choices.committed.connect(self._set_choices)
            self._add_line(configured(QLabel("Choices"), objectName="dim"), self.choices)

    def _build_list(self) -> None:
        items = [] if self._shown.value is MIXED else self._shown.value
        self._add_beside_name(_button("Add Item", "", self._add_item, "plus"))
        if self._shown.value is MIXED:
            self._add_line(configured(ElidedLabel("The lists differ in length."), objectName="dim"))
        for index, item in enumerate(items if self._is_expanded else items[:_MAX_ITEMS_LISTED]):
            move_up = _small_button("arrow-up", "Move up", partial(self._move_item_up, index))
            move_up.setEnabled(index > 0)
            remove = _small_button("close", "Remove the item", partial(self._remove_item, index))
            number = configured(QLabel(str(index)), objectName="dim", minimumWidth=16)
            self._add_line(number, self._new_editor(("value", index), item), move_up, remove)
        if len(items) > len(self.editors):
            self._add_line(_button(f"Show All {len(items):,}", "", self.expansion_asked.emit))

    def _new_editor(self, inside: Address, value: Json) -> FieldEditor:
        editor = value_editor(self._holders, self._shown, (self._shown.name, *inside), value, self._is_multiline)
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        editor.finished.connect(self.finished)
        self.editors.append(editor)
        return editor

    def _add_beside_name(self, widget: QWidget) -> None:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid.addWidget(widget, 0, 2)

    def _add_line(self, *widgets: QWidget) -> None:
        line = hbox(*widgets, spacing=3)
        line.setContentsMargins(_INDENT + 6, 0, 0, 0)
        line.setStretch(min(1, len(widgets) - 1), 1)
        self._grid.addLayout(line, self._grid.rowCount(), 0, 1, 3)

    def _fill_menu(self, menu: QMenu) -> None:
        shown = self._shown
        if shown.is_inherited:
            menu.addAction("Its prefab gives it its name and type").setEnabled(False)
        else:
            add_type_actions(menu, bool(self._holders.node_actions), self._retype, (shown.value_type, shown.is_list))
        if shown.entry["type"] == "text" and self.editors and not self._is_multiline:
            menu.addSeparator()
            menu.addAction(icon("mdi6.text-long"), "Edit as Several Lines", self.expansion_asked.emit)
        self.menu_filled.emit(menu)
        if not shown.is_inherited:
            menu.addSeparator()
            menu.addAction(icon("mdi6.close"), "Remove", self._remove)

    def _change(self, label: str, changed: Callable[[Json], Json], *inside: str) -> None:
        """Changes the entry, or a key of it, on each holder that has the property."""
        name = self._shown.name
        self._holders.change((name, *inside), f"{label} {name}", lambda it: it if it is MISSING else changed(it))

    def _remove(self) -> None:
        self._change("Remove", lambda entry: MISSING)

    def _retype(self, value_type: ValueType, is_list: bool) -> None:
        self._change("Change the Type of", lambda entry: custom_entries.retyped(entry, value_type, is_list))

    def _set_choices(self, text: str) -> None:
        choices = custom_entries.choices_from_text(text)
        self._change("Change the Choices of", lambda entry: custom_entries.with_choices(entry, choices))

    def _add_item(self) -> None:
        if self._shown.value is not MIXED and len(self._shown.value) >= _MAX_ITEMS_LISTED:
            self.expansion_asked.emit()
        self._change("Add an Item to", lambda it: it | {"value": [*it["value"], custom_entries.new_item(it)]})

    def _remove_item(self, index: int) -> None:
        self._change("Remove an Item of", lambda items: [*items[:index], *items[index + 1 :]], "value")

    def _move_item_up(self, index: int) -> None:
        def swapped(items: list[Json]) -> list[Json]:
            return [*items[: index - 1], items[index], items[index - 1], *items[index + 1 :]]

        self._change("Move an Item of", swapped, "value")


def _has_line_breaks(shown: ShownProperty) -> bool:
    items = shown.value if isinstance(shown.value, list) else [shown.value]
    return shown.entry["type"] == "text" and any(isinstance(it, str) and "\n" in it for it in items)


def _small_button(icon_name: str, tip: str, run: Callable[[], None]) -> QToolButton:
    button = configured(icon_button(icon_name, tip, run), objectName="reset", iconSize=QSize(15, 15))
    button.setIcon(icon(f"mdi6.{icon_name}", "dim"))
    return button


def _button(text: str, tip: str, run: Callable[[], None], icon_name: str = "") -> QToolButton:
    button = configured(text_button(), text=text, toolTip=tip)
    if icon_name:
        button.setIcon(icon(f"mdi6.{icon_name}", "go"))
    button.clicked.connect(lambda: run())
    return button
