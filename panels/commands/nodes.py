"""Commands that change the selected nodes."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from diorama.editor.assets.instantiate import placeable_suffixes
from diorama.editor.operations import arrange, clipboard, collider_commands, duplicate, hierarchy
from diorama.editor.prefabs import operations
from diorama.editor.transform import surface_snap
from diorama.panels.commands.command import Command, CommandGroup, Commands, Condition
from diorama.panels.dialogs.command_palette import CommandPalette
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.dialogs.connection import ConnectionDialog
from diorama.panels.dialogs.repeat import RepeatDialog

BODY_TYPES = {
    "StaticBody": "Static Body",
    "RigidBody": "Rigid Body",
    "CharacterBody": "Character Body",
    "Area": "Area",
}
ALIGNMENTS = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}


class NodeCommands(CommandGroup):
    def commands(self) -> Commands:
        return self._edit_commands() | self._arrange_commands() | self._prefab_commands()

    def _edit_commands(self) -> Commands:
        window, session = self._window, self._session
        on_selection, movable = self._on_selection, self._has_movable_selection

        def copy() -> None:
            QApplication.clipboard().setText(clipboard.copy_text(self._selected_nodes))

        def cut() -> None:
            copy()
            hierarchy.delete(session.edited_scene, self._selected_nodes, "Cut")

        def paste(as_child: bool) -> None:
            edited_scene = session.edited_scene
            node = edited_scene.selection.primary or edited_scene.tree.root
            parent = node if as_child else clipboard.paste_parent(node)
            clipboard.paste(edited_scene, QApplication.clipboard().text(), parent, keep_world_pose=not as_child)

        def place() -> None:
            suffixes = placeable_suffixes(session.edited_scene.tree.dimension)
            if file := choose_asset(window, "Place a File", window.assets.folder, suffixes):
                window.viewport.place([file])

        def connect() -> None:
            ConnectionDialog(window, session.edited_scene, session.edited_scene.selection.primary).open()

        def history(can: str) -> Condition:
            return lambda: self._is_editing() and getattr(session.edited_scene.document.history, can)()

        return {
            "undo": Command(
                "&Undo", "undo", "Ctrl+Z", lambda: session.edited_scene.document.undo(), history("canUndo")
            ),
            "redo": Command(
                "&Redo",
                "redo",
                "Ctrl+Shift+Z; Ctrl+Y",
                lambda: session.edited_scene.document.redo(),
                history("canRedo"),
            ),
            "add": Command(
                "&Add…", "plus", "Ctrl+A", lambda: CommandPalette(window, window.add_menu), self._is_editing, color="go"
            ),
            "place": Command("Place a &File…", "file-plus-outline", "Ctrl+Shift+A", place, self._is_editing),
            "cut": Command("Cu&t", "content-cut", "Ctrl+X", cut, movable),
            "copy": Command("&Copy", "content-copy", "Ctrl+C", copy, movable),
            "paste": Command("&Paste", "content-paste", "Ctrl+V", partial(paste, False), self._is_editing),
            "paste_inside": Command(
                "Paste as C&hild", "", "Ctrl+Shift+V", partial(paste, True), self._has_own_selection
            ),
            "connect": Command("C&onnect a Signal…", "connection", "Ctrl+K", connect, self._is_editing),
            "rename": Command("Re&name", "form-textbox", "F2", window.rename_selected, self._has_own_selection),
            "duplicate": Command(
                "Dup&licate", "content-duplicate", "Ctrl+D", on_selection(duplicate.duplicate), movable
            ),
            "delete": Command("&Delete", "delete-outline", "Del", on_selection(hierarchy.delete), self._has_selection),
            "filter": Command("F&ind in the Tree", "magnify", "Ctrl+F", window.find_in_tree),
            "settings": Command("Scene &Settings", "cog-outline", "", lambda: session.edited_scene.selection.set([])),
        }

    def _arrange_commands(self) -> Commands:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        session = self._session
        settler = self._window.settle_controller

        def repeat() -> None:
            dialog = RepeatDialog(self._window.viewport, session.edited_scene)
            dialog.exec()
            dialog.deleteLater()

        def settle() -> None:
            settler.toggle()
            self._window.viewport_dock.take_focus()  # so that Esc reaches the viewport

        def lock() -> None:
            session.edited_scene.toggle_lock(self._selected_nodes)

        def are_locked() -> bool:
            return bool(self._selected_nodes) and session.edited_scene.locked.issuperset(
                session.edited_scene.selection.keys
            )

        def has_enough_nodes(minimum: int, axis: int = 0) -> Condition:
            return lambda: (
                self._is_editing()
                and axis < session.edited_scene.tree.dimension
                and len(self._selected_nodes) >= minimum
            )

        hideable = enabled_if(lambda nodes: any("visible" in node.fields for node in nodes))
        commands = {
            "group": Command("&Group", "group", "Ctrl+G", on_selection(arrange.group), self._has_movable_selection),
            "ungroup": Command(
                "&Ungroup",
                "ungroup",
                "Ctrl+Shift+G",
                on_selection(arrange.ungroup),
                enabled_if(arrange.ungroupable),
            ),
            "drop": Command(
                "Drop to &Floor",
                "arrow-collapse-down",
                "PgDown",
                on_selection(surface_snap.drop_to_floor),
                self._has_selection,
            ),
            "settle": Command(
                "Se&ttle", "weight", "Shift+PgDown", settle, self._has_selection, lambda: settler.simulation
            ),
            "repeat": Command("&Repeat…", "dots-grid", "Ctrl+R", repeat, self._has_movable_selection),
            "fit": Command(
                "&Fit to Mesh",
                "fit-to-page-outline",
                "Shift+F",
                on_selection(collider_commands.fit_to_mesh),
                enabled_if(collider_commands.fittable_bodies),
            ),
            "make_solid": Command(
                "Make &Solid",
                "wall",
                "Shift+S",
                on_selection(collider_commands.make_solid),
                enabled_if(collider_commands.visuals_without_body),
            ),
            "lock": Command("&Lock", "lock-outline", "Ctrl+L", lock, has_enough_nodes(1), are_locked),
            "hide": Command("&Hide or Show", "eye-off-outline", "H", on_selection(arrange.toggle_hidden), hideable),
        }
        for family, text in BODY_TYPES.items():
            convert = on_selection(partial(collider_commands.convert_body_type, family=family))
            commands[f"to_{family}"] = Command(text, "", "", convert, enabled_if(collider_commands.convertible_bodies))
        for axis, letter in enumerate("XYZ"):
            spread = on_selection(partial(arrange.distribute, axis=axis))
            commands[f"distribute_{letter}"] = Command(
                f"Distribute Along {letter}", "", "", spread, has_enough_nodes(3, axis)
            )
            for name, share in ALIGNMENTS.items():
                align = on_selection(partial(arrange.align, axis=axis, share=share))
                commands[f"align_{name}_{letter}"] = Command(
                    f"Align {name} {letter}", "", "", align, has_enough_nodes(2, axis)
                )
        return commands

    def _prefab_commands(self) -> Commands:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        files = self._window.files

        def source() -> Path | None:
            return (
                operations.prefab_path_of(self._selected_nodes[-1])
                if self._is_editing() and self._selected_nodes
                else None
            )

        def is_one_branch() -> bool:
            return len(self._selected_nodes) == 1 and self._has_movable_selection()

        return {
            "save_prefab": Command("Save as Pre&fab…", "movie-open-plus-outline", "", files.save_prefab, is_one_branch),
            "open_prefab": Command(
                "&Open Prefab", "movie-open-outline", "", lambda: files.open_path(source() or Path()), source
            ),
            "make_local": Command(
                "Make &Local",
                "package-variant",
                "",
                on_selection(operations.make_local),
                enabled_if(operations.instances_among),
            ),
            "revert": Command(
                "&Revert Overrides",
                "restore",
                "",
                on_selection(operations.revert_overrides),
                enabled_if(operations.overridden_instances),
            ),
        }
