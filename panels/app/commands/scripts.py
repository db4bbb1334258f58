"""Commands for the Python scripts in the scene's folder."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from diorama.editor.document.scene_access import EditError
from diorama.editor.scripts.new_script import set_project_trusted
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.new_script import NewScriptDialog
from diorama.runtime.tree.scripts.script_folder import ScriptFolder


class ScriptCommands(CommandGroup):
    def commands(self) -> list[Command]:
        return [
            Command(
                "new_script",
                "New Scri&pt…",
                self._new_script,
                menu="File",
                order=600,
                icon="language-python",
                enabled=self._is_editing,
            ),
            Command(
                "show_scripts",
                "Show Scripts &Folder",
                self._show_folder,
                menu="File",
                order=610,
                enabled=lambda: self._folder.all_files,
            ),
            Command(
                "trust_scripts",
                "&Trust This Folder's Scripts",
                lambda: set_project_trusted(self.session.scenes, self.session.play_mode, not self._folder.is_trusted),
                menu="File",
                order=620,
                enabled=lambda: self._folder.all_files,
                checked=lambda: self._folder.is_trusted,
            ),
        ]

    @property
    def _folder(self) -> ScriptFolder:
        return self.session.scenes.current.project.script_folder

    def _new_script(self) -> None:
        edited_scene = self.session.scenes.current
        without_script = [
            node for node in self._selected_nodes if not node.script and edited_scene.can_edit(node, ("script",))
        ]
        NewScriptDialog(self.window, self.session, without_script).open()

    def _show_folder(self) -> None:
        """Opens the scripts folder. It never opens a file, since some desktops open a Python file by running it."""
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder.path))):
            raise EditError(f"No file manager opened {self._folder.path}")
