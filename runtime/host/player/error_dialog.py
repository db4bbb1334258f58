"""The dialog that tells a player why the game has stopped."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from diorama.runtime.nodes.core.errors import GameError, describe_error
from diorama.runtime.scene.problems import SceneError

_MAX_CHARACTERS = 800  # the rest is in the details, so that the dialog fits on the screen


def show_game_error(parent: QWidget | None, title: str, error: BaseException) -> None:
    cause = str(error) if isinstance(error, GameError | SceneError) else describe_error(error)
    if len(cause) > _MAX_CHARACTERS:
        cause = cause[:_MAX_CHARACTERS] + "…"
    box = QMessageBox(QMessageBox.Icon.Critical, f"Error — {title}", "", QMessageBox.StandardButton.Close, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"The game has stopped because of an error.\n\n{cause}")
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.setDefaultButton(QMessageBox.StandardButton.Close)
    box.setEscapeButton(QMessageBox.StandardButton.Close)
    box.exec()
