"""The palette beside the viewport, in which the user chooses which map to paint, and what to paint it with."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QStackedWidget, QToolButton, QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.editor.tools.paint.palettes import ListPalette, ModelPalette, Palette, PaletteEntry, TilePalette
from diorama.panels.commands.actions import EditorActions
from diorama.panels.dialogs.common import note_label
from diorama.panels.viewport.model_chooser import ModelChooser
from diorama.panels.viewport.tile_chooser import TileChooser
from diorama.panels.viewport.tile_map_list import TileMapList
from diorama.panels.widgets.common import configured, hbox, icon_button, spacer
from diorama.panels.widgets.pictures import blank_pixmap, draw_picture
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.platforms.keyboard import with_native_key_names

_MIN_WIDTH = 240
_ENTRY_ICON_SIZE = QSize(32, 32)
_HINT_LINES = 3
_EDIT_COMMAND = "edit_tile_set"


class BrushPalettePanel(QWidget):
    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        configured(self, visible=False, minimumWidth=_MIN_WIDTH)
        self._session = session
        self._actions = actions
        self._palette: Palette | None = None
        self._listed: list[PaletteEntry] = []
        self._revision: object = None
        self.maps = TileMapList(session.scenes, actions)
        self.models = ModelChooser(session, actions)
        self._tile_page = QWidget()
        self.tiles = TileChooser()
        self.entries = configured(QListWidget(), focusPolicy=Qt.FocusPolicy.NoFocus, iconSize=_ENTRY_ICON_SIZE)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.tiles)
        self._pages.addWidget(self.entries)
        self._hint = configured(note_label(), alignment=Qt.AlignmentFlag.AlignTop)
        self._hint.setFixedHeight(_HINT_LINES * self._hint.fontMetrics().lineSpacing())
        self._lay_out()
        self.tiles.chosen.connect(self._choose_tiles)
        self.tiles.right_clicked.connect(self._mark_tile)
        self.tiles.double_clicked.connect(self._edit_tile_set)
        self.tiles.hovered.connect(self._show_hint)
        self.entries.currentRowChanged.connect(self._choose_entry)
        for signal in (
            session.scenes.selection_changed,
            session.scenes.locks_changed,
            session.scenes.rebuilt,
            session.toolbox.changed,
            session.toolbox.options_changed,
            session.play_mode.changed,
            session.assets.loaded,
        ):
            signal.connect(self.refresh)
        session.scenes.edited.connect(self._on_edited)

    def refresh(self) -> None:
        session = self._session
        brush = None if session.play_mode.run else session.toolbox.current_brush
        node = brush.target_node(session.scenes.current) if brush else None
        palette = self._palette = brush.palette(node) if brush and node else None
        self.models.setVisible(isinstance(palette, ModelPalette))
        self._tile_page.setVisible(not isinstance(palette, ModelPalette))
        if isinstance(palette, ModelPalette):
            assert isinstance(node, ModelCopies)
            self.models.show_palette(node, palette)
        elif palette:
            if isinstance(palette, TilePalette):
                self.tiles.show_palette(palette)
            else:
                self._show_entries(palette)
            self._pages.setCurrentWidget(self.tiles if isinstance(palette, TilePalette) else self.entries)
            for button in self._tile_buttons:
                button.setVisible(isinstance(palette, TilePalette))
            self.maps.refresh()
            self._show_hint("")
        self.setVisible(palette is not None)

    def _lay_out(self) -> None:
        self.marks_button = icon_button("tag-outline", "Mark collision, tags and animation", self._show_marks)
        configured(self.marks_button, checkable=True, checked=True)
        self.fit_button = icon_button("arrow-expand-horizontal", "Fit all the columns", self.tiles.fit)
        self._tile_buttons = [
            self.marks_button,
            icon_button("magnify-minus-outline", "Zoom out  (Wheel)", partial(self.tiles.zoom, -2)),
            icon_button("magnify-plus-outline", "Zoom in  (Wheel)", partial(self.tiles.zoom, 2)),
            self.fit_button,
        ]
        editing = [self._button_for(_EDIT_COMMAND)] if _EDIT_COMMAND in self._actions.registry else []
        for button in editing:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        pages = hbox(self._tile_page, self.models)
        pages.setContentsMargins(0, 0, 0, 0)
        self.setLayout(pages)
        layout = configured(QVBoxLayout(self._tile_page), spacing=3)
        layout.setContentsMargins(4, 2, 4, 2)
        title = configured(QLabel("Tile maps"), objectName="headline", indent=2)
        map_buttons = map(self._button_for, ("dim_other_tile_maps", "add_tile_map"))
        layout.addLayout(hbox(title, _line_spacer(), *map_buttons, spacing=0))
        layout.addWidget(self.maps)
        layout.addLayout(hbox(*editing, _line_spacer(), *self._tile_buttons, spacing=0))
        layout.addWidget(self._pages, 1)
        layout.addWidget(self._hint)

    def _button_for(self, command_id: str) -> QToolButton:
        button = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(self._actions[command_id])
        return button

    def _on_edited(self) -> None:
        revision = self._session.scenes.current.document.revision
        if revision != self._revision:  # the moves of a stroke change nothing here
            self._revision = revision
            self.refresh()

    def _show_entries(self, palette: ListPalette) -> None:
        self.entries.blockSignals(True)
        if list(palette.entries) != self._listed:
            self._listed = list(palette.entries)
            self.entries.clear()
            for entry in palette.entries:
                self.entries.addItem(QListWidgetItem(_icon_of(entry), entry.label))
        self.entries.setCurrentRow(palette.chosen)
        self.entries.blockSignals(False)

    def _show_hint(self, text: str) -> None:
        self._hint.setText(text or with_native_key_names(self._palette.hint if self._palette else ""))

    def _show_marks(self) -> None:
        self.tiles.set_shows_marks(self.marks_button.isChecked())

    def _choose_tiles(self, numbers: Array) -> None:
        if isinstance(self._palette, TilePalette):
            self._palette.choose(numbers)

    def _choose_entry(self, index: int) -> None:
        if isinstance(self._palette, ListPalette) and index >= 0:
            self._palette.choose(index)
            self._session.toolbox.options_changed.emit()

    def _mark_tile(self, number: int) -> None:
        if isinstance(self._palette, TilePalette) and self._palette.on_right_click:
            with self._session.scenes.current.document.begin("Mark Tile") as transaction:
                self._palette.on_right_click(transaction, number)

    def _edit_tile_set(self) -> None:
        if _EDIT_COMMAND in self._actions.registry:
            self._actions[_EDIT_COMMAND].trigger()


def _line_spacer() -> QWidget:
    return configured(spacer(), maximumHeight=1)


def _icon_of(entry: PaletteEntry) -> QIcon:
    pixmap = blank_pixmap(_ENTRY_ICON_SIZE)
    if entry.picture:
        with QPainter(pixmap) as painter:
            draw_picture(painter, QRectF(0, 0, _ENTRY_ICON_SIZE.width(), _ENTRY_ICON_SIZE.height()), entry.picture)
    else:
        pixmap.fill(QColor(entry.color))
    return QIcon(pixmap)
