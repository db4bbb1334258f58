"""The Repeat dialog, which previews the copies in the scene as its numbers change."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.units import UNITS
from diorama.editor.operations.duplicate import MAX_REPEATS, repeat
from diorama.editor.operations.hierarchy import require_movable, undo_label
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.theme import axis_color
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.geometry.rotations import in_3d
from diorama.runtime.scene.fields.numbers import Integer, Number

_COUNT = Integer(1, "How many along this axis, with the original.", minimum=1, maximum=MAX_REPEATS, step=0.08)
_PREVIEW_MILLISECONDS = 120


class RepeatDialog(QDialog):
    """The spacing starts as the selection's size, so that the copies touch."""

    def __init__(self, parent: QWidget, edited_scene: EditedScene) -> None:
        """Raises EditError if the selection cannot be repeated."""
        self._nodes = require_movable(edited_scene.selection.nodes, "repeated")
        super().__init__(parent)
        self.setWindowTitle("Repeat")
        self._edited_scene = edited_scene
        self._transaction = edited_scene.document.begin(undo_label("Repeat", self._nodes))
        self._preview_timer = QTimer(self, singleShot=True, interval=_PREVIEW_MILLISECONDS)
        self._preview_timer.timeout.connect(self._preview)
        self._note = note_label()
        dimension = edited_scene.tree.dimension
        size = np.ptp(SurfaceSnapper(edited_scene, self._nodes).box, axis=0).round(3)
        step = Number(0.0, "From one to the next.", unit=UNITS[dimension], step=edited_scene.metre / 100)
        self.counts = [
            NumberField(_COUNT, 1 if axis else 3, "xyz"[axis], axis_color(axis)) for axis in range(dimension)
        ]
        self.spacings = [
            NumberField(step, size[axis] or edited_scene.metre, "xyz"[axis], axis_color(axis))
            for axis in range(dimension)
        ]
        grid = QGridLayout(self)
        for line, (title, fields) in enumerate((("Count", self.counts), ("Spacing", self.spacings))):
            grid.addWidget(QLabel(title), line, 0)
            for column, field in enumerate(fields, start=1):
                grid.addWidget(field, line, column)
                field.changed.connect(self._preview_timer.start)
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
            self._edited_scene.selection.set(self._nodes + self._copies)
        self._preview_timer.stop()
        self._transaction.cancel()
        super().done(result)

    def _preview(self) -> bool:
        self._preview_timer.stop()
        self._transaction.rollback()
        counts = [int(it) for it in in_3d([field.value for field in self.counts], 1)]
        spacing = np.array(in_3d([field.value for field in self.spacings]))
        try:
            with self._transaction.batch(), self._transaction.reporting_progress():
                self._copies = repeat(self._edited_scene, self._transaction, self._nodes, counts, spacing)
        except EditError as refusal:
            self._transaction.rollback()
            self._note.setText(str(refusal))
            return False
        self._note.setText(f"{len(self._copies):,} new. Drag a number, or click it to type.")
        return True
