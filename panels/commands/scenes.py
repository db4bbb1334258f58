"""Commands for scene files and scene tabs."""

from functools import partial

from diorama.panels.commands.command import Command, CommandGroup, Commands
from diorama.panels.dialogs.command_palette import CommandPalette, ShortcutsDialog


class SceneCommands(CommandGroup):
    def commands(self) -> Commands:
        window, files, session = self._window, self._window.files, self._session

        def cycle_tabs(offset: int) -> None:
            tabs = session.edited_scenes
            session.switch_to(tabs[(tabs.index(session.edited_scene) + offset) % len(tabs)])

        def has_tabs() -> bool:
            return len(session.edited_scenes) > 1

        def in_2d() -> bool:
            return self._is_editing() and session.edited_scene.tree.dimension == 2

        return {
            "new_3d": Command("New &3D Scene", "cube-outline", "Ctrl+N", partial(files.new, 3)),
            "new_2d": Command("New &2D Scene", "square-outline", "Ctrl+Shift+N", partial(files.new, 2)),
            "open": Command("&Open…", "folder-open-outline", "Ctrl+O", files.open),
            "save": Command("&Save", "content-save-outline", "Ctrl+S", files.save),
            "save_as": Command("Save &As…", "content-save-edit-outline", "Ctrl+Shift+S", files.save_as),
            "import_tiled": Command("&Import Tiled Map…", "import", "", files.import_tiled, in_2d),
            "export": Command("&Export…", "export-variant", "Ctrl+E", files.export),
            "export_again": Command(
                "Export A&gain", "", "Ctrl+Shift+E", files.export_again, lambda: files.has_exported
            ),
            "next_tab": Command("&Next Scene", "", "Ctrl+Tab", partial(cycle_tabs, 1), has_tabs),
            "last_tab": Command("Pre&vious Scene", "", "Ctrl+Shift+Tab", partial(cycle_tabs, -1), has_tabs),
            "close": Command("&Close Scene", "close", "Ctrl+W", lambda: window.close_tab(session.edited_scene)),
            "quit": Command("&Quit", "exit-to-app", "Ctrl+Q", window.close),
            "palette": Command("&Command Palette…", "magnify", "Ctrl+Shift+P", partial(CommandPalette, window)),
            "shortcuts": Command("&Shortcuts", "keyboard-outline", "F1", partial(ShortcutsDialog, window)),
            "welcome": Command("&Welcome", "home-outline", "", window.viewport_dock.show_welcome, self._is_editing),
        }
