"""The bar that says why a scene's scripts are not running, and offers to trust them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakSet

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.new_script import has_untrusted_scripts
from diorama.editor.session import Session
from diorama.panels.app.theme import icon
from diorama.panels.widgets.common import configured, hbox, icon_button, text_button
from diorama.runtime.scene.problems import and_more
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME

if TYPE_CHECKING:
    from diorama.panels.commands.actions import EditorActions


class ScriptTrustBar(QFrame):
    """Offers to trust the scripts. After it is dismissed, it shows again when that scene is played."""

    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._session = session
        self._dismissed: WeakSet[EditedScene] = WeakSet()
        self.label = configured(QLabel(), wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.review, self.trust = (configured(text_button(), text=text) for text in ("Show Folder", "Trust Folder"))
        for button, command in ((self.review, "show_scripts"), (self.trust, "trust_scripts")):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            button.clicked.connect(actions[command].trigger)
        self.dismiss = icon_button("close", "Go on without them", self._dismiss)
        shield = QLabel(pixmap=icon("mdi6.shield-alert-outline", "warning").pixmap(20, 20))
        row = hbox(shield, self.label, self.review, self.trust, self.dismiss, spacing=6)
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(1, 1)
        session.diagnostics_changed.connect(self._refresh)
        session.about_to_play.connect(self._show_again)
        self._refresh()

    def _refresh(self) -> None:
        edited_scene = self._session.edited_scene
        self.setVisible(has_untrusted_scripts(edited_scene) and edited_scene not in self._dismissed)
        if code := edited_scene.project.script_folder.all_files:
            self.label.setText(
                f"{SCRIPT_FOLDER_NAME}/{code[0].name}{and_more(len(code) - 1)} won't run until you trust this folder. "
                "Scripts can do anything that you can on this computer."
            )

    def _dismiss(self) -> None:
        self._dismissed.add(self._session.edited_scene)
        self._refresh()

    def _show_again(self) -> None:
        self._dismissed.discard(self._session.edited_scene)
        self._refresh()
