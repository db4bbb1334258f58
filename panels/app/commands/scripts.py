"""Commands for behaviours, Python scripts and plug-ins."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from diorama.editor.document.scene_access import EditError
from diorama.editor.scripts.trust import set_project_trusted, untrusted_scripts
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.behavior_picker import BehaviorPicker
from diorama.panels.dialogs.new_script import NewScriptDialog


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
                "add_behavior",
                "Add &Behaviour…",
                self._add_behavior,
                menu="Edit",
                order=415,
                icon="script-text-outline",
                keys="Ctrl+B",
                enabled=self._has_own_selection,
            ),
            Command(
                "show_scripts",
                "Show Scripts &Folder",
                self._show_folder,
                menu="File",
                order=610,
                enabled=self._code_folders,
            ),
            Command(
                "trust_scripts",
                "&Trust This Folder's Scripts and Plug-ins",
                self._toggle_trust,
                menu="File",
                order=620,
                enabled=self._code_folders,
                checked=self._is_trusted,
            ),
            Command("plugins", "Plu&g-ins…", self._show_plugins, menu="File", order=630, icon="puzzle-outline"),
        ]

    def _code_folders(self) -> list[Path]:
        """Returns those of the project's folders for scripts and for plug-ins that hold any."""
        scripts = self.session.scenes.current.project.script_folder
        folders = [scripts.path] if scripts.path and scripts.all_files else []
        return folders + [file.parent for file in self.session.plugins.project_files[:1]]

    def _is_trusted(self) -> bool:
        untrusted = untrusted_scripts(self.session.scenes.current) or self.session.plugins.untrusted_files
        return bool(self._code_folders()) and not untrusted

    def _toggle_trust(self) -> None:
        session = self.session
        set_project_trusted(session.scenes, session.play_mode, session.plugins, not self._is_trusted())

    def _show_plugins(self) -> None:
        from diorama.panels.plugins.dialog import PluginsDialog

        dialog = self.window.findChild(PluginsDialog) or PluginsDialog(self.window, self.session.plugins)
        dialog.show()
        dialog.activateWindow()

    def _add_behavior(self) -> None:
        BehaviorPicker(self.window, self.session, self._selected_nodes)

    def _new_script(self) -> None:
        NewScriptDialog(self.window, self.session, [it for it in self._selected_nodes if not it.key.inner]).open()

    def _show_folder(self) -> None:
        """Opens the folder of the code. It never opens a file, since some desktops open one by running it."""
        folders = self._code_folders()
        folder = folders[0] if len(folders) == 1 else folders[0].parent
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))):
            raise EditError(f"No file manager opened {folder}")
