"""What the windows that edit a shared file, such as a tile set or a material, have in common."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QLabel, QMainWindow, QToolBar, QVBoxLayout, QWidget

from diorama.editor.document.asset_document import AssetDocument
from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.moves import Moves
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.session import Session
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.digit_shortcuts import DigitShortcuts
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.platforms.keyboard import native_shortcuts, with_native_key_names

_POLL_MILLISECONDS = 500


class AssetWindow(QMainWindow):
    """Closing it only hides it, so its undo history is there when it is opened again."""

    def __init__(self, parent: QWidget, document: AssetDocument[Any], play_mode: PlayMode, noun: str) -> None:
        """A subclass goes on to fill `toolbar`, and calls `finish_building`."""
        super().__init__(parent)
        self._document = document
        self._play_mode = play_mode
        self._noun = noun
        self.setWindowTitle(f"{document.path.name.replace('[*]', '[*][*]')} — {noun.title()}")
        self.notice = configured(QLabel(), objectName="notice", wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.toolbar = configured(QToolBar(noun.title()), movable=False, iconSize=QSize(20, 20))
        self.toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(self.toolbar)
        self.undo = self.new_action("Undo", "undo", "Ctrl+Z", document.undo)
        self.redo = self.new_action("Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", document.redo)
        self.toolbar.addActions([self.undo, self.redo])
        self.toolbar.addSeparator()
        self.installEventFilter(DigitShortcuts(self))
        self._poll_timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll_timer.timeout.connect(document.check_files)

    def finish_building(self, content: QWidget) -> None:
        self.toolbar.addWidget(configured(QLabel("Changes are saved at once.  "), objectName="dim"))
        self.toolbar.addAction(self.new_action("Close", "close", "Ctrl+W", self.close))
        self.setCentralWidget(body := QWidget())
        layout = configured(QVBoxLayout(body), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.notice)
        layout.addWidget(content, 1)
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['warning']} }}")
        self._document.changed.connect(self.show_document)
        self._play_mode.changed.connect(self._show_notice)
        self.show_document()

    def bring_forward(self) -> None:
        self.showNormal() if self.isMinimized() else self.show()
        self.raise_()
        self.activateWindow()

    def follow_moved_files(self, moves: Moves) -> None:
        self._document.follow_moved_files(partial(moves.with_new_asset_urls, self._document.path))

    def new_action(self, text: str, icon_name: str, keys: str, run: Callable[[], object]) -> QAction:
        keys = native_shortcuts(keys)
        tip = f"{text}  ({with_native_key_names(keys.split(';')[0])})"
        action = QAction(icon(f"mdi6.{icon_name}"), text, self, toolTip=tip)
        action.setShortcuts(QKeySequence.listFromString(keys))
        action.triggered.connect(lambda: self.run_reporting_refusals(run))
        self.addAction(action)
        return action

    def run_reporting_refusals(self, run: Callable[[], object]) -> None:
        try:
            run()
        except EditError as refusal:
            self.show_refusal(str(refusal))

    def show_refusal(self, text: str) -> None:
        self.statusBar().showMessage(text, 8000)

    def show_document(self) -> None:
        for action, label in ((self.undo, self._document.undo_label), (self.redo, self._document.redo_label)):
            action.setEnabled(bool(label))
            action.setToolTip(plain_tooltip(f"{action.text()} {label}  ({action.shortcut().toString()})"))
        self.statusBar().clearMessage()
        self._show_notice()

    def showEvent(self, event: QShowEvent) -> None:
        self._document.check_files()
        self._poll_timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll_timer.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        for field in self.findChildren(LineEdit):
            field.commit()

    def _show_notice(self) -> None:
        warnings: Sequence[str] = self._document.value.warnings
        if error := self._document.error:
            lines = [f"The file can't be read, so it is left alone until it is mended. {error}"]
        else:
            lines = [*warnings[:2], f"It has {len(warnings):,} such faults in all." if warnings[2:] else ""]
            if self._play_mode.run:
                kept = f"The running game keeps the {self._noun} that it started with."
                lines.append(f"{kept} Restart it to play with your changes.")
        self.notice.setText("\n".join(filter(None, lines)))
        self.notice.setVisible(any(lines))


def follow_moves(windows: dict[Path, Any], open_window: Callable[[Path], object], moves: Moves) -> None:
    """Replaces each of the windows whose file has been moved, and brings the others up to date."""
    for path, window in list(windows.items()):
        if moves.new_path(path) == path:
            window.follow_moved_files(moves)
            continue
        del windows[path]
        if window.isVisible():
            open_window(moves.new_path(path))
        window.hide()
        window.deleteLater()


class SceneUpdater(QObject):
    """Shows each edit of a shared file in the open scenes.

    A running game keeps the files that it started with, so that its tape replays.
    """

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._has_unseen_edits = False
        session.play_mode.changed.connect(self._update_scenes)

    def follow(self, document: AssetDocument[Any]) -> None:
        document.written.connect(self._on_written)

    def _on_written(self) -> None:
        self._has_unseen_edits = True
        self._update_scenes()

    def _update_scenes(self) -> None:
        if self._has_unseen_edits and not self._session.play_mode.run:
            self._has_unseen_edits = False
            self._session.assets.reload_now()
