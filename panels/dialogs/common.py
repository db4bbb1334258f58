"""The message boxes, file choosers and dialog parts that the editor shares."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLabel, QMessageBox, QToolButton, QWidget

from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured
from diorama.runtime.input.tape import SUFFIX as TAPE_SUFFIX
from diorama.runtime.scene.files import file_stamp
from diorama.runtime.scene.scene_file import SUFFIX

Button = QMessageBox.StandardButton

SCENE_FILTERS = ("Scenes (*.json)", "All files (*)")

_BUTTON_ICONS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def show_error(parent: QWidget | None, text: str) -> None:
    _message_box(parent, QMessageBox.Icon.Critical, text).exec()


def show_info(parent: QWidget, text: str) -> None:
    _message_box(parent, QMessageBox.Icon.Information, text).exec()


def ask_question(parent: QWidget, text: str, choices: dict[Button, str]) -> Button:
    """Asks a question and returns the button that was pressed. The first choice is the default."""
    box = _message_box(parent, QMessageBox.Icon.Question, text)
    for button, label in choices.items():
        box.addButton(button).setText(label)
    box.setDefaultButton(next(iter(choices)))
    return Button(box.exec())


def choose_file(
    parent: QWidget,
    title: str,
    folder: Path,
    filters: Sequence[str] = SCENE_FILTERS,
    name_to_save: str = "",
    asks_to_replace: bool = True,
) -> Path | None:
    dialog = _file_dialog(parent, title, folder)
    dialog.setNameFilters(list(filters))
    if not name_to_save:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        return _exec_file_dialog(dialog)
    suffix = next((it for it in (TAPE_SUFFIX, SUFFIX) if name_to_save.endswith(it)), Path(name_to_save).suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not asks_to_replace)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name_to_save)
    path = _exec_file_dialog(dialog)
    return _with_whole_suffix(parent, path, suffix, asks_to_replace) if path and _is_native(dialog) else path


def choose_asset(parent: QWidget, title: str, folder: Path, suffixes: Sequence[str]) -> Path | None:
    """Asks for an existing file. With no `suffixes`, it offers all files."""
    return choose_file(parent, title, folder, _asset_filters(suffixes))


def choose_assets(parent: QWidget, title: str, folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Asks for any number of existing files."""
    dialog = _file_dialog(parent, title, folder)
    dialog.setNameFilters(_asset_filters(suffixes))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return [Path(it) for it in dialog.selectedFiles()] if _exec_file_dialog(dialog) else []


def choose_folder(parent: QWidget, title: str, folder: Path) -> Path | None:
    dialog = _file_dialog(parent, title, folder)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _exec_file_dialog(dialog)


def confirm_buttons(dialog: QDialog, verb: str) -> QDialogButtonBox:
    kinds = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    buttons.button(kinds.Ok).setText(verb)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def note_label(text: str = "") -> QLabel:
    return configured(QLabel(text), objectName="dim", wordWrap=True, textFormat=Qt.TextFormat.PlainText)


def _message_box(parent: QWidget | None, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "Diorama", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _asset_filters(suffixes: Sequence[str]) -> list[str]:
    matching = [f"Supported files ({' '.join(f'*{it}' for it in suffixes)})"] if suffixes else []
    return [*matching, "All files (*)"]


def _file_dialog(parent: QWidget, title: str, folder: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    for button in dialog.findChildren(QToolButton):  # Qt's own dialog has black icons
        if name := _BUTTON_ICONS.get(button.objectName()):
            button.setIcon(icon(f"mdi6.{name}"))
    return dialog


def _is_native(dialog: QFileDialog) -> bool:
    return dialog.layout() is None  # Qt makes no widgets for the system's own dialog


def _with_whole_suffix(parent: QWidget, path: Path, suffix: str, asks_to_replace: bool) -> Path | None:
    """The system's dialog adds only ".json" of ".scene.json" to a bare name. Returns None if the user cancels."""
    if path.name.endswith(suffix) or not path.suffix or not suffix.endswith(path.suffix) or file_stamp(path):
        return path
    path = path.with_suffix(suffix)
    if asks_to_replace and file_stamp(path):
        choices = {Button.Cancel: "Cancel", Button.Yes: "&Replace"}
        if ask_question(parent, f"{path.name} already exists. Replace it?", choices) != Button.Yes:
            return None
    return path


def _exec_file_dialog(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
