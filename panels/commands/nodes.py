"""Commands that change the selected nodes."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from editor import arranging, clipboard, copying, prefabs, solids, structure, surfaces
from editor.placing import placeable_suffixes
from panels.commands.family import Command, Commands, Family, Test
from panels.dialogs.common import choose_asset
from panels.dialogs.connection import ConnectionDialog
from panels.dialogs.palette import CommandPalette
from panels.dialogs.repeat import RepeatDialog

BODY_FAMILIES = {
    "StaticBody": "Static Body",
    "RigidBody": "Rigid Body",
    "CharacterBody": "Character Body",
    "Area": "Area",
}
ALIGNMENTS = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}


class NodeCommands(Family):
    def commands(self) -> Commands:
        return self._edits() | self._arranging() | self._prefabs()

    def _edits(self) -> Commands:
        window, session = self._window, self._session
        on_selection, movable = self._on_selection, self._movable

        def copy() -> None:
            QApplication.clipboard().setText(clipboard.copy_text(self._nodes))

        def cut() -> None:
            copy()
            structure.delete(session.workspace, self._nodes, "Cut")

        def paste(as_child: bool) -> None:
            workspace = session.workspace
            node = workspace.selection.primary or workspace.tree.root
            parent = node if as_child else clipboard.parent_beside(node)
            clipboard.paste(workspace, QApplication.clipboard().text(), parent, keep_world_pose=not as_child)

        def place() -> None:
            suffixes = placeable_suffixes(session.workspace.tree.dimension)
            if file := choose_asset(window, "Place a File", window.assets.folder, suffixes):
                window.viewport.place([file])

        def connect() -> None:
            ConnectionDialog(window, session.workspace, session.workspace.selection.primary).open()

        def history(can: str) -> Test:
            return lambda: self._editing() and getattr(session.workspace.document.history, can)()

        return {
            "undo": Command("&Undo", "undo", "Ctrl+Z", lambda: session.workspace.document.undo(), history("canUndo")),
            "redo": Command(
                "&Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", lambda: session.workspace.document.redo(), history("canRedo")
            ),
            "add": Command(
                "&Add…", "plus", "Ctrl+A", lambda: CommandPalette(window, window.add_menu), self._editing, color="go"
            ),
            "place": Command("Place a &File…", "file-plus-outline", "Ctrl+Shift+A", place, self._editing),
            "cut": Command("Cu&t", "content-cut", "Ctrl+X", cut, movable),
            "copy": Command("&Copy", "content-copy", "Ctrl+C", copy, movable),
            "paste": Command("&Paste", "content-paste", "Ctrl+V", partial(paste, False), self._editing),
            "paste_inside": Command("Paste as C&hild", "", "Ctrl+Shift+V", partial(paste, True), self._owning),
            "connect": Command("C&onnect a Signal…", "connection", "Ctrl+K", connect, self._editing),
            "rename": Command("Re&name", "form-textbox", "F2", window.rename_selected, self._owning),
            "duplicate": Command("Dup&licate", "content-duplicate", "Ctrl+D", on_selection(copying.duplicate), movable),
            "delete": Command("&Delete", "delete-outline", "Del", on_selection(structure.delete), self._selecting),
            "filter": Command("F&ind in the Tree", "magnify", "Ctrl+F", window.find_in_tree),
            "settings": Command("Scene &Settings", "cog-outline", "", lambda: session.workspace.selection.set([])),
        }

    def _arranging(self) -> Commands:
        on_selection, enabled_if = self._on_selection, self._applies
        session = self._session
        settler = self._window.settler

        def repeat() -> None:
            dialog = RepeatDialog(self._window.viewport, session.workspace)
            dialog.exec()
            dialog.deleteLater()

        def settle() -> None:
            settler.toggle()
            self._window.stage.take_focus()  # so that Esc reaches the viewport

        def lock() -> None:
            session.workspace.toggle_lock(self._nodes)

        def are_locked() -> bool:
            return bool(self._nodes) and session.workspace.locked.issuperset(session.workspace.selection.keys)

        def has_enough_nodes(minimum: int, axis: int = 0) -> Test:
            return lambda: self._editing() and axis < session.workspace.tree.dimension and len(self._nodes) >= minimum

        hideable = enabled_if(lambda nodes: any("visible" in node.fields for node in nodes))
        commands = {
            "group": Command("&Group", "group", "Ctrl+G", on_selection(arranging.group), self._movable),
            "ungroup": Command(
                "&Ungroup",
                "ungroup",
                "Ctrl+Shift+G",
                on_selection(arranging.ungroup),
                enabled_if(arranging.ungroupable),
            ),
            "drop": Command(
                "Drop to &Floor", "arrow-collapse-down", "PgDown", on_selection(surfaces.drop_to_floor), self._selecting
            ),
            "settle": Command("Se&ttle", "weight", "Shift+PgDown", settle, self._selecting, lambda: settler.settling),
            "repeat": Command("&Repeat…", "dots-grid", "Ctrl+R", repeat, self._movable),
            "fit": Command(
                "&Fit to Mesh",
                "fit-to-page-outline",
                "Shift+F",
                on_selection(solids.fit_to_mesh),
                enabled_if(solids.fittable),
            ),
            "make_solid": Command(
                "Make &Solid", "wall", "Shift+S", on_selection(solids.make_solid), enabled_if(solids.bodiless)
            ),
            "lock": Command("&Lock", "lock-outline", "Ctrl+L", lock, has_enough_nodes(1), are_locked),
            "hide": Command("&Hide or Show", "eye-off-outline", "H", on_selection(arranging.toggle_hidden), hideable),
        }
        for family, text in BODY_FAMILIES.items():
            convert = on_selection(partial(solids.convert, family=family))
            commands[f"to_{family}"] = Command(text, "", "", convert, enabled_if(solids.convertible))
        for axis, letter in enumerate("XYZ"):
            spread = on_selection(partial(arranging.distribute, axis=axis))
            commands[f"distribute_{letter}"] = Command(
                f"Distribute Along {letter}", "", "", spread, has_enough_nodes(3, axis)
            )
            for name, share in ALIGNMENTS.items():
                align = on_selection(partial(arranging.align, axis=axis, share=share))
                commands[f"align_{name}_{letter}"] = Command(
                    f"Align {name} {letter}", "", "", align, has_enough_nodes(2, axis)
                )
        return commands

    def _prefabs(self) -> Commands:
        on_selection, enabled_if = self._on_selection, self._applies
        files = self._window.files

        def source() -> Path | None:
            return prefabs.source_of(self._nodes[-1]) if self._editing() and self._nodes else None

        def is_one_branch() -> bool:
            return len(self._nodes) == 1 and self._movable()

        return {
            "save_prefab": Command("Save as Pre&fab…", "movie-open-plus-outline", "", files.save_prefab, is_one_branch),
            "open_prefab": Command(
                "&Open Prefab", "movie-open-outline", "", lambda: files.open_path(source() or Path()), source
            ),
            "make_local": Command(
                "Make &Local",
                "package-variant",
                "",
                on_selection(prefabs.make_local),
                enabled_if(prefabs.instances_among),
            ),
            "revert": Command(
                "&Revert Overrides", "restore", "", on_selection(prefabs.revert), enabled_if(prefabs.overridden)
            ),
        }
