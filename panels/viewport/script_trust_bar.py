"""The bar that says why a scene's scripts or plug-ins are not running, and offers to trust them."""

from weakref import WeakSet

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from diorama.editor.edited_scene import EditedScene
from diorama.editor.plugins.sources import PLUGIN_FOLDER_NAME
from diorama.editor.scripts.trust import untrusted_scripts
from diorama.editor.session import Session
from diorama.panels.commands.actions import EditorActions
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, hbox, icon_button, text_button
from diorama.runtime.scene.problems import and_more
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME


class ScriptTrustBar(QFrame):
    """Offers to trust the folder. After it is dismissed, it shows again when that scene is played."""

    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._scenes = session.scenes
        self._plugins = session.plugins
        self._dismissed: WeakSet[EditedScene] = WeakSet()
        self.label = configured(QLabel(), wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.review, self.trust = (configured(text_button(), text=text) for text in ("Show Folder", "Trust Folder"))
        for button, command in ((self.review, "show_scripts"), (self.trust, "trust_scripts")):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            button.clicked.connect(actions[command].trigger)
        self.dismiss = icon_button("close", "Continue without running them", self._dismiss)
        shield = QLabel(pixmap=icon("mdi6.shield-alert-outline", "warning").pixmap(20, 20))
        row = hbox(shield, self.label, self.review, self.trust, self.dismiss, spacing=6)
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(1, 1)
        session.checks.changed.connect(self._refresh)
        session.plugins.changed.connect(self._refresh)
        session.play_mode.about_to_start.connect(self._show_again)
        self._refresh()

    def _refresh(self) -> None:
        edited_scene = self._scenes.current
        folders = {
            SCRIPT_FOLDER_NAME: untrusted_scripts(edited_scene),
            PLUGIN_FOLDER_NAME: self._plugins.untrusted_files,
        }
        listed = [f"{name}/{files[0].name}{and_more(len(files) - 1)}" for name, files in folders.items() if files]
        self.setVisible(bool(listed) and edited_scene not in self._dismissed)
        self.label.setText(
            f"{' and '.join(listed)} won't run until you trust this folder. "
            "Scripts and plug-ins can do anything that you can on this computer."
        )

    def _dismiss(self) -> None:
        self._dismissed.add(self._scenes.current)
        self._refresh()

    def _show_again(self) -> None:
        self._dismissed.discard(self._scenes.current)
        self._refresh()
