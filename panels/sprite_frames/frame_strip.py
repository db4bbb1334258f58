"""An animation's frames in a row, where they are reordered, repeated, removed and timed."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelectionModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem, QStyleOptionViewItem

from diorama.editor.operations.sprite_animations import Step
from diorama.panels.sprite_frames.preview import paint_frame
from diorama.panels.theme import COLORS
from diorama.runtime.assets.sprite_sheet import SpriteSheet

_ICON_SIDE = 64


class FrameStrip(QListWidget):
    """It only asks for changes, and shows what `show_steps` gives it."""

    change_asked = Signal(object, list)  # the new steps, and the places to select among them

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self._sheet: SpriteSheet | None = None
        self.setObjectName("frames")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_ICON_SIDE + 2 * self.fontMetrics().height() + 10)

    @property
    def selected_places(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def show_steps(self, sheet: SpriteSheet | None, steps: list[Step]) -> None:
        if (sheet, steps) == (self._sheet, self.steps):
            return
        scroll = self.horizontalScrollBar().value()
        self.clear()
        self._sheet, self.steps = sheet, steps
        icons = {frame: self._icon(frame) for frame in {it.frame for it in steps}}
        for frame, duration in steps:
            item = QListWidgetItem(icons[frame], f"#{frame}" + (f" × {duration:.3g}" if duration != 1 else ""), self)
            item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter)
            if sheet and frame >= len(sheet):
                item.setForeground(QColor(COLORS["warning"]))
                item.setToolTip("The sheet has no such frame, so its last one is shown.")
        self.doItemsLayout()
        self.horizontalScrollBar().setValue(scroll)

    def select(self, places: Sequence[int]) -> None:
        self.clearSelection()
        for place in places:
            self.setCurrentRow(place, QItemSelectionModel.SelectionFlag.Select)

    def move_selected_to(self, place: int) -> None:
        """Puts the selected frames together, before the one that is now at a place."""
        selected = self.selected_places
        before, after = (
            [self.steps[it] for it in places if it not in selected]
            for places in (range(place), range(place, len(self.steps)))
        )
        moved = [self.steps[it] for it in selected]
        self.change_asked.emit(before + moved + after, list(range(len(before), len(before) + len(moved))))

    def move_left(self) -> None:
        self.move_selected_to(max(self.selected_places[0] - 1, 0))

    def move_right(self) -> None:
        self.move_selected_to(min(self.selected_places[-1] + 2, len(self.steps)))

    def repeat_selected(self) -> None:
        copies, end = [self.steps[it] for it in self.selected_places], self.selected_places[-1] + 1
        self.change_asked.emit(self.steps[:end] + copies + self.steps[end:], list(range(end, end + len(copies))))

    def remove_selected(self) -> None:
        selected = self.selected_places
        kept = [step for place, step in enumerate(self.steps) if place not in selected]
        self.change_asked.emit(kept, [min(selected[0], len(kept) - 1)] if kept else [])

    def reverse(self) -> None:
        self.change_asked.emit(self.steps[::-1], [])

    def initViewItemOption(self, option: QStyleOptionViewItem) -> None:
        """Puts each label under its picture. Qt's icon mode does that too, but lets items be dropped anywhere."""
        super().initViewItemOption(option)
        option.decorationPosition = QStyleOptionViewItem.Position.Top
        option.decorationAlignment = Qt.AlignmentFlag.AlignCenter

    def dropEvent(self, event: QDropEvent) -> None:
        x = event.position().x()
        place = sum(self.visualItemRect(self.item(row)).center().x() < x for row in range(self.count()))
        event.ignore()  # or Qt would move the items as well
        self.setState(QAbstractItemView.State.NoState)
        self.stopAutoScroll()
        self.move_selected_to(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.selected_places:
            self.remove_selected()
        else:
            super().keyPressEvent(event)

    def _icon(self, frame: int) -> QIcon:
        pixmap = QPixmap(QSize(_ICON_SIDE, _ICON_SIDE) * self.devicePixelRatio())
        pixmap.fill(Qt.GlobalColor.transparent)
        if self._sheet:
            with QPainter(pixmap) as painter:
                paint_frame(painter, QRectF(pixmap.rect()), self._sheet, frame)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
        return icon
