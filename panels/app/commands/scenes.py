"""Commands for scene files and scene tabs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from diorama.editor.edited_scene import EditedScene
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.file_controller import FileController
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.command import Command
from diorama.panels.commands.shortcuts_dialog import ShortcutsDialog
from diorama.panels.dialogs.command_palette import CommandPalette


@dataclass
class SceneCommands(CommandGroup):
    files: FileController
    viewport_dock: ViewportDock
    close_tab: Callable[[EditedScene], None]
    actions: EditorActions

    def commands(self) -> list[Command]:
        window, files, session = self.window, self.files, self.session

        def cycle_tabs(offset: int) -> None:
            tabs = session.scenes.all
            session.scenes.switch_to(tabs[(tabs.index(session.scenes.current) + offset) % len(tabs)])

        def has_tabs() -> bool:
            return len(session.scenes.all) > 1

        def in_2d() -> bool:
            return self._is_editing() and session.scenes.current.tree.dimension == 2

        return [
            Command(
                "new_3d",
                "New &3D Scene",
                partial(files.new, 3),
                menu="File",
                order=100,
                icon="cube-outline",
                keys="Ctrl+N",
            ),
            Command(
                "new_2d",
                "New &2D Scene",
                partial(files.new, 2),
                menu="File",
                order=110,
                icon="square-outline",
                keys="Ctrl+Shift+N",
            ),
            Command("open", "&Open…", files.open, menu="File", order=200, icon="folder-open-outline", keys="Ctrl+O"),
            Command("save", "&Save", files.save, menu="File", order=300, icon="content-save-outline", keys="Ctrl+S"),
            Command(
                "save_as",
                "Save &As…",
                files.save_as,
                menu="File",
                order=310,
                icon="content-save-edit-outline",
                keys="Ctrl+Shift+S",
            ),
            Command("import", "&Import…", files.imports.choose_and_import, menu="File", order=400, icon="import"),
            Command(
                "import_tiled",
                "Import &Tiled Map into Scene…",
                files.import_tiled,
                menu="File",
                order=405,
                enabled=in_2d,
            ),
            Command(
                "export", "&Export…", files.exports.export, menu="File", order=410, icon="export-variant", keys="Ctrl+E"
            ),
            Command(
                "export_again",
                "Export A&gain",
                files.exports.export_again,
                menu="File",
                order=420,
                keys="Ctrl+Shift+E",
                enabled=lambda: files.exports.has_exported,
            ),
            Command(
                "export_on_save",
                "Export o&n Save",
                lambda: files.exports.set_exports_on_save(not files.exports.exports_on_save),
                menu="File",
                order=425,
                enabled=lambda: files.exports.has_exported,
                checked=lambda: files.exports.exports_on_save,
            ),
            Command(
                "build_game",
                "&Build Game…",
                self._build_game,
                menu="File",
                order=450,
                icon="package-variant-closed",
                enabled=self._is_editing,
            ),
            Command(
                "next_tab",
                "&Next Scene",
                partial(cycle_tabs, 1),
                menu="File",
                order=500,
                keys="Ctrl+Tab",
                enabled=has_tabs,
            ),
            Command(
                "last_tab",
                "Pre&vious Scene",
                partial(cycle_tabs, -1),
                menu="File",
                order=510,
                keys="Ctrl+Shift+Tab",
                enabled=has_tabs,
            ),
            Command(
                "close",
                "&Close Scene",
                lambda: self.close_tab(session.scenes.current),
                menu="File",
                order=520,
                icon="close",
                keys="Ctrl+W",
            ),
            Command("quit", "&Quit", window.close, menu="File", order=700, icon="exit-to-app", keys="Ctrl+Q"),
            Command(
                "palette",
                "&Command Palette…",
                partial(CommandPalette, window),
                menu="Help",
                order=100,
                icon="magnify",
                keys="Ctrl+Shift+P",
            ),
            Command(
                "shortcuts",
                "&Shortcuts",
                partial(ShortcutsDialog, window, self.actions),
                menu="Help",
                order=110,
                icon="keyboard-outline",
                keys="F1",
            ),
            Command(
                "welcome",
                "&Welcome",
                self.viewport_dock.show_welcome,
                menu="Help",
                order=120,
                icon="home-outline",
                enabled=self._is_editing,
            ),
        ]

    def _build_game(self) -> None:
        from diorama.panels.dialogs.build_game import BuildGameDialog

        BuildGameDialog(self.window, self.session).open()
