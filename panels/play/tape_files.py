"""Asks where to save a tape, and writes it."""

from PySide6.QtWidgets import QWidget

from diorama.editor.session import Session
from diorama.panels.dialogs.common import choose_file, show_error
from diorama.runtime.input.tape import SUFFIX, Tape
from diorama.runtime.scene.problems import SceneError

TAPE_FILTERS = (f"Tapes (*{SUFFIX})", "All files (*)")


def save_tape(window: QWidget, session: Session, tape: Tape, name: str) -> None:
    """`name` is the file's name to offer, without its suffix."""
    folder = session.scenes.current.document.file.path.parent
    if path := choose_file(window, "Save Tape", folder, TAPE_FILTERS, name + SUFFIX):
        try:
            tape.write(path)
        except SceneError as error:
            show_error(window, str(error))
        else:
            session.messages.logged.emit(f"Saved {tape.steps:,} steps to {path.name}", False)
