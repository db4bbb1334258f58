"""The list of a scene's tile maps above the palette. It shows which one is being painted, and switches to another."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from diorama.editor.operations.arrange import toggle_hidden
from diorama.editor.operations.tile_maps import tile_maps_in
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.commands.actions import EditorActions
from diorama.panels.theme import icon, plain_tooltip
from diorama.panels.widgets.common import configured

_NAME, _EYE = range(2)
_ROW_SIZE = QSize(28, 24)
_MAX_ROWS = 6


class TileMapList(QTreeWidget):
    """The front map is at the top, as in Tiled's list of layers."""

    def __init__(self, scenes: OpenScenes, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="list", columnCount=2, headerHidden=True, rootIsDecorated=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(_EYE, QHeaderView.ResizeMode.ResizeToContents)
        self._scenes = scenes
        self._actions = actions
        self._shown: object = None

    def refresh(self) -> None:
        edited_scene = self._scenes.current
        maps = tile_maps_in(edited_scene)
        rows = [(it.name, it.path, bool(it.visible), edited_scene.is_locked(it)) for it in maps]
        if rows != self._shown:
            self._shown = rows
            self.clear()
            self.addTopLevelItems([_item_for(*row) for row in rows])
            self.setFixedHeight(min(len(rows), _MAX_ROWS) * _ROW_SIZE.height() + 2 * self.frameWidth())
        active = edited_scene.active_tile_map
        if active in maps and (item := self.topLevelItem(maps.index(active))):
            self.setCurrentItem(item)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        edited_scene, index = self._scenes.current, self.indexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton or not index.isValid():
            return
        tile_map = tile_maps_in(edited_scene)[index.row()]
        if index.column() == _EYE:
            self._actions.run_command(partial(toggle_hidden, edited_scene, [tile_map]))
        elif not edited_scene.is_locked(tile_map):
            self._actions.run_command(partial(edited_scene.selection.set, [tile_map]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.column() == _NAME and index.row() == self.currentIndex().row():
            self._actions["rename"].trigger()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Does nothing, since Qt would move the highlight with a held button."""


def _item_for(name: str, path: str, is_visible: bool, is_locked: bool) -> QTreeWidgetItem:
    item = QTreeWidgetItem([name])
    item.setIcon(_NAME, icon("mdi6.lock" if is_locked else "mdi6.grid", "dim" if is_locked else "2d"))
    item.setToolTip(_NAME, plain_tooltip(f"{path} (locked)" if is_locked else path))
    item.setIcon(_EYE, icon("mdi6.eye-outline") if is_visible else icon("mdi6.eye-off-outline", "off"))
    item.setToolTip(_EYE, "Hide" if is_visible else "Show")
    item.setSizeHint(_EYE, _ROW_SIZE)
    return item
