"""The File menu's work: opening, saving and exporting, and asking before anything is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QToolButton, QWidget

from editor.session import Session
from editor.workspace import Workspace
from panels.theme import icon, plain_menu_text
from runtime.scene.problems import SceneError
from runtime.scene.scene_file import SUFFIX

_RECENT = "recentFiles"
_MOST_RECENT = 10
_MOST_PROBLEMS_SHOWN = 6
_FILTERS = ["Scenes (*.json)", "All files (*)"]
_EXAMPLES = {
    "courtyard": "Courtyard (3D)",
    "contraption": "Contraption (3D)",
    "test_track": "Test Track (3D)",
    "night_hills": "Night Hills (2D)",
}
_DIALOG_ICONS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}

_Button = QMessageBox.StandardButton


class FileCommands:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window = window
        self._session = session
        self._remember(session.workspace.document.path)

    def new(self, dimension: int) -> None:
        self._replace_with(partial(Workspace.new, dimension))

    def open(self) -> None:
        if path := self._choose("Open Scene", None):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        self._replace_with(partial(Workspace.open, path))

    def open_example(self, name: str) -> None:
        self._replace_with(partial(Workspace.from_resource, f"examples/{name}{SUFFIX}", name + SUFFIX))

    def save(self) -> bool:
        path = self._session.workspace.document.path
        return self._save_to(path) if path else self.save_as()

    def save_as(self) -> bool:
        path = self._choose("Save Scene As", self._session.workspace.document.name)
        return path is not None and self._save_to(path)

    def export(self) -> None:
        document = self._session.workspace.document
        path = self._choose("Export Scene", f"{document.name.removesuffix(SUFFIX)}-export{SUFFIX}")
        if path and self._try("The scene was not exported.", partial(self._session.workspace.export, path)):
            self._session.said.emit(f"Exported {path}", False)

    def may_discard(self) -> bool:
        """Asks about unsaved changes, and saves them if told to."""
        self._session.settle()
        document = self._session.workspace.document
        if not document.is_modified:
            return True
        box = self._box(QMessageBox.Icon.Question, f"Save the changes to {document.name}?")
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.button(_Button.Discard).setText("&Don't Save")
        box.setDefaultButton(_Button.Save)
        answer = box.exec()
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def fill_examples(self, menu: QMenu) -> None:
        for name, title in _EXAMPLES.items():
            menu.addAction(title, partial(self.open_example, name))

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in _recent():
            menu.addAction(plain_menu_text(str(path)), partial(self.open_path, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _replace_with(self, load: Callable[[], Workspace]) -> None:
        if self.may_discard() and self._try("The scene was not opened.", lambda: self._session.show(load())):
            document = self._session.workspace.document
            self._remember(document.path)
            self._session.said.emit(f"Opened {document.path or document.name}", False)

    def _save_to(self, path: Path) -> bool:
        self._session.settle()
        saved = self._try("The scene was not saved.", partial(self._session.workspace.document.save, path))
        if saved:
            self._remember(path)
            self._session.history_changed.emit()
            self._session.said.emit(f"Saved {path}", False)
        return saved

    def _try(self, failure: str, work: Callable[[], None]) -> bool:
        try:
            work()
        except SceneError as error:
            self._session.said.emit(f"{failure}\n{error}", True)
            causes = "\n".join(map(str, error.problems[:_MOST_PROBLEMS_SHOWN]))
            self._box(QMessageBox.Icon.Critical, f"{failure}\n\n{causes}").exec()
            return False
        return True

    def _box(self, kind: QMessageBox.Icon, text: str) -> QMessageBox:
        box = QMessageBox(kind, "Diorama", "", parent=self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        return box

    def _choose(self, title: str, name_to_save: str | None) -> Path | None:
        nearby = self._session.workspace.document.path or next(iter(_recent()), None)
        dialog = QFileDialog(self._window, title, str(nearby.parent if nearby else Path.cwd()))
        dialog.setNameFilters(_FILTERS)
        for button in dialog.findChildren(QToolButton):  # Qt's own dialog has black icons
            if name := _DIALOG_ICONS.get(button.objectName()):
                button.setIcon(icon(f"mdi6.{name}"))
        if name_to_save:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(SUFFIX)
            dialog.selectFile(name_to_save)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return path

    def _remember(self, path: Path | None) -> None:
        if path:
            QSettings().setValue(_RECENT, list(map(str, dict.fromkeys([path, *_recent()])))[:_MOST_RECENT])


def _recent() -> list[Path]:
    return [Path(name) for name in QSettings().value(_RECENT, [], list)]  # type: ignore[attr-defined]
