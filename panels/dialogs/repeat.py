"""The Repeat dialog, which previews the copies in the scene as its numbers change."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import require_movable, undo_label
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.dialogs.repeat_pages import CirclePage, GridPage, LinePage, RepeatPage
from diorama.panels.widgets.number_edit import NumberField

_PREVIEW_MILLISECONDS = 120


class RepeatDialog(QDialog):
    def __init__(self, parent: QWidget, edited_scene: EditedScene) -> None:
        """Raises EditError if the selection cannot be repeated."""
        self._nodes = require_movable(edited_scene.selection.nodes, "repeated")
        super().__init__(parent)
        self.setWindowTitle("Repeat")
        self._edited_scene = edited_scene
        self._transaction = edited_scene.document.begin(undo_label("Repeat", self._nodes))
        self._preview_timer = QTimer(self, singleShot=True, interval=_PREVIEW_MILLISECONDS)
        self._preview_timer.timeout.connect(self._preview)
        self._note = note_label()
        box = SurfaceSnapper(edited_scene, self._nodes).box
        self.pages = QTabWidget(documentMode=True)
        for page in (kind(edited_scene, box) for kind in (GridPage, LinePage, CirclePage)):
            self.pages.addTab(page, page.title)
            page.changed.connect(self._preview_timer.start)
        self.pages.currentChanged.connect(self._preview)
        layout = QVBoxLayout(self)
        for widget in (self.pages, self._note, confirm_buttons(self, "Repeat")):
            layout.addWidget(widget)
        self._preview()
        self.adjustSize()
        # The dialog sits in the window's corner, so that it does not cover the preview.
        window = parent.window()
        self.move(window.mapToGlobal(window.rect().bottomRight()) - self.rect().bottomRight())

    @property
    def page(self) -> RepeatPage:
        page = self.pages.currentWidget()
        assert isinstance(page, RepeatPage)
        return page

    def done(self, result: int) -> None:
        if result:
            for field in self.page.findChildren(NumberField):
                field.commit()
            if not self._preview():
                return
            self._transaction.commit()
            self._edited_scene.selection.set(self._nodes + self._copies)
        self._preview_timer.stop()
        self._transaction.cancel()
        super().done(result)

    def _preview(self) -> bool:
        self._preview_timer.stop()
        if not self._transaction.is_open:  # a field commits its text as the closed dialog loses the focus
            return False
        self._transaction.rollback()
        try:
            with self._transaction.batch(), self._transaction.reporting_progress():
                self._copies = self.page.repeat(self._transaction, self._nodes)
        except EditError as refusal:
            self._transaction.rollback()
            self._note.setText(str(refusal))
            return False
        self._note.setText(f"{len(self._copies):,} new. Drag a number, or click it to type.")
        return True
