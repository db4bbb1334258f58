"""The rows that the track list and the dope sheet share: a heading for each node, and then its tracks."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QScrollBar

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.keys import fault_of
from diorama.editor.animation.preview import property_label
from diorama.panels.animation.time_axis import RULER_HEIGHT
from diorama.runtime.nodes.core.node import Node

ROW_HEIGHT = 24


class Row(NamedTuple):
    label: str
    node: Node | None
    tracks: tuple[int, ...]
    is_heading: bool
    fault: str


class TrackRows:
    def __init__(self, editor: ClipEditor, scroll_bar: QScrollBar) -> None:
        self.all: list[Row] = []
        self.scroll_bar = scroll_bar
        self._editor = editor

    def refresh(self) -> None:
        editor = self._editor
        by_target: dict[Node | str, list[int]] = {}
        for number, track in enumerate(editor.tracks):
            by_target.setdefault(editor.target_of(track) or track.target, []).append(number)
        self.all = []
        for target, numbers in by_target.items():
            node = target if isinstance(target, Node) else None
            fault = "" if node else fault_of(editor, editor.tracks[numbers[0]])
            self.all.append(Row(node.name if node else str(target), node, tuple(numbers), True, fault))
            for number in numbers:
                track = editor.tracks[number]
                label = "Calls" if track.call else property_label(track.property)
                self.all.append(Row(label, node, (number,), False, fault_of(editor, track)))

    def fit_scroll_bar(self, height: int) -> None:
        room = max(height - RULER_HEIGHT, 0)
        self.scroll_bar.setRange(0, max(len(self.all) * ROW_HEIGHT - room, 0))
        self.scroll_bar.setPageStep(room)

    def reveal(self, track: int) -> None:
        bar = self.scroll_bar
        for index, row in enumerate(self.all):
            if row.tracks == (track,) and not row.is_heading:
                bar.setValue(min(max(bar.value(), (index + 1) * ROW_HEIGHT - bar.pageStep()), index * ROW_HEIGHT))

    def at(self, y: float) -> Row | None:
        index = int(y - RULER_HEIGHT + self.scroll_bar.value()) // ROW_HEIGHT
        return self.all[index] if y >= RULER_HEIGHT and index < len(self.all) else None

    def in_view(self, width: int, height: int) -> Iterator[tuple[Row, QRectF]]:
        for index, row in enumerate(self.all):
            top = RULER_HEIGHT + index * ROW_HEIGHT - self.scroll_bar.value()
            if RULER_HEIGHT - ROW_HEIGHT < top < height:
                yield row, QRectF(0, top, width, ROW_HEIGHT)
