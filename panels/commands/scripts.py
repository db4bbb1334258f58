"""Commands for the Python scripts in the scene's folder."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from editor.access import Refused
from editor.scripting import trust
from panels.commands.family import Command, Commands, Family
from panels.dialogs.new_script import NewScriptDialog
from runtime.tree.scripts.folder import ScriptFolder


class ScriptCommands(Family):
    def commands(self) -> Commands:
        return {
            "new_script": Command("New Scri&pt…", "language-python", "", self._new, self._editing),
            "show_scripts": Command("Show Scripts &Folder", "", "", self._show, lambda: self._folder.code),
            "trust_scripts": Command(
                "&Trust This Folder's Scripts",
                "",
                "",
                lambda: trust(self._session, not self._folder.is_trusted),
                lambda: self._folder.code,
                lambda: self._folder.is_trusted,
            ),
        }

    @property
    def _folder(self) -> ScriptFolder:
        return self._session.workspace.project.script_folder

    def _new(self) -> None:
        workspace = self._session.workspace
        without_script = [node for node in self._nodes if not node.script and workspace.can_edit(node, ("script",))]
        NewScriptDialog(self._window, self._session, without_script).open()

    def _show(self) -> None:
        """Opens the scripts folder. It never opens a file, since some desktops open a Python file by running it."""
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder.path))):
            raise Refused(f"No file manager opened {self._folder.path}")
