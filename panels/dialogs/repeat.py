"""The Repeat dialog, which previews the copies in the scene as its numbers change."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from editor.access import Refused
from editor.copying import MOST_REPEATS, repeat
from editor.lengths import UNITS
from editor.structure import movable, step_label
from editor.surfaces import Load
from editor.workspace import Workspace
from panels.dialogs.common import confirm_buttons, note_label
from panels.inspector.number_edit import NumberField
from panels.theme import axis_color
from runtime.geometry.rotations import in_3d
from runtime.scene.fields import Integer, Number

_COUNT = Integer(1, "How many along this axis, with the original.", minimum=1, maximum=MOST_REPEATS, step=0.08)
_PREVIEW_MILLISECONDS = 120


class RepeatDialog(QDialog):
    """The spacing starts as the selection's size, so that the copies touch."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        """Raises Refused if the selection cannot be repeated."""
        self._nodes = movable(workspace.selection.nodes, "repeated")
        super().__init__(parent)
        self.setWindowTitle("Repeat")
        self._workspace = workspace
        self._transaction = workspace.document.begin(step_label("Repeat", self._nodes))
        self._soon = QTimer(self, singleShot=True, interval=_PREVIEW_MILLISECONDS)
        self._soon.timeout.connect(self._preview)
        self._note = note_label()
        dimension = workspace.tree.dimension
        size = np.ptp(Load(workspace, self._nodes).box, axis=0).round(3)
        step = Number(0.0, "From one to the next.", unit=UNITS[dimension], step=workspace.metre / 100)
        self.counts = [
            NumberField(_COUNT, 1 if axis else 3, "xyz"[axis], axis_color(axis)) for axis in range(dimension)
        ]
        self.spacings = [
            NumberField(step, size[axis] or workspace.metre, "xyz"[axis], axis_color(axis)) for axis in range(dimension)
        ]
        grid = QGridLayout(self)
        for line, (title, fields) in enumerate((("Count", self.counts), ("Spacing", self.spacings))):
            grid.addWidget(QLabel(title), line, 0)
            for column, field in enumerate(fields, start=1):
                grid.addWidget(field, line, column)
                field.changed.connect(self._soon.start)
        grid.addWidget(self._note, 2, 0, 1, -1)
        grid.addWidget(confirm_buttons(self, "Repeat"), 3, 0, 1, -1)
        self._preview()
        self.adjustSize()
        # The dialog sits in a corner, so that it does not cover the preview.
        self.move(parent.mapToGlobal(parent.rect().bottomRight()) - self.rect().bottomRight())

    def done(self, result: int) -> None:
        if result:
            for field in self.counts + self.spacings:
                field.commit()
            if not self._preview():
                return
            self._transaction.commit()
            self._workspace.selection.set(self._nodes + self._copies)
        self._soon.stop()
        self._transaction.cancel()
        super().done(result)

    def _preview(self) -> bool:
        self._soon.stop()
        self._transaction.rewind()
        counts = [int(it) for it in in_3d([field.value for field in self.counts], 1)]
        spacing = np.array(in_3d([field.value for field in self.spacings]))
        try:
            with self._transaction.watched():
                self._copies = repeat(self._workspace, self._transaction, self._nodes, counts, spacing)
        except Refused as refusal:
            self._transaction.rewind()
            self._note.setText(str(refusal))
            return False
        self._note.setText(f"{len(self._copies):,} new. Drag a number, or click it to type.")
        return True
