"""The bar that says why a scene's scripts are not running, and offers to trust them."""

from weakref import WeakSet

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from diorama.editor.checks.runner import CheckRunner
from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.scripts.new_script import has_untrusted_scripts
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.commands.actions import EditorActions
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, hbox, icon_button, text_button
from diorama.runtime.scene.problems import and_more
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME


class ScriptTrustBar(QFrame):
    """Offers to trust the scripts. After it is dismissed, it shows again when that scene is played."""

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, checks: CheckRunner, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._scenes = scenes
        self._dismissed: WeakSet[EditedScene] = WeakSet()
        self.label = configured(QLabel(), wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.review, self.trust = (configured(text_button(), text=text) for text in ("Show Folder", "Trust Folder"))
        for button, command in ((self.review, "show_scripts"), (self.trust, "trust_scripts")):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            button.clicked.connect(actions[command].trigger)
        self.dismiss = icon_button("close", "Continue without running the scripts", self._dismiss)
        shield = QLabel(pixmap=icon("mdi6.shield-alert-outline", "warning").pixmap(20, 20))
        row = hbox(shield, self.label, self.review, self.trust, self.dismiss, spacing=6)
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(1, 1)
        checks.changed.connect(self._refresh)
        play_mode.about_to_start.connect(self._show_again)
        self._refresh()

    def _refresh(self) -> None:
        edited_scene = self._scenes.current
        self.setVisible(has_untrusted_scripts(edited_scene) and edited_scene not in self._dismissed)
        if code := edited_scene.project.script_folder.all_files:
            self.label.setText(
                f"{SCRIPT_FOLDER_NAME}/{code[0].name}{and_more(len(code) - 1)} won't run until you trust this folder. "
                "Scripts can do anything that you can on this computer."
            )

    def _dismiss(self) -> None:
        self._dismissed.add(self._scenes.current)
        self._refresh()

    def _show_again(self) -> None:
        self._dismissed.discard(self._scenes.current)
        self._refresh()
