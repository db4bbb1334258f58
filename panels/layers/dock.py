"""The Layers panel, whose matrix shows and changes which collision layers meet."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.layers.matrix import Meeting
from diorama.editor.layers.operations import bodies_in_layer, rename_layer, set_layers_meet
from diorama.editor.session import Session
from diorama.panels.layers.matrix_model import (
    COUNT_COLUMN,
    EYE_COLUMN,
    FIRST_LAYER_COLUMN,
    MEETING_ICONS,
    NAME_COLUMN,
    Index,
    LayerMatrixModel,
)
from diorama.panels.theme import COLORS, icon
from diorama.panels.widgets.common import CheckBox, DeferredCall, ElidedLabel, configured
from diorama.runtime.tree.scene_layers import SceneLayers, layers_in

_LIVE_REFRESH_MILLISECONDS = 300
_ROW_PIXELS = 26
_MAX_NAME_PIXELS = 110
_KEY = {Meeting.ALL: "All meet", Meeting.SOME: "Some meet", Meeting.NONE: "None meet"}
_FIRST_STEP = "Every body is in 'default'. To add a layer, select a body and open Layer in the inspector."


class LayersDock(QWidget):
    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="panel")
        self._session = session
        self._is_in_view = False
        self.model = LayerMatrixModel(SceneLayers(Counter(), Counter()), session.view_options.debug_draw, self)
        self.model.renamed.connect(self._rename, Qt.ConnectionType.QueuedConnection)  # it would reset the open editor
        self.table = _MatrixView(self.model)
        self.table.clicked.connect(self._use_cell)
        self.colors_wireframes = CheckBox("Colour wireframes by layer")
        self.colors_wireframes.clicked.connect(lambda: session.view_options.toggle_collision_layer_colors())
        self._note = configured(ElidedLabel(), objectName="dim")
        layout = configured(QVBoxLayout(self), spacing=2)
        layout.setContentsMargins(8, 2, 8, 4)
        layout.addLayout(self._top_line())
        layout.addWidget(self.table)
        layout.addWidget(self._note)
        self._deferred_refresh = DeferredCall(self._refresh, self)
        self._live_timer = QTimer(self, interval=_LIVE_REFRESH_MILLISECONDS)
        self._live_timer.timeout.connect(self._refresh)
        scenes = session.scenes
        for signal in (scenes.edited, scenes.rebuilt, session.play_mode.changed, session.view_options.changed):
            signal.connect(self._deferred_refresh.request)

    def set_in_view(self, is_in_view: bool) -> None:
        self._is_in_view = is_in_view
        self._refresh()

    def _top_line(self) -> QHBoxLayout:
        line = configured(QHBoxLayout(), spacing=4)
        line.addWidget(self.colors_wireframes)
        line.addStretch()
        for meeting, text in _KEY.items():
            line.addSpacing(8)
            line.addWidget(configured(QLabel(), pixmap=icon(*MEETING_ICONS[meeting]).pixmap(15, 15)))
            line.addWidget(configured(QLabel(text), objectName="dim", minimumWidth=1))
        return line

    def _refresh(self) -> None:
        is_playing = self._session.play_mode.run is not None
        if self._is_in_view and is_playing:
            self._live_timer.start()
        else:
            self._live_timer.stop()
        if not self._is_in_view:
            return
        layers = layers_in(self._session.play_mode.shown_scene.tree)
        self.model.is_editable = not is_playing
        self.model.show_layers(layers)
        self.colors_wireframes.show_state(self._session.view_options.debug_draw.colors_by_collision_layer)
        note = _FIRST_STEP if len(layers.names) == 1 else ""
        self._note.setText("These are the running game's layers. Stop it to change them." if is_playing else note)
        self._note.setVisible(bool(self._note.text()))

    def _use_cell(self, index: QModelIndex) -> None:
        session, names, column = self._session, self.model.matrix.names, index.column()
        name = names[index.row()]
        if column == EYE_COLUMN:
            session.view_options.toggle_collision_layer(name)
        elif column == COUNT_COLUMN:
            session.scenes.current.selection.set(bodies_in_layer(session.play_mode.shown_scene.tree, name))
        elif column >= FIRST_LAYER_COLUMN and self.model.is_editable:
            other, meeting = names[column - FIRST_LAYER_COLUMN], self.model.meeting_at(index)
            if meeting is not Meeting.NO_BODIES:
                meet = meeting is not Meeting.ALL
                self.edit_requested.emit(partial(set_layers_meet, session.scenes.current, name, other, meet))

    def _rename(self, old: str, new: str) -> None:
        self.edit_requested.emit(partial(rename_layer, self._session.scenes.current, old, new))


class _MatrixView(QTableView):
    def __init__(self, model: LayerMatrixModel) -> None:
        super().__init__()
        configured(self, objectName="panel", showGrid=False, mouseTracking=True, wordWrap=False, iconSize=QSize(12, 12))
        self.setModel(model)
        self.setItemDelegate(_CellDelegate(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_PIXELS)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setSectionsClickable(False)
        self.entered.connect(lambda: self.viewport().update())
        model.modelReset.connect(lambda: self._fit_columns(model.matrix.names))
        self._fit_columns(model.matrix.names)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.viewport().update()

    def _fit_columns(self, names: list[str]) -> None:
        widths = [min(self.fontMetrics().horizontalAdvance(it), _MAX_NAME_PIXELS) for it in names]
        count_width = self.fontMetrics().horizontalAdvance("Bodies") + 18
        for column, width in enumerate([28, max(widths) + 44, count_width, *(max(it + 16, 52) for it in widths)]):
            self.setColumnWidth(column, width)


class _CellDelegate(QStyledItemDelegate):
    """Centres the icon of a cell that has no text, and lights the row and the column under the pointer."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.parent()
        assert isinstance(view, QTableView)
        pointer = view.viewport().mapFromGlobal(QCursor.pos())
        hovered = view.indexAt(pointer) if view.viewport().underMouse() else QModelIndex()
        if index.row() == hovered.row() or index.column() == hovered.column() >= FIRST_LAYER_COLUMN:
            painter.fillRect(option.rect, QColor(COLORS["raised"]))
        if index.column() in (NAME_COLUMN, COUNT_COLUMN):
            super().paint(painter, option, index)
            return
        square = QRect(0, 0, 18, 18)
        square.moveCenter(option.rect.center())
        index.data(Qt.ItemDataRole.DecorationRole).paint(painter, square)
        if option.state & QStyle.StateFlag.State_HasFocus and option.state & QStyle.StateFlag.State_KeyboardFocusChange:
            painter.setPen(QColor(COLORS["accent"]))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
