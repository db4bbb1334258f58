"""The menu entries that offer the types of custom properties."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from diorama.editor.inspector.custom_entries import VALUE_TYPES, ValueType
from diorama.panels.theme import icon


def add_type_actions(
    menu: QMenu,
    with_nodes: bool,
    chosen: Callable[[ValueType, bool], None],
    current: tuple[ValueType | None, bool] = (None, False),
) -> None:
    """Adds each type, and a submenu with a list of each. `chosen` takes the type, and whether it is for a list."""
    lists = QMenu("List Of", menu)
    lists.setIcon(icon("mdi6.format-list-bulleted", "accent" if current[1] else "text"))
    for value_type in VALUE_TYPES:
        for target, is_list in ((menu, False), (lists, True)) if with_nodes or value_type.name != "node" else ():
            color = "accent" if (value_type, is_list) == current else "text"
            run = partial(chosen, value_type, is_list)
            target.addAction(icon(f"mdi6.{value_type.icon}", color), value_type.title, run)
    menu.addMenu(lists)
