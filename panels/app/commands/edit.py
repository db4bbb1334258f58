"""The Edit menu's commands: undo, the clipboard, and adding, selecting and removing nodes."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QApplication

from diorama.editor.assets.instantiate import placeable_suffixes
from diorama.editor.operations import clipboard, duplicate, hierarchy
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.commands.painting import BrushEditing
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.assets.dock import AssetDock
from diorama.panels.commands.add_menu import AddMenu
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.command_palette import CommandPalette
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.scene_tree.dock import SceneTreeDock
from diorama.panels.theme import plain_menu_text


@dataclass
class EditCommands(CommandGroup):
    viewport_dock: ViewportDock
    dock_layout: DockLayout
    tree: SceneTreeDock
    assets: AssetDock
    add_menu: AddMenu

    def commands(self) -> list[Command]:
        window, session, mover = self.window, self.session, self.session.file_mover
        on_selection, movable = self._on_selection, self._has_movable_selection

        def copy() -> None:
            QApplication.clipboard().setText(clipboard.copy_text(self._selected_nodes))

        def cut() -> None:
            copy()
            hierarchy.delete(session.scenes.current, self._selected_nodes, "Cut")

        def paste(as_child: bool) -> None:
            edited_scene = session.scenes.current
            node = edited_scene.selection.primary or edited_scene.tree.root
            parent = node if as_child else clipboard.paste_parent(node)
            clipboard.paste(edited_scene, QApplication.clipboard().text(), parent, keep_world_pose=not as_child)

        def place() -> None:
            suffixes = placeable_suffixes(session.scenes.current.tree.dimension)
            if file := choose_asset(window, "Place a File", self.assets.folder, suffixes):
                self.viewport_dock.viewport.place([file])

        def connect() -> None:
            from diorama.panels.dialogs.connection import ConnectionDialog

            ConnectionDialog(window, session.scenes.current, session.scenes.current.selection.primary).open()

        def history() -> QUndoStack:
            return session.scenes.current.document.history

        def undo_text() -> str:
            return mover.undo_label if mover.is_next_to_undo else history().undoText()

        def redo_text() -> str:
            return mover.redo_label if mover.is_next_to_redo else history().redoText()

        commands = [
            Command(
                "undo",
                "&Undo",
                lambda: mover.undo() if mover.is_next_to_undo else session.scenes.current.document.undo(),
                menu="Edit",
                order=100,
                icon="undo",
                keys="Ctrl+Z",
                enabled=lambda: self._is_editing() and (mover.is_next_to_undo or history().canUndo()),
                repeats=True,
                current_text=lambda: _with_step("&Undo", undo_text()),
            ),
            Command(
                "redo",
                "&Redo",
                lambda: mover.redo() if mover.is_next_to_redo else session.scenes.current.document.redo(),
                menu="Edit",
                order=110,
                icon="redo",
                keys="Ctrl+Shift+Z; Ctrl+Y",
                enabled=lambda: self._is_editing() and (mover.is_next_to_redo or history().canRedo()),
                repeats=True,
                current_text=lambda: _with_step("&Redo", redo_text()),
            ),
            Command(
                "add",
                "&Add…",
                lambda: CommandPalette(window, self.add_menu),
                menu="Edit",
                order=400,
                icon="plus",
                keys="Shift+A",
                enabled=self._is_editing,
                color="go",
            ),
            Command(
                "place",
                "Place a &File…",
                place,
                menu="Edit",
                order=410,
                icon="file-plus-outline",
                keys="Ctrl+Shift+A",
                enabled=self._is_editing,
            ),
            Command("cut", "Cu&t", cut, menu="Edit", order=200, icon="content-cut", keys="Ctrl+X", enabled=movable),
            Command("copy", "&Copy", copy, menu="Edit", order=210, icon="content-copy", keys="Ctrl+C", enabled=movable),
            Command(
                "paste",
                "&Paste",
                partial(paste, False),
                menu="Edit",
                order=220,
                icon="content-paste",
                keys="Ctrl+V",
                enabled=self._is_editing,
            ),
            Command(
                "paste_inside",
                "Paste as C&hild",
                partial(paste, True),
                menu="Edit",
                order=230,
                keys="Ctrl+Shift+V",
                enabled=self._has_own_selection,
            ),
            Command(
                "connect",
                "C&onnect a Signal…",
                connect,
                menu="Edit",
                order=420,
                icon="connection",
                keys="Ctrl+K",
                enabled=self._is_editing,
            ),
            Command(
                "rename",
                "Re&name",
                self._rename,
                menu="Edit",
                order=300,
                icon="form-textbox",
                keys="F2",
                enabled=self._has_own_selection,
            ),
            Command(
                "duplicate",
                "Dup&licate",
                on_selection(duplicate.duplicate),
                menu="Edit",
                order=310,
                icon="content-duplicate",
                keys="Ctrl+D",
                enabled=movable,
            ),
            Command(
                "delete",
                "&Delete",
                on_selection(hierarchy.delete),
                menu="Edit",
                order=320,
                icon="delete-outline",
                keys="Del",
                enabled=self._has_selection,
            ),
            Command(
                "select_all",
                "S&elect All",
                self._select_all,
                menu="Edit",
                order=240,
                icon="select-all",
                keys="Ctrl+A",
            ),
            Command(
                "filter", "F&ind in the Tree", self._find_in_tree, menu="Edit", order=430, icon="magnify", keys="Ctrl+F"
            ),
            Command(
                "settings",
                "Scene &Settings",
                lambda: session.scenes.current.selection.set([]),
                menu="Edit",
                order=440,
                icon="cog-outline",
            ),
        ]
        return list(map(BrushEditing(window, session).redirected, commands))

    def _select_all(self) -> None:
        """Selects the selection's siblings. In the scene tree, it leaves out the rows that the filter hides."""
        edited_scene, tree = self.session.scenes.current, self.session.play_mode.shown_scene.tree
        selected = edited_scene.selection.nodes_in(tree)
        hidden = set(self.tree.filter.hidden if self.tree.hasFocus() else ())
        parents = dict.fromkeys(node.parent or node for node in selected or [tree.root])
        siblings = (child for parent in parents for child in parent.children)
        chosen = [node for node in siblings if node not in hidden and not edited_scene.is_locked(node)]
        primary = selected[-1] if selected else None
        edited_scene.selection.set(sorted(chosen, key=lambda node: node is primary))  # so the tree does not scroll

    def _rename(self) -> None:
        self.dock_layout.raise_dock("Scene")
        self.tree.rename_selected()

    def _find_in_tree(self) -> None:
        self.dock_layout.raise_dock("Scene")
        self.tree.filter.setFocus()
        self.tree.filter.selectAll()


def _with_step(verb: str, step: str) -> str:
    return f"{verb} {plain_menu_text(step)}".strip()
