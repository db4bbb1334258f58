"""A document's undo history, and its steps."""

import dataclasses
from collections.abc import Callable

from PySide6.QtGui import QUndoCommand, QUndoStack
from shiboken6 import isValid

from diorama.editor.document.changes import Change, SetKey
from diorama.runtime.scene.json_text import Json

ApplyChanges = Callable[[list[Change]], list[Change]]  # returns the inverse of each change


class UndoHistory(QUndoStack):
    def __del__(self) -> None:
        """PySide6 6.8 and 6.9 free a step twice, and crash, if the garbage collector reaches it before its stack."""
        if isValid(self):
            self.blockSignals(True)
            self.clear()


class UndoStep(QUndoCommand):
    """One step of the undo history. Undo and redo both apply the stored changes, and store their inverses."""

    def __init__(self, label: str, inverses: list[Change], apply_all: ApplyChanges, merge_key: object = None) -> None:
        """Steps that follow each other become one if they have the same `merge_key`, unless that is None."""
        super().__init__(label)
        self._merge_key = merge_key
        self._apply_all = apply_all
        self._changes = inverses
        self._is_new = True

    def replace_values(self, new_value: Callable[[SetKey], Json]) -> None:
        self._changes = [
            dataclasses.replace(it, value=new_value(it)) if isinstance(it, SetKey) and it.key != "children" else it
            for it in self._changes
        ]

    def id(self) -> int:
        return -1 if self._merge_key is None else 0

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, UndoStep) or other._merge_key is not self._merge_key:
            return False
        self._changes = self._changes + other._changes
        return True

    def undo(self) -> None:
        self._changes = self._apply_all(self._changes[::-1])

    def redo(self) -> None:
        if not self._is_new:  # pushing calls this, when the changes have already been made
            self.undo()
        self._is_new = False
