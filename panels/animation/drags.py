"""What a drag with the mouse does in the dope sheet and the curves."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt

from diorama.editor.animation.clip_editor import ClipEditor, ClipGesture
from diorama.editor.animation.draft import ClipDraft, KeyRef
from diorama.editor.animation.keys import set_length
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS
from diorama.panels.animation.time_axis import TimeAxis
from diorama.runtime.nodes.keyframes.clip_fields import MAX_LENGTH, MIN_LENGTH
from diorama.runtime.scene.json_address import as_json

Modifiers = Qt.KeyboardModifier


class Mark(NamedTuple):
    """Something on the canvas that stands for one or more keys at one time."""

    point: QPointF
    time: float
    keys: tuple[KeyRef, ...]
    component: int = 0  # of a vector, in the curves


ChangeValues = Callable[[ClipDraft, float], None]  # given how many pixels the mouse has gone down


class Drag:
    def __init__(self, editor: ClipEditor, axis: TimeAxis, start: QPointF) -> None:
        self._editor, self._axis, self._start = editor, axis, start
        self._gesture: ClipGesture | None = None

    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        raise NotImplementedError

    def end(self, keep: bool) -> None:
        if self._gesture and keep:
            self._gesture.commit()
        elif self._gesture:
            self._gesture.cancel()

    def _snapped(self, time: float, modifiers: Modifiers) -> float:
        return self._editor.playhead.snapped(time, inverts=bool(modifiers & Modifiers.ControlModifier))


class Scrub(Drag):
    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        self._editor.playhead.pause()
        self._editor.playhead.seek(self._snapped(self._axis.time_at(point.x()), modifiers))


class Pan(Drag):
    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        self._axis.scroll_to(self._axis.start + (self._start - point).x() / self._axis.pixels_per_second)
        self._start = point


class LengthDrag(Drag):
    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        self._gesture = self._gesture or ClipGesture(self._editor, "Change Length", set_length)
        length = self._snapped(self._axis.time_at(point.x()), modifiers)
        self._gesture.update(as_json(min(max(length, MIN_LENGTH), MAX_LENGTH)))


class BoxSelect(Drag):
    """Adds the keys in a box to those that were selected at the press."""

    def __init__(self, editor: ClipEditor, axis: TimeAxis, start: QPointF, marks: Callable[[], list[Mark]]) -> None:
        super().__init__(editor, axis, start)
        self.box = QRectF(start, start)
        self._marks = marks
        self._before = editor.selection

    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        self.box = QRectF(self._start, point).normalized()
        reach = self.box.adjusted(-3, -3, 3, 3)
        self._editor.select(self._before.union(*(mark.keys for mark in self._marks() if reach.contains(mark.point))))


class KeyDrag(Drag):
    """Moves the selected keys. The one that was grabbed snaps, and Shift keeps to either time or value."""

    def __init__(
        self, editor: ClipEditor, axis: TimeAxis, start: QPointF, grabbed: Mark, change_values: ChangeValues | None
    ) -> None:
        super().__init__(editor, axis, start)
        self._grabbed = grabbed
        self._change_values = change_values

    def move(self, point: QPointF, modifiers: Modifiers) -> None:
        across, down = (point - self._start).x(), (point - self._start).y()
        if not self._gesture and abs(across) + abs(down) < DRAG_THRESHOLD_PIXELS:
            return
        if self._change_values and modifiers & Modifiers.ShiftModifier:
            across, down = (across, 0) if abs(across) > abs(down) else (0, down)
        time = self._snapped(self._grabbed.time + across / self._axis.pixels_per_second, modifiers)
        self._gesture = self._gesture or ClipGesture(self._editor, "Move Keys", self._change)
        self._gesture.update((time - self._grabbed.time if across else 0.0, down if self._change_values else 0.0))

    def end(self, keep: bool) -> None:
        super().end(keep)
        if keep and not self._gesture:  # it was a click
            self._editor.select(self._grabbed.keys)

    def _change(self, draft: ClipDraft, shift: tuple[float, float]) -> None:
        draft.move_selected(shift[0])
        if self._change_values and shift[1]:
            self._change_values(draft, shift[1])
