"""The window that edits one tile set file."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QHideEvent, QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QMainWindow,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.document.scene_access import EditError
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.panels.tile_sets.animation_page import AnimationPage
from diorama.panels.tile_sets.collision_page import CollisionPage
from diorama.panels.tile_sets.data_page import DataPage
from diorama.panels.tile_sets.page import Page
from diorama.panels.tile_sets.painting import COLLISION_LABELS, paint_badges
from diorama.panels.tile_sets.sheet_page import SheetPage
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.tile_sets.terrain_page import TerrainPage
from diorama.panels.widgets.common import ElidedLabel, configured
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.nodes.tiles.tile_set import Tile

_POLL_MILLISECONDS = 500
_MIN_BADGED_PIXELS = 26
_DURING_PLAY = "The running game keeps the tile set that it started with. Restart it to play with your changes."


class TileSetWindow(QMainWindow):
    """Closing it only hides it, so its undo history is there when it is opened again."""

    def __init__(self, parent: QWidget, document: TileSetDocument, play_mode: PlayMode) -> None:
        super().__init__(parent)
        self.document = document
        self._play_mode = play_mode
        self.setWindowTitle(f"{document.path.name.replace('[*]', '[*][*]')} — Tile Set")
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
        self.notice = configured(QLabel(), objectName="notice", wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._hint = ElidedLabel()
        self._hovered = configured(ElidedLabel(), objectName="dim")
        self._zoom = configured(QLabel(), objectName="dim", minimumWidth=48)
        self._build_toolbar()
        self._build_body()
        self._poll_timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll_timer.timeout.connect(document.check_files)
        document.changed.connect(self._show_document)
        play_mode.changed.connect(self._show_notice)
        self.sheet.selection_changed.connect(self._show_page)
        self.sheet.hovered.connect(self._show_hovered)
        self.sheet.zoomed.connect(lambda: self._zoom.setText(f"{self.sheet.zoom:.0%}"))
        self.tabs.currentChanged.connect(self._stop_tools)
        self._show_document()

    @property
    def page(self) -> Page:
        return self._pages[self.tabs.currentIndex()]

    def show_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self._pages.index(page))

    def showEvent(self, event: QShowEvent) -> None:
        self.document.check_files()
        self._poll_timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll_timer.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        for field in self.findChildren(LineEdit):
            field.commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._stop_tools()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.sheet.setFocus()
        else:
            super().keyPressEvent(event)

    def _build_toolbar(self) -> None:
        bar = configured(QToolBar("Tile Set"), movable=False, iconSize=QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.undo = self._action("Undo", "undo", "Ctrl+Z", self.document.undo)
        self.redo = self._action("Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", self.document.redo)
        bar.addActions([self.undo, self.redo])
        bar.addSeparator()
        bar.addAction(self._action("Zoom Out", "magnify-minus-outline", "Ctrl+-", lambda: self.sheet.zoom_by(-2)))
        bar.addAction(self._action("Zoom In", "magnify-plus-outline", "Ctrl+=; Ctrl++", lambda: self.sheet.zoom_by(2)))
        bar.addAction(self._action("Fit the Sheet", "fit-to-screen-outline", "Ctrl+0", self.sheet.fit))
        bar.addWidget(self._zoom)
        self.shows_overlays = self._action("Show Overlays", "eye-outline", "Ctrl+H", self.sheet.update)
        configured(self.shows_overlays, checkable=True, checked=True)
        bar.addAction(self.shows_overlays)
        bar.addSeparator()
        self._hovered.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(self._hovered)
        bar.addWidget(configured(QLabel("Changes are saved at once.  "), objectName="dim"))
        bar.addAction(self._action("Close", "close", "Ctrl+W", self.close))

    def _build_body(self) -> None:
        self.tabs.tabBar().setDrawBase(False)
        for page in self._pages:
            scroller = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            scroller.setWidget(page)
            self.tabs.addTab(scroller, page.title)
            page.refused.connect(self._show_refusal)
            page.tool_changed.connect(self._show_tool)
        splitter = configured(QSplitter(), childrenCollapsible=False)
        splitter.addWidget(self.sheet)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([self.width() - 390, 390])
        self.setCentralWidget(body := QWidget())
        layout = configured(QVBoxLayout(body), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.notice)
        layout.addWidget(splitter, 1)
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['warning']} }}")
        self.statusBar().addWidget(self._hint, 1)

    def _action(self, text: str, icon_name: str, keys: str, run: Callable[[], object]) -> QAction:
        def run_reporting_refusals() -> None:
            try:
                run()
            except EditError as refusal:
                self._show_refusal(str(refusal))

        action = QAction(icon(f"mdi6.{icon_name}"), text, self, toolTip=f"{text}  ({keys.split(';')[0]})")
        action.setShortcuts(QKeySequence.listFromString(keys))
        action.triggered.connect(run_reporting_refusals)
        self.addAction(action)
        return action

    def _show_document(self) -> None:
        document = self.document
        for action, label in ((self.undo, document.undo_label), (self.redo, document.redo_label)):
            action.setEnabled(bool(label))
            action.setToolTip(plain_tooltip(f"{action.text()} {label}  ({action.shortcut().toString()})"))
        self.sheet.show_tile_set(document.tile_set)
        self.tabs.setEnabled(not document.error)
        self.statusBar().clearMessage()
        self._show_notice()
        self._show_page()

    def _show_notice(self) -> None:
        warnings = self.document.tile_set.warnings
        if error := self.document.error:
            lines = [f"The file can't be read, so it is left alone until it is mended. {error}"]
        else:
            lines = [*warnings[:2], f"It has {len(warnings):,} such faults in all." if warnings[2:] else ""]
            lines.append(_DURING_PLAY if self._play_mode.run else "")
        self.notice.setText("\n".join(filter(None, lines)))
        self.notice.setVisible(any(lines))

    def _show_page(self) -> None:
        self.page.refresh()
        self._show_tool()

    def _show_tool(self) -> None:
        self.sheet.tool = self.page.sheet_tool
        self.sheet.setCursor(Qt.CursorShape.CrossCursor if self.sheet.tool else Qt.CursorShape.ArrowCursor)
        self._hint.setText(self.page.hint)
        self.sheet.update()

    def _stop_tools(self) -> None:
        for page in self._pages:
            page.stop_tool()
        self._show_page()

    def _show_refusal(self, text: str) -> None:
        self.statusBar().showMessage(text, 8000)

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
