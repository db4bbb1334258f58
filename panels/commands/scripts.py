"""Commands for the Python scripts in the scene's folder."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.new_script import set_project_trusted
from diorama.panels.commands.command import Command, CommandGroup, Commands
from diorama.panels.dialogs.new_script import NewScriptDialog
from diorama.runtime.tree.scripts.script_folder import ScriptFolder


class ScriptCommands(CommandGroup):
    def commands(self) -> Commands:
        return {
            "new_script": Command("New Scri&pt…", "language-python", "", self._new_script, self._is_editing),
            "show_scripts": Command("Show Scripts &Folder", "", "", self._show_folder, lambda: self._folder.all_files),
            "trust_scripts": Command(
                "&Trust This Folder's Scripts",
                "",
                "",
                lambda: set_project_trusted(self._session, not self._folder.is_trusted),
                lambda: self._folder.all_files,
                lambda: self._folder.is_trusted,
            ),
        }

    @property
    def _folder(self) -> ScriptFolder:
        return self._session.edited_scene.project.script_folder

    def _new_script(self) -> None:
        edited_scene = self._session.edited_scene
        without_script = [
            node for node in self._selected_nodes if not node.script and edited_scene.can_edit(node, ("script",))
        ]
        NewScriptDialog(self._window, self._session, without_script).open()

    def _show_folder(self) -> None:
        """Opens the scripts folder. It never opens a file, since some desktops open a Python file by running it."""
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder.path))):
            raise EditError(f"No file manager opened {self._folder.path}")
