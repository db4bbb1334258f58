"""The tab that animates a tile."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.edits import with_animation
from diorama.panels.dialogs.common import note_label
from diorama.panels.tile_sets.page import NumberInput, Page, action_button, describe_selection, shared_value
from diorama.panels.tile_sets.painting import fitted, paint_tile, tile_icon
from diorama.panels.tile_sets.sheet_view import SheetTool, SheetView, TilePoint
from diorama.panels.widgets.common import configured, hbox, icon_button
from diorama.panels.widgets.pictures import checker_brush
from diorama.runtime.nodes.tiles.tile_set import AnimationFrame, Tile, TileSet
from diorama.runtime.scene.fields.numbers import Number

_SECONDS = Number(0.1, "How long the selected frames are shown, or all of them.", unit="s", minimum=0.001, step=0.002)
_PREVIEW_MILLISECONDS = 16


class AnimationPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(112)
        self.shown_frame: int | None = None
        self._subject: tuple[TileSet, Tile] | None = None
        self._clock = QElapsedTimer()
        self._clock.start()
        self._timer = QTimer(self, interval=_PREVIEW_MILLISECONDS)
        self._timer.timeout.connect(self._advance)

    def show_tile(self, tile_set: TileSet, tile: Tile | None) -> None:
        self._subject = (tile_set, tile) if tile else None
        self._advance()
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._subject and self.shown_frame is not None:
            area = fitted(self._subject[1].size, QRectF(self.rect()))
            with QPainter(self) as painter:
                painter.fillRect(area, checker_brush())
                paint_tile(painter, self._subject[0], self.shown_frame, area)

    def _advance(self) -> None:
        frame = self._subject[1].frame_at(self._clock.elapsed() / 1000) if self._subject else None
        if frame != self.shown_frame:
            self.shown_frame = frame
            self.update()


class AnimationPage(Page):
    """It edits the first of the selected tiles, and is its own tool for picking frames."""

    title = "Animation"

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__(document, sheet)
        self._heading = self.add_heading("")
        self.preview = AnimationPreview()
        self.column.addWidget(self.preview)
        self.use_selection = action_button(
            "Use Selected Tiles", "select-all", "Makes the selected tiles the first one's frames", self._use_selection
        )
        self.pick = action_button(
            "Pick Frames", "cursor-default-click", "Click tiles to add them", self.tool_changed.emit, checkable=True
        )
        self.column.addLayout(hbox(self.use_selection, self.pick, spacing=4))
        self.frames = configured(QListWidget(), objectName="targets", iconSize=QSize(28, 28))
        self.frames.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.column.addWidget(self.frames, 1)
        self.seconds = NumberInput(_SECONDS)
        self.earlier = icon_button("arrow-up", "Move the frame earlier", partial(self._move, -1))
        self.later = icon_button("arrow-down", "Move the frame later", partial(self._move, 1))
        self.remove = icon_button("delete-outline", "Remove the selected frames, or all of them", self._remove)
        line = hbox(QLabel("Duration"), self.seconds, self.earlier, self.later, self.remove, spacing=4)
        line.setStretch(1, 1)
        self.column.addLayout(line)
        self.column.addWidget(
            note_label("Paint the animated tile in a map. Its own collision and tags hold throughout.")
        )
        self.seconds.changed.connect(self._set_seconds)
        self.frames.itemSelectionChanged.connect(self._show_selected_frames)

    @property
    def hint(self) -> str:
        return "Click tiles on the sheet to add them as frames. Esc ends." if self.pick.isChecked() else super().hint

    @property
    def sheet_tool(self) -> SheetTool | None:
        return self if self.pick.isChecked() else None

    def refresh(self) -> None:
        tile = self._tile
        self._heading.setText(describe_selection(self.sheet.selection[:1]))
        self.preview.show_tile(self.tile_set, tile)
        self.use_selection.setEnabled(len(self.sheet.selection) > 1)
        self.pick.setEnabled(tile is not None)
        selected = self._selected_rows
        self.frames.clear()
        for row, frame in enumerate(self._frames):
            text = f"Tile {frame.tile}, for {frame.seconds:g} s"
            self.frames.addItem(item := QListWidgetItem(tile_icon(self.tile_set, frame.tile), text))
            item.setSelected(row in selected)
        self._show_selected_frames()

    def paint_overlay(self, painter: QPainter, number: int, area: QRectF) -> None:
        if places := [str(index + 1) for index, frame in enumerate(self._frames) if frame.tile == number]:
            text, corner = ",".join(places), Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft
            inside = area.adjusted(4, 2, 0, 0)
            painter.fillRect(painter.boundingRect(inside, corner, text).adjusted(-2, 0, 2, 0), QColor(0, 0, 0, 190))
            painter.setPen(QColor("white"))
            painter.drawText(inside, corner, text)

    def stop_tool(self) -> None:
        self.pick.setChecked(False)

    def press(self, point: TilePoint, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._set_frames("Add Frame", [*self._frames, AnimationFrame(point.number, self._last_seconds)])

    def drag(self, point: TilePoint) -> None:
        pass

    def release(self) -> None:
        pass

    @property
    def _tile(self) -> Tile | None:
        return self.tile_set[self.sheet.selection[0]] if self.sheet.selection else None

    @property
    def _frames(self) -> list[AnimationFrame]:
        return list(tile.animation) if (tile := self._tile) else []

    @property
    def _last_seconds(self) -> float:
        return self._frames[-1].seconds if self._frames else _SECONDS.default

    @property
    def _selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.frames.selectedIndexes())

    @property
    def _affected_rows(self) -> list[int]:
        return self._selected_rows or list(range(self.frames.count()))

    def _show_selected_frames(self) -> None:
        frames, rows = self._frames, self._selected_rows
        durations = (frames[row].seconds for row in self._affected_rows if row < len(frames))
        self.seconds.show_value(shared_value(durations, _SECONDS.default))
        self.seconds.setEnabled(bool(frames))
        self.remove.setEnabled(bool(frames))
        self.earlier.setEnabled(len(rows) == 1 and rows[0] > 0)
        self.later.setEnabled(len(rows) == 1 and rows[0] < len(frames) - 1)

    def _use_selection(self) -> None:
        self._set_frames("Animate Tile", [AnimationFrame(it, self._last_seconds) for it in self.sheet.selection])

    def _set_seconds(self, seconds: float) -> None:
        rows = self._affected_rows
        frames = [it._replace(seconds=seconds) if row in rows else it for row, it in enumerate(self._frames)]
        self._set_frames("Change Duration", frames)

    def _move(self, step: int) -> None:
        frames, row = self._frames, self._selected_rows[0]
        frames.insert(row + step, frames.pop(row))
        self._set_frames("Move Frame", frames)
        self.frames.clearSelection()
        self.frames.setCurrentRow(row + step)

    def _remove(self) -> None:
        rows = self._affected_rows
        self.frames.clearSelection()
        self._set_frames("Remove Frames", [it for row, it in enumerate(self._frames) if row not in rows])

    def _set_frames(self, label: str, frames: list[AnimationFrame]) -> None:
        if tile := self._tile:
            self.edit(label, lambda data: with_animation(data, tile.number, frames))
