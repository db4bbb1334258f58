"""The pages of the Repeat dialog: one for each pattern, with its numbers."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.units import UNITS
from diorama.editor.operations.repeat import (
    MAX_REPEATS,
    Circle,
    repeat_along_line,
    repeat_in_grid,
    repeat_round_circle,
)
from diorama.panels.theme import axis_color
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.numbers import Integer, Number

_COUNT = Integer(1, "How many, with the original.", minimum=1, maximum=MAX_REPEATS, step=0.08)
_ANGLE = Number(360.0, "The whole arc. Below 0 it goes the other way round.", unit="°", step=0.5)
_CIRCLE_COUNT = 8


class RepeatPage(QWidget):
    """Its numbers start from `box`, the bounds of the selection."""

    changed = Signal()
    title = ""

    def __init__(self, edited_scene: EditedScene, box: Array) -> None:
        super().__init__()
        self._edited_scene = edited_scene
        self._box = box
        self._dimension = edited_scene.tree.dimension
        self._size = np.array([side or edited_scene.metre for side in np.ptp(box, axis=0).round(3)])
        self._length = Number(0.0, "", unit=UNITS[self._dimension], step=edited_scene.metre / 100)
        self._grid = QGridLayout(self)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._grid.setContentsMargins(0, 8, 0, 0)
        self._grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("Spacing "))
        self._add_rows()

    def repeat(self, transaction: Transaction, nodes: Sequence[Node]) -> list[Node]:
        """Returns the copies. Raises EditError."""
        raise NotImplementedError

    def _add_rows(self) -> None:
        raise NotImplementedError

    def _add_row(self, title: str, *widgets: QWidget, tip: str = "") -> None:
        row = self._grid.rowCount()
        self._grid.addWidget(QLabel(title), row, 0)
        for column, widget in enumerate(widgets, start=1):
            self._grid.addWidget(widget, row, column)
            widget.setToolTip(tip)
            if isinstance(widget, NumberField):
                widget.changed.connect(self.changed)

    def _add_number(self, title: str, declared: Number, value: float, tip: str = "") -> NumberField:
        field = NumberField(declared, value)
        self._add_row(title, field, tip=tip or declared.help)
        return field

    def _add_vector(self, title: str, declared: Number, values: Sequence[float] | Array, tip: str) -> list[NumberField]:
        axes = range(self._dimension)
        fields = [NumberField(declared, float(values[axis]), "xyz"[axis], axis_color(axis)) for axis in axes]
        self._add_row(title, *fields, tip=tip)
        return fields


class GridPage(RepeatPage):
    title = "Grid"

    def _add_rows(self) -> None:
        self.counts = self._add_vector("Count", _COUNT, (3, 1, 1), "How many along this axis, with the original.")
        self.spacings = self._add_vector("Spacing", self._length, self._size, "From one to the next.")

    def repeat(self, transaction: Transaction, nodes: Sequence[Node]) -> list[Node]:
        counts = [int(it) for it in in_3d([field.value for field in self.counts], 1)]
        return repeat_in_grid(self._edited_scene, transaction, nodes, counts, _vector(self.spacings))


class LinePage(RepeatPage):
    title = "Line"

    def _add_rows(self) -> None:
        """The copies start as stairs."""
        self.count = self._add_number("Count", _COUNT, 4)
        step = self._size * (self._edited_scene.up + np.array([1, 0, 0]))
        self.steps = self._add_vector("Step", self._length, step, "From one to the next, in any direction.")

    def repeat(self, transaction: Transaction, nodes: Sequence[Node]) -> list[Node]:
        return repeat_along_line(self._edited_scene, transaction, nodes, int(self.count.value), _vector(self.steps))


class CirclePage(RepeatPage):
    title = "Circle"

    def _add_rows(self) -> None:
        """The centre starts far enough away for the copies not to overlap."""
        self.count = self._add_number("Count", _COUNT, _CIRCLE_COUNT)
        self.angle = self._add_number("Angle", _ANGLE, _ANGLE.default)
        inward = self._dimension - 1
        centre = self._box.mean(axis=0)
        centre[inward] -= 1.5 * self._size[0] + self._size[inward] / 2
        self.centre = self._add_vector("Centre", self._length, centre.round(3), "The circle's middle, in the world.")
        self.axis = ComboBox()
        self.axis.addItems(["X", "Y", "Z"])
        self.axis.setCurrentText("Y" if self._dimension == 3 else "Z")
        self.axis.activated.connect(self.changed)
        self.rise = NumberField(self._length, 0.0)
        if self._dimension == 3:
            self._add_row("Axis", self.axis, tip="The axis that the copies go round.")
            self._add_row("Rise", self.rise, tip="Along the axis, from one to the next. It makes a spiral.")
        self.turns = CheckBox("Turn the copies", True)
        self.turns.clicked.connect(self.changed)
        self._grid.addWidget(self.turns, self._grid.rowCount(), 1, 1, -1)

    def repeat(self, transaction: Transaction, nodes: Sequence[Node]) -> list[Node]:
        axis = np.eye(3)[self.axis.currentIndex()]
        circle = Circle(_vector(self.centre), axis, self.angle.value, self.rise.value, self.turns.isChecked())
        count, pivot = int(self.count.value), self._box.mean(axis=0)
        return repeat_round_circle(self._edited_scene, transaction, nodes, count, circle, pivot)


def _vector(fields: list[NumberField]) -> Array:
    return np.array(in_3d([field.value for field in fields]))
