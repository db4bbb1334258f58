"""The dialog that chooses which changes made during Play are kept in the scene."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from diorama.editor.play.play_changes import BodyPoseChange, PlayModeChanges, PropertyChange
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.theme import plain_tooltip
from diorama.panels.widgets.common import CheckBoxDelegate, configured

T = TypeVar("T", PropertyChange, BodyPoseChange)

_State = Qt.CheckState


class KeepChangesDialog(QDialog):
    """Lists the changes. Values that the user set start checked, and simulated poses start unchecked."""

    def __init__(self, parent: QWidget, changes: PlayModeChanges) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Keep Changes from Play")
        self._changes = changes
        self.list = configured(QTreeWidget(), columnCount=2, headerHidden=True, objectName="list")
        self.list.setItemDelegate(CheckBoxDelegate(self.list))
        values, poses = changes.property_changes, changes.poses
        self.property_rows = self._add_group("Values that you set", [(it, it.text) for it in values], _State.Checked)
        self.pose_rows = self._add_group(
            "Where bodies ended up", [(it, "position and rotation") for it in poses], _State.Unchecked
        )
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        layout = QVBoxLayout(self)
        note = "What is ticked goes into the scene as one undo step." if values or poses else "Nothing has changed."
        for widget in (note_label(note), self.list, confirm_buttons(self, "Keep")):
            layout.addWidget(widget)
        self.resize(620, 400)

    def accept(self) -> None:
        self._changes.keep(_checked_entries(self.property_rows), _checked_entries(self.pose_rows))
        super().accept()

    def _add_group(
        self, title: str, entries: Sequence[tuple[T, str]], state: Qt.CheckState
    ) -> list[tuple[QTreeWidgetItem, T]]:
        if not entries:
            return []
        group = QTreeWidgetItem(self.list, [title])
        group.setFirstColumnSpanned(True)
        rows = []
        group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        for entry, text in entries:
            item = QTreeWidgetItem(group, [entry.node.path.removeprefix("/root/"), text])
            item.setCheckState(0, state)
            item.setToolTip(1, plain_tooltip(text))
            rows.append((item, entry))
        group.setExpanded(True)
        return rows


def _checked_entries(rows: list[tuple[QTreeWidgetItem, T]]) -> list[T]:
    return [entry for item, entry in rows if item.checkState(0) == _State.Checked]
