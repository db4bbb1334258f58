"""The window that edits one tile set file."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QWidget,
)

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.panels.dialogs.asset_window import AssetWindow
from diorama.panels.tile_sets.animation_page import AnimationPage
from diorama.panels.tile_sets.collision_page import CollisionPage
from diorama.panels.tile_sets.data_page import DataPage
from diorama.panels.tile_sets.page import Page
from diorama.panels.tile_sets.painting import COLLISION_LABELS, paint_badges
from diorama.panels.tile_sets.sheet_page import SheetPage
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.tile_sets.terrain_page import TerrainPage
from diorama.panels.widgets.common import ElidedLabel, configured
from diorama.runtime.nodes.tiles.tile_set import Tile
from diorama.runtime.platforms.keyboard import with_native_key_names

_MIN_BADGED_PIXELS = 26


class TileSetWindow(AssetWindow):
    def __init__(self, parent: QWidget, document: TileSetDocument, play_mode: PlayMode) -> None:
        super().__init__(parent, document, play_mode, "tile set")
        self.document = document
        self.resize(QSize(1120, 740).boundedTo(self.screen().availableSize() * 0.9))
        self.sheet = SheetView()
        self.sheet.overlays = [self._paint_overlays]
        self.terrain = TerrainPage(document, self.sheet)
        self.collision = CollisionPage(document, self.sheet)
        self.tile_data = DataPage(document, self.sheet)
        self.animation = AnimationPage(document, self.sheet)
        self.settings = SheetPage(document, self.sheet)
        self._pages: list[Page] = [self.collision, self.terrain, self.tile_data, self.animation, self.settings]
        self.tabs = configured(QTabWidget(), documentMode=True, usesScrollButtons=False)
        self._hint = ElidedLabel()
        self._hovered = configured(ElidedLabel(), objectName="dim")
        self._zoom = configured(QLabel(), objectName="dim", minimumWidth=48)
        self._build_toolbar()
        self.statusBar().addWidget(self._hint, 1)
        self.finish_building(self._build_body())
        self.sheet.selection_changed.connect(self._show_page)
        self.sheet.hovered.connect(self._show_hovered)
        self.sheet.zoomed.connect(lambda: self._zoom.setText(f"{self.sheet.zoom:.0%}"))
        self.tabs.currentChanged.connect(self._stop_tools)

    @property
    def page(self) -> Page:
        return self._pages[self.tabs.currentIndex()]

    def show_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self._pages.index(page))

    def show_document(self) -> None:
        super().show_document()
        self.sheet.show_tile_set(self.document.tile_set)
        self.tabs.setEnabled(not self.document.error)
        self._show_page()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._stop_tools()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.sheet.setFocus()
        else:
            super().keyPressEvent(event)

    def _build_toolbar(self) -> None:
        bar, action = self.toolbar, self.new_action
        bar.addAction(action("Zoom Out", "magnify-minus-outline", "Ctrl+-", lambda: self.sheet.zoom_by(-2)))
        bar.addAction(action("Zoom In", "magnify-plus-outline", "Ctrl+=; Ctrl++", lambda: self.sheet.zoom_by(2)))
        bar.addAction(action("Fit the Sheet", "fit-to-screen-outline", "Ctrl+0", self.sheet.fit))
        bar.addWidget(self._zoom)
        self.shows_overlays = action("Show Overlays", "eye-outline", "Ctrl+H", self.sheet.update)
        configured(self.shows_overlays, checkable=True, checked=True)
        bar.addAction(self.shows_overlays)
        bar.addSeparator()
        self._hovered.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(self._hovered)

    def _build_body(self) -> QWidget:
        self.tabs.tabBar().setDrawBase(False)
        for page in self._pages:
            scroller = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            scroller.setWidget(page)
            self.tabs.addTab(scroller, page.title)
            page.refused.connect(self.show_refusal)
            page.tool_changed.connect(self._show_tool)
        splitter = configured(QSplitter(), childrenCollapsible=False)
        splitter.addWidget(self.sheet)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([self.width() - 390, 390])
        return splitter

    def _show_page(self) -> None:
        self.page.refresh()
        self._show_tool()

    def _show_tool(self) -> None:
        self.sheet.tool = self.page.sheet_tool
        self.sheet.setCursor(Qt.CursorShape.CrossCursor if self.sheet.tool else Qt.CursorShape.ArrowCursor)
        self._hint.setText(with_native_key_names(self.page.hint))
        self.sheet.update()

    def _stop_tools(self) -> None:
        for page in self._pages:
            page.stop_tool()
        self._show_page()

    def _show_hovered(self) -> None:
        hover = self.sheet.hover
        self._hovered.setText(_describe(self.document.tile_set[hover.number]) if hover else "")

    def _paint_overlays(self, painter: QPainter, number: int, area: QRectF) -> None:
        if self.shows_overlays.isChecked():
            self.page.paint_overlay(painter, number, area)
            if area.width() >= _MIN_BADGED_PIXELS and not (self.page is self.terrain and self.sheet.tool):
                paint_badges(painter, self.sheet.tile_set[number], area)


def _describe(tile: Tile) -> str:
    facts = [f"Tile {tile.number}", f"collision: {COLLISION_LABELS[tile.collision].lower()}"]
    if tile.tags:
        facts.append(f"tags: {', '.join(tile.tags)}")
    if tile.custom_properties:
        facts.append(f"properties: {', '.join(tile.custom_properties)}")
    if tile.animation:
        facts.append(f"frames: {len(tile.animation)}")
    if tile.probability != 1:
        facts.append(f"probability: {tile.probability:g}")
    return "  ·  ".join(facts)
