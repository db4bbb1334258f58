"""The inspector's list of a model's parts, each with its material and an eye that hides it."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTreeWidget, QTreeWidgetItem, QVBoxLayout

from diorama.editor.document.scene_access import EditError
from diorama.editor.inspector.part_settings import UNCHANGED_PART, part_settings, with_changed_parts
from diorama.editor.materials.applying import SURFACE_SUFFIXES, goes_on_surfaces, material_for
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import COLORS, icon, plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import configured, dropped_files
from diorama.runtime.assets.material_file import material_name
from diorama.runtime.assets.model import Model
from diorama.runtime.assets.prototype_grids import BUILT_IN_SCHEME, GRID_MATERIALS
from diorama.runtime.nodes.visual.model_parts import hidden_parts
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP
from diorama.runtime.scene.json_text import Json

NAME, MATERIAL, EYE = range(3)

_MAX_ROWS = 16  # a longer list scrolls, and has a filter
_ICON_COLUMN_PIXELS = 26
_HIDING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_NAME_ROLE = Qt.ItemDataRole.UserRole


class PartsEditor(FieldEditor):
    """Lists the parts of the last selected model. A change goes to each selected model that has the part."""

    is_wide = True

    def build(self, declared: Any) -> None:
        self._items: dict[str, QTreeWidgetItem] = {}
        self._listed: object = None
        self.filter = configured(QLineEdit(), placeholderText="Filter parts", clearButtonEnabled=True)
        self.filter.textChanged.connect(self._apply_filter)
        self.list = _PartList()
        self.list.toggled.connect(self._toggle)
        self.list.hide_asked.connect(partial(self._change, visible=False))
        self.list.menu_asked.connect(self._open_menu)
        self.list.material_dropped.connect(self._assign_file)
        column = configured(QVBoxLayout(), spacing=3)
        column.addWidget(self.filter)
        column.addWidget(self.list)
        self._layout.addLayout(column)
        session = self.context.session
        for signal in (session.scenes.edited, session.assets.loaded):  # the model can change while `parts` does not
            signal.connect(self._refresh)

    def show_value(self, value: Json) -> None:
        self._refresh()

    @property
    def _model(self) -> Model | None:
        return self.context.node.loaded if isinstance(self.context.node, ModelInstance3D) else None

    def _refresh(self) -> None:
        if not isinstance(node := self.context.node, ModelInstance3D) or node not in node.tree:
            return
        model, settings = self._model, part_settings(node)
        unknown = [name for name in settings if not model or name not in model.parts_by_name]
        if self._listed == (model, unknown, settings):
            return
        if not isinstance(self._listed, tuple) or self._listed[:2] != (model, unknown):
            self._fill(
                [*((it.name, it.parent) for it in (model.parts if model else ())), *((it, None) for it in unknown)]
            )
        self._listed = (model, unknown, settings)
        hidden = hidden_parts(model, settings) if model else frozenset()
        for name, item in self._items.items():
            _show_part(item, name, settings.get(name, UNCHANGED_PART), name in hidden, name in unknown)
        self.list.fit(min(len(self._items), _MAX_ROWS))

    def _fill(self, parts: list[tuple[str, str | None]]) -> None:
        self.list.clear()
        self._items = {}
        for name, parent in parts:
            self._items[name] = QTreeWidgetItem(self._items[parent] if parent else self.list, [name])
            self._items[name].setData(NAME, _NAME_ROLE, name)
        self.list.setRootIsDecorated(any(parent for _, parent in parts))
        self.list.expandAll()
        self.filter.setVisible(len(parts) > _MAX_ROWS)
        self.filter.clear()

    def _apply_filter(self, text: str) -> None:
        for name, item in reversed(self._items.items()):  # children first
            has_match = any(it and not it.isHidden() for it in map(item.child, range(item.childCount())))
            item.setHidden(not has_match and text.casefold() not in name.casefold())

    def _change(self, names: Iterable[str], **keys: Json) -> None:
        self._write(dict.fromkeys(names, keys))

    def _write(self, changes: dict[str, Json]) -> None:
        self.set(partial(with_changed_parts, changes))
        self._refresh()

    def _toggle(self, names: list[str]) -> None:
        assert self.context.node
        self._change(names, visible=not part_settings(self.context.node).get(names[0], UNCHANGED_PART)["visible"])

    def _show_only(self, names: list[str]) -> None:
        """Those above and under the parts stay too, since a hidden part takes those under it along."""
        parts, kept = self._model.parts if self._model else (), set(names)
        for part in parts:
            if part.parent in kept:
                kept.add(part.name)
        for part in reversed(parts):
            if part.name in kept and part.parent:
                kept.add(part.parent)
        self._write({it.name: {"visible": it.name in kept} for it in parts})

    def _open_menu(self, names: list[str], place: QPoint) -> None:
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.destroyed.connect(menu.close)
        menu.addAction(icon("mdi6.folder-open-outline"), "Choose a Material or an Image…", partial(self._browse, names))
        models = self.context.scene.tree.of_type(ModelInstance3D)
        used = {keys[MATERIAL_FILE_PROP] for it in models for keys in part_settings(it).values()} - {
            "",
            *GRID_MATERIALS,
        }
        grids = QMenu("Prototype Grid", menu)
        for url in (*sorted(used)[:_MAX_ROWS], *GRID_MATERIALS):
            holder = grids if url in GRID_MATERIALS else menu
            holder.addAction(plain_menu_text(_title_of(url)), partial(self._change, names, materialFile=url))
        menu.addMenu(grids)
        own = menu.addAction("Use the Model's Own Material", partial(self._change, names, materialFile=""))
        own.setEnabled(any(self._items[it].text(MATERIAL) for it in names))
        menu.addSeparator()
        menu.addAction("Show Only This" if len(names) == 1 else "Show Only These", partial(self._show_only, names))
        menu.addAction("Show All", partial(self._change, list(self._items), visible=True))
        menu.popup(place)

    def _browse(self, names: list[str]) -> None:
        folder = self.context.scene.tree.scope.file.folder
        if file := choose_asset(self, "Choose a Material", folder, SURFACE_SUFFIXES):
            self._assign_file(names, file)

    def _assign_file(self, names: list[str], file: Path) -> None:
        try:
            self._change(names, materialFile=self.context.scene.tree.scope.file.url_of(material_for(file)))
        except EditError as refusal:
            self.context.session.messages.warned.emit(str(refusal))


def _title_of(url: str) -> str:
    return url.removeprefix(BUILT_IN_SCHEME) if url in GRID_MATERIALS else material_name(Path(url[-200:]))


def _show_part(item: QTreeWidgetItem, name: str, keys: Json, is_hidden: bool, is_unknown: bool) -> None:
    url = keys[MATERIAL_FILE_PROP]
    item.setForeground(NAME, QColor(COLORS["warning" if is_unknown else "off" if is_hidden else "text"]))
    item.setToolTip(NAME, plain_tooltip(f"The model has no part {name}." if is_unknown else name))
    item.setText(MATERIAL, url and _title_of(url))
    item.setForeground(MATERIAL, QColor(COLORS["accent"]))
    item.setIcon(MATERIAL, icon("mdi6.palette", "accent") if url else icon("mdi6.palette-outline", "off"))
    item.setToolTip(MATERIAL, plain_tooltip(url[:200] or "Give it another material, or drop one here"))
    item.setIcon(EYE, icon("mdi6.eye-outline" if keys["visible"] else "mdi6.eye-closed", "off" if is_hidden else "dim"))
    item.setToolTip(EYE, "Hide it (Space)" if keys["visible"] else "Show it (Space)")


class _PartList(QTreeWidget):
    """Each signal gives the part that was acted on, followed by the others that are selected with it."""

    toggled = Signal(list)
    hide_asked = Signal(list)
    menu_asked = Signal(list, QPoint)
    material_dropped = Signal(list, object)

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="list", columnCount=3, headerHidden=True, uniformRowHeights=True, indentation=12)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAcceptDrops(True)
        header = configured(self.header(), stretchLastSection=False, minimumSectionSize=_ICON_COLUMN_PIXELS)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(EYE, _ICON_COLUMN_PIXELS)

    def fit(self, rows: int) -> None:
        self.doItemsLayout()
        self.setFixedHeight(max(self.sizeHintForRow(0), 0) * rows + 2 * self.frameWidth())
        self.header().resizeSection(MATERIAL, min(self.sizeHintForColumn(MATERIAL), 4 * _ICON_COLUMN_PIXELS))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        item, column = self.itemAt(point), self.columnAt(point.x())
        if item and (event.button() == Qt.MouseButton.RightButton or column == MATERIAL):
            if not item.isSelected():
                self.setCurrentItem(item)
            self.menu_asked.emit(self._names_with(item), event.globalPosition().toPoint())
        elif item and column == EYE:
            self.toggled.emit(self._names_with(item))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _HIDING_KEYS
        ):
            event.accept()  # Delete would otherwise delete the whole model
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (item := self.currentItem()) and event.key() == Qt.Key.Key_Space:
            self.toggled.emit(self._names_with(item))
        elif item and event.key() in _HIDING_KEYS:
            self.hide_asked.emit(self._names_with(item))
        elif item and event.key() == Qt.Key.Key_Menu:
            self.menu_asked.emit(self._names_with(item), self.mapToGlobal(self.visualItemRect(item).bottomLeft()))
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        files = dropped_files(event)
        event.setAccepted(len(files) == 1 and goes_on_surfaces(files[0]))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if (item := self.itemAt(event.position().toPoint())) and not item.isSelected():
            self.setCurrentItem(item)
        event.setAccepted(item is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            self.material_dropped.emit(self._names_with(item), dropped_files(event)[0])

    def _names_with(self, item: QTreeWidgetItem) -> list[str]:
        others = [it for it in self.selectedItems() if it is not item] if item.isSelected() else []
        return [it.data(NAME, _NAME_ROLE) for it in (item, *others)]
