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
        window, session, on, movable = self._window, self._session, self._on_selection, self._movable

        def copy() -> None:
            QApplication.clipboard().setText(clipboard.copy_text(self._nodes))

        def cut() -> None:
            copy()
            structure.delete(session.workspace, self._nodes, "Cut")

        def paste(as_child: bool) -> None:
            workspace, node = session.workspace, session.workspace.selection.primary or session.workspace.tree.root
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
            "duplicate": Command("Dup&licate", "content-duplicate", "Ctrl+D", on(copying.duplicate), movable),
            "delete": Command("&Delete", "delete-outline", "Del", on(structure.delete), self._selecting),
            "filter": Command("F&ind in the Tree", "magnify", "Ctrl+F", window.find_in_tree),
            "settings": Command("Scene &Settings", "cog-outline", "", lambda: session.workspace.selection.set([])),
        }

    def _arranging(self) -> Commands:
        session, on, some = self._session, self._on_selection, self._applies

        settler = self._window.settler

        def repeat() -> None:
            dialog = RepeatDialog(self._window.viewport, session.workspace)
            dialog.exec()
            dialog.deleteLater()

        def settle() -> None:
            settler.toggle()
            self._window.stage.take_focus()  # for Esc

        def lock() -> None:
            session.workspace.toggle_lock(self._nodes)

        def are_locked() -> bool:
            return bool(self._nodes) and session.workspace.locked.issuperset(session.workspace.selection.keys)

        def posable(fewest: int, axis: int = 0) -> Test:
            return lambda: self._editing() and axis < session.workspace.tree.dimension and len(self._nodes) >= fewest

        hideable = some(lambda nodes: any("visible" in node.fields for node in nodes))
        commands = {
            "group": Command("&Group", "group", "Ctrl+G", on(arranging.group), self._movable),
            "ungroup": Command(
                "&Ungroup", "ungroup", "Ctrl+Shift+G", on(arranging.ungroup), some(arranging.ungroupable)
            ),
            "drop": Command(
                "Drop to &Floor", "arrow-collapse-down", "PgDown", on(surfaces.drop_to_floor), self._selecting
            ),
            "settle": Command("Se&ttle", "weight", "Shift+PgDown", settle, self._selecting, lambda: settler.settling),
            "repeat": Command("&Repeat…", "dots-grid", "Ctrl+R", repeat, self._movable),
            "fit": Command(
                "&Fit to Mesh", "fit-to-page-outline", "Shift+F", on(solids.fit_to_mesh), some(solids.fittable)
            ),
            "make_solid": Command("Make &Solid", "wall", "Shift+S", on(solids.make_solid), some(solids.bodiless)),
            "lock": Command("&Lock", "lock-outline", "Ctrl+L", lock, posable(1), are_locked),
            "hide": Command("&Hide or Show", "eye-off-outline", "H", on(arranging.toggle_hidden), hideable),
        }
        for family, text in BODY_FAMILIES.items():
            convert = on(partial(solids.convert, family=family))
            commands[f"to_{family}"] = Command(text, "", "", convert, some(solids.convertible))
        for axis, letter in enumerate("XYZ"):
            spread = on(partial(arranging.distribute, axis=axis))
            commands[f"distribute_{letter}"] = Command(f"Distribute Along {letter}", "", "", spread, posable(3, axis))
            for name, share in ALIGNMENTS.items():
                align = on(partial(arranging.align, axis=axis, share=share))
                commands[f"align_{name}_{letter}"] = Command(f"Align {name} {letter}", "", "", align, posable(2, axis))
        return commands

    def _prefabs(self) -> Commands:
        files, on, some = self._window.files, self._on_selection, self._applies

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
                "Make &Local", "package-variant", "", on(prefabs.make_local), some(prefabs.instances_among)
            ),
            "revert": Command("&Revert Overrides", "restore", "", on(prefabs.revert), some(prefabs.overridden)),
        }
