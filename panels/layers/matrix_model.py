"""The table of the Layers panel: a row for each layer, and a column for each layer that it may meet."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QIcon

from diorama.editor.layers.matrix import LayerMatrix, Meeting
from diorama.panels.layers.swatches import layer_swatches
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.runtime.render.debug_draw_options import DebugDrawOptions
from diorama.runtime.tree.scene_layers import SceneLayers

EYE_COLUMN, NAME_COLUMN, COUNT_COLUMN, FIRST_LAYER_COLUMN = range(4)
MEETING_ICONS = {
    Meeting.ALL: ("mdi6.checkbox-marked", "accent"),
    Meeting.SOME: ("mdi6.minus-box", "warning"),
    Meeting.NONE: ("mdi6.checkbox-blank-outline", "off"),
    Meeting.NO_BODIES: ("mdi6.circle-small", "off"),
}

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MEETING_TEXTS = {
    Meeting.ALL: "Every body in '{}' meets every body in '{}'.",
    Meeting.SOME: "Only some bodies in '{}' meet those in '{}'.",
    Meeting.NONE: "No body in '{}' meets one in '{}'.",
    Meeting.NO_BODIES: "One of '{}' and '{}' has no bodies in this scene.",
}


class LayerMatrixModel(QAbstractTableModel):
    renamed = Signal(str, str)

    def __init__(self, layers: SceneLayers, debug_draw: DebugDrawOptions, parent: QObject) -> None:
        super().__init__(parent)
        self._debug_draw = debug_draw
        self.is_editable = True
        self.matrix = LayerMatrix(layers)
        self._swatches = layer_swatches(layers)

    def show_layers(self, layers: SceneLayers) -> None:
        has_new_names = layers.names != self.matrix.names
        if has_new_names:
            self.beginResetModel()
        if layers is not self.matrix.layers:
            self.matrix, self._swatches = LayerMatrix(layers), layer_swatches(layers)
        if has_new_names:
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def meeting_at(self, index: Index) -> Meeting:
        return self.matrix.meeting(index.row(), index.column() - FIRST_LAYER_COLUMN)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.matrix.names)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return FIRST_LAYER_COLUMN + len(self.matrix.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == NAME_COLUMN and self.is_editable:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if section < FIRST_LAYER_COLUMN:
            alignment = Qt.AlignmentFlag.AlignRight if section == COUNT_COLUMN else Qt.AlignmentFlag.AlignLeft
            roles: dict[int, Any] = {
                _Role.DisplayRole: ("", "Layer", "Bodies")[section],
                _Role.TextAlignmentRole: alignment | Qt.AlignmentFlag.AlignVCenter,
            }
        else:
            name = self.matrix.names[section - FIRST_LAYER_COLUMN]
            roles = {_Role.DisplayRole: name, _Role.ToolTipRole: plain_tooltip(name)}
        return roles.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return self._roles(index).get(role)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.renamed.emit(self.matrix.names[index.row()], value)
        return True

    def _roles(self, index: Index) -> dict[int, Any]:
        name, column = self.matrix.names[index.row()], index.column()
        if column == EYE_COLUMN:
            is_hidden = name in self._debug_draw.hidden_collision_layers
            eye = icon("mdi6.eye-off-outline", "off") if is_hidden else icon("mdi6.eye-outline")
            return _icon_roles(eye, f"{'Show' if is_hidden else 'Hide'} its wireframes")
        if column == NAME_COLUMN:
            hint = "\nDouble-click to rename it across the scene." if self.is_editable else ""
            return {_Role.DisplayRole: name, _Role.EditRole: name} | _icon_roles(self._swatches[name], name + hint)
        if column == COUNT_COLUMN:
            count = self.matrix.layers.body_counts[name]
            return {
                _Role.DisplayRole: f"{count:,}",
                _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
                _Role.ForegroundRole: QColor(COLORS["accent" if count else "dim"]),
                _Role.ToolTipRole: "Click to select them" if count else "No body in this scene is in it",
            }
        meeting = self.meeting_at(index)
        text = _MEETING_TEXTS[meeting].format(name, self.matrix.names[column - FIRST_LAYER_COLUMN])
        if self.is_editable and meeting is not Meeting.NO_BODIES:
            text += f"\nClick to make them {'pass through each other' if meeting is Meeting.ALL else 'all meet'}."
        return _icon_roles(icon(*MEETING_ICONS[meeting]), text)


def _icon_roles(picture: QIcon, tooltip: str) -> dict[int, Any]:
    return {_Role.DecorationRole: picture, _Role.ToolTipRole: plain_tooltip(tooltip)}
