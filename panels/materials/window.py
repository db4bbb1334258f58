"""The window that edits one material file."""

import itertools
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QKeyEvent, QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QSplitter, QVBoxLayout, QWidget

from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.materials.document import MaterialDocument, MaterialEdit
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.registry import Registry
from diorama.panels.dialogs.asset_window import AssetWindow
from diorama.panels.inspector.editor_types import BUILT_IN_FIELD_EDITORS, FieldEditorType, editor_for
from diorama.panels.inspector.field_editors import InspectorContext
from diorama.panels.inspector.link_editors import FileEditor
from diorama.panels.inspector.row_widget import RowWidget
from diorama.panels.materials.preview import PREVIEW_METRES, MaterialPreview
from diorama.panels.theme import plain_tooltip
from diorama.panels.widgets.common import ElidedLabel, configured, spacer
from diorama.panels.widgets.pictures import small_picture
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.material_format import MapPath
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import url_of

_SIZE = QSize(430, 900)
_PREVIEW_HEIGHT = 230
_ROOM_FOR_TOOLBARS = 64
_SWATCH_PIXELS = 23
_HINT = f"The preview is {PREVIEW_METRES} m wide. Drop an image on a row to use it."


class MapEditor(FileEditor):
    """Edits the path of one of a material's images, and shows that image."""

    def build(self, declared: Field[Any]) -> None:
        self._swatch = QLabel()
        self._swatch.setFixedWidth(_SWATCH_PIXELS)
        self._layout.addWidget(self._swatch)
        super().build(declared)
        self._suffixes = IMAGE_SUFFIXES
        self._line_edit.empty_text = "none"

    def show_value(self, value: Json) -> None:
        super().show_value(value)
        self._line_edit.setToolTip(plain_tooltip(value) if value else "")
        self._line_edit.end(False)  # the maps of a set differ at the ends of their names
        image = self._document.value.images.get(str(self.row.address[0]))
        self._swatch.setVisible(image is not None)
        if image:
            picture = small_picture(image, round(_SWATCH_PIXELS * self.devicePixelRatioF()))
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._swatch.setPixmap(QPixmap.fromImage(picture))

    @property
    def _document(self) -> MaterialDocument:
        return cast("MaterialWindow", self.context).document

    @property
    def _folder(self) -> Path:
        return self._document.path.parent

    def _assign_file(self, file: Path) -> None:
        self.set(url_of(file.resolve(), self._folder))


class _ReportingEdit:
    """Shows a refusal in the window, since a field's editor expects none."""

    def __init__(self, window: AssetWindow, edit: MaterialEdit) -> None:
        self._run = window.run_reporting_refusals
        self._edit = edit

    def update(self, value: Json) -> None:
        self._run(partial(self._edit.update, value))

    def commit(self) -> None:
        self._run(self._edit.commit)

    def cancel(self) -> None:
        self._run(self._edit.cancel)


class MaterialWindow(AssetWindow):
    """Its rows are the inspector's. The kinds of field that a material has need only `has_row` and `begin_edit`."""

    def __init__(self, parent: QWidget, document: MaterialDocument, play_mode: PlayMode) -> None:
        super().__init__(parent, document, play_mode, "material")
        self.document = document
        self.resize(_SIZE.boundedTo(parent.size() - QSize(0, _ROOM_FOR_TOOLBARS)))
        # It lies over the inspector, so that the viewport can be seen to follow each change.
        self.move(parent.geometry().right() - self.width(), parent.geometry().top() + _ROOM_FOR_TOOLBARS // 2)
        self.preview = MaterialPreview(document.path)
        self.rows: dict[InspectorRow, RowWidget] = {}
        self._headings: dict[str, QLabel] = {}
        self._form = self._build_form()
        self._build_toolbar()
        scroller = configured(QScrollArea(), objectName="panel", widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setMinimumWidth(300)
        scroller.setWidget(self._form)
        splitter = configured(QSplitter(Qt.Orientation.Vertical), childrenCollapsible=False)
        splitter.addWidget(self.preview)
        splitter.addWidget(scroller)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_PREVIEW_HEIGHT, self.height() - _PREVIEW_HEIGHT])
        self.statusBar().addWidget(configured(ElidedLabel(_HINT), objectName="dim"), 1)
        self.finish_building(splitter)
        self.preview.setFocus()

    def has_row(self, row: InspectorRow) -> bool:
        return row in self.rows

    def begin_edit(self, row: InspectorRow) -> _ReportingEdit:
        return _ReportingEdit(self, MaterialEdit(self.document, str(row.address[0])))

    def show_document(self) -> None:
        super().show_document()
        self._form.setEnabled(not self.document.error)
        self.preview.reload()
        self._show_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.preview.setFocus()
        else:
            super().keyPressEvent(event)

    def _build_toolbar(self) -> None:
        shapes = QActionGroup(self)
        for shape, text, icon_name, key in (("box", "Cube", "cube", "1"), ("sphere", "Sphere", "circle", "2")):
            show = partial(self.preview.show_shape, shape)
            action = self.new_action(f"Preview on a {text}", f"{icon_name}-outline", f"Ctrl+{key}", show)
            configured(action, checkable=True, checked=shape == "box")
            self.toolbar.addAction(shapes.addAction(action))
        self.toolbar.addWidget(spacer())

    def _build_form(self) -> QWidget:
        form = configured(QWidget(), objectName="panel")
        layout = configured(QVBoxLayout(form), spacing=3)
        layout.setContentsMargins(8, 2, 8, 8)
        editors = Registry("field editor", [*BUILT_IN_FIELD_EDITORS, FieldEditorType("map", MapPath, MapEditor)])
        for section, rows in itertools.groupby(self.document.rows(), lambda row: row.section):
            self._headings[section] = configured(QLabel(section), objectName="section")
            layout.addWidget(self._headings[section])
            for row in rows:
                self.rows[row] = RowWidget(row, editor_for(row, editors)(row, cast("InspectorContext", self)))
                self.rows[row].editor.finished.connect(self._show_rows)  # a refused value is taken back
                layout.addWidget(self.rows[row])
        layout.addStretch()
        return form

    def _show_rows(self) -> None:
        values, sections = self.document.value.values, set()
        for row in self.document.rows():
            has_effect = not row.definition.when or row.definition.when(values)
            self.rows[row].show_row(row, can_edit=True)
            self.rows[row].setVisible(has_effect)
            sections |= {row.section} if has_effect else set()
        for section, heading in self._headings.items():
            heading.setVisible(section in sections)
