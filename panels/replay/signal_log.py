"""The table of the signals that were emitted during a run."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QTreeView

from diorama.editor.play.replay.monitors import SignalEmission
from diorama.panels.scene_tree.model import ModelIndex
from diorama.panels.theme import plain_tooltip
from diorama.panels.widgets.common import configured
from diorama.runtime.scene.json_address import as_json

_ROOT_INDEX = QModelIndex()
_COLUMN_TITLES = ("Time", "Node", "Signal")
_WIDEST_USUAL_ROW = ("000.00", "Checkpoint2", "movementStateChanged(airborne)")
_CELL_MARGIN_PIXELS = 10


class _SignalLogModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.emissions: Sequence[SignalEmission] = ()

    def rowCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.emissions)

    def columnCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return len(_COLUMN_TITLES)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        it = self.emissions[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(f"Step {it.step}: {it.path} sent {_format_call(it)}")
        if role == Qt.ItemDataRole.DisplayRole:
            return (f"{it.step / 60:.2f}", it.path.rpartition("/")[2], _format_call(it))[index.column()]
        return None


class SignalLog(QTreeView):
    step_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        configured(self, rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows = _SignalLogModel()
        self.setModel(self.rows)
        widths = [self.fontMetrics().horizontalAdvance(text) + _CELL_MARGIN_PIXELS for text in _WIDEST_USUAL_ROW]
        self.fitting_width = sum(widths)
        for column, width in enumerate(widths[:-1]):
            self.setColumnWidth(column, width)
        self.clicked.connect(lambda index: self.step_chosen.emit(self.rows.emissions[index.row()].step))

    def show_signals(self, emissions: list[SignalEmission], step: int) -> None:
        """Lists the emissions, and selects the last one that was sent at or before `step`."""
        if emissions != self.rows.emissions:
            self.rows.beginResetModel()
            self.rows.emissions = emissions
            self.rows.endResetModel()
        marked = self.currentIndex().row()
        if marked < 0 or emissions[marked].step != step:
            self.setCurrentIndex(self.rows.index(sum(it.step <= step for it in emissions) - 1, 0))


def _format_call(emission: SignalEmission) -> str:
    words = (str(as_json(it, 2)).rpartition("/")[2] for it in emission.arguments)
    return emission.signal + (f"({', '.join(words)})" if emission.arguments else "")
