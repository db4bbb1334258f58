"""The bar that says why a scene's scripts are not running, and offers to trust them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakSet

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from editor.scripting import is_distrusted
from editor.session import Session
from editor.workspace import Workspace
from panels.theme import icon
from panels.widgets import configured, icon_button, row_of, text_button
from runtime.scene.problems import and_more
from runtime.tree.scripts.folder import FOLDER_NAME

if TYPE_CHECKING:
    from panels.actions import Actions


class TrustBar(QFrame):
    """Offers to trust the scripts. After it is dismissed, it shows again when that scene is played."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._session = session
        self._dismissed: WeakSet[Workspace] = WeakSet()
        self.label = configured(QLabel(), wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.review, self.trust = (configured(text_button(), text=text) for text in ("Show Folder", "Trust Folder"))
        for button, command in ((self.review, "show_scripts"), (self.trust, "trust_scripts")):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            button.clicked.connect(actions[command].trigger)
        self.dismiss = icon_button("close", "Go on without them", self._dismiss)
        shield = QLabel(pixmap=icon("mdi6.shield-alert-outline", "warning").pixmap(20, 20))
        row = row_of(shield, self.label, self.review, self.trust, self.dismiss, spacing=6)
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(1, 1)
        session.findings_changed.connect(self._refresh)
        session.about_to_play.connect(self._remind)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._session.workspace
        self.setVisible(is_distrusted(workspace) and workspace not in self._dismissed)
        if code := workspace.project.script_folder.code:
            self.label.setText(
                f"{FOLDER_NAME}/{code[0].name}{and_more(len(code) - 1)} won't run until you trust this folder. "
                "Scripts can do anything that you can on this computer."
            )

    def _dismiss(self) -> None:
        self._dismissed.add(self._session.workspace)
        self._refresh()

    def _remind(self) -> None:
        self._dismissed.discard(self._session.workspace)
        self._refresh()
