"""Commands that change the selected nodes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from diorama.editor.assets.instantiate import placeable_suffixes
from diorama.editor.operations import arrange, clipboard, collider_commands, duplicate, hierarchy
from diorama.editor.prefabs import operations
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.file_controller import FileController
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.assets.dock import AssetDock
from diorama.panels.commands.add_menu import AddMenu
from diorama.panels.commands.command import Command, Condition
from diorama.panels.dialogs.command_palette import CommandPalette
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.dialogs.connection import ConnectionDialog
from diorama.panels.dialogs.repeat import RepeatDialog
from diorama.panels.play.settle_controller import SettleController
from diorama.panels.scene_tree.dock import SceneTreeDock
from diorama.panels.theme import plain_menu_text

_BODY_TYPES = {
    "StaticBody": "Static Body",
    "RigidBody": "Rigid Body",
    "CharacterBody": "Character Body",
    "Area": "Area",
}
_ALIGNMENTS = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}


@dataclass
class NodeCommands(CommandGroup):
    files: FileController
    viewport_dock: ViewportDock
    dock_layout: DockLayout
    tree: SceneTreeDock
    assets: AssetDock
    add_menu: AddMenu
    settle_controller: SettleController

    def commands(self) -> list[Command]:
        return self._edit_commands() + self._arrange_commands() + self._prefab_commands()

    def _edit_commands(self) -> list[Command]:
        window, session = self.window, self.session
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
            ConnectionDialog(window, session.scenes.current, session.scenes.current.selection.primary).open()

        def history(can: str) -> Condition:
            return lambda: self._is_editing() and getattr(session.scenes.current.document.history, can)()

        return [
            Command(
                "undo",
                "&Undo",
                lambda: session.scenes.current.document.undo(),
                menu="Edit",
                order=100,
                icon="undo",
                keys="Ctrl+Z",
                enabled=history("canUndo"),
                repeats=True,
                current_text=lambda: _with_step("&Undo", session.scenes.current.document.history.undoText()),
            ),
            Command(
                "redo",
                "&Redo",
                lambda: session.scenes.current.document.redo(),
                menu="Edit",
                order=110,
                icon="redo",
                keys="Ctrl+Shift+Z; Ctrl+Y",
                enabled=history("canRedo"),
                repeats=True,
                current_text=lambda: _with_step("&Redo", session.scenes.current.document.history.redoText()),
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

    def _arrange_commands(self) -> list[Command]:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        session = self.session
        settler = self.settle_controller

        def repeat() -> None:
            dialog = RepeatDialog(self.viewport_dock.viewport, session.scenes.current)
            dialog.exec()
            dialog.deleteLater()

        def settle() -> None:
            settler.toggle()
            self.viewport_dock.take_focus()  # so that Esc reaches the viewport

        def lock() -> None:
            session.scenes.current.toggle_lock(self._selected_nodes)

        def are_locked() -> bool:
            return bool(self._selected_nodes) and session.scenes.current.locked.issuperset(
                session.scenes.current.selection.keys
            )

        def has_enough_nodes(minimum: int, axis: int = 0) -> Condition:
            return lambda: (
                self._is_editing()
                and axis < session.scenes.current.tree.dimension
                and len(session.scenes.current.selection.keys) >= minimum
            )

        hideable = enabled_if(lambda nodes: (node for node in nodes if "visible" in node.fields))
        commands = [
            Command(
                "group",
                "&Group",
                on_selection(arrange.group),
                menu="Arrange",
                order=200,
                icon="group",
                keys="Ctrl+G",
                enabled=self._has_movable_selection,
            ),
            Command(
                "ungroup",
                "&Ungroup",
                on_selection(arrange.ungroup),
                menu="Arrange",
                order=210,
                icon="ungroup",
                keys="Ctrl+Shift+G",
                enabled=enabled_if(arrange.ungroupable),
            ),
            Command(
                "drop",
                "Drop to &Floor",
                on_selection(arrange.drop_to_floor),
                menu="Arrange",
                order=100,
                icon="arrow-collapse-down",
                keys="PgDown",
                enabled=self._has_selection,
            ),
            Command(
                "settle",
                "Se&ttle",
                settle,
                menu="Arrange",
                order=110,
                icon="weight",
                keys="Shift+PgDown",
                enabled=self._has_selection,
                checked=lambda: settler.simulation,
            ),
            Command(
                "repeat",
                "&Repeat…",
                repeat,
                menu="Arrange",
                order=120,
                icon="dots-grid",
                keys="Ctrl+R",
                enabled=self._has_movable_selection,
            ),
            Command(
                "fit",
                "&Fit to Mesh",
                on_selection(collider_commands.fit_to_mesh),
                menu="Physics",
                order=400,
                icon="fit-to-page-outline",
                keys="Shift+F",
                enabled=enabled_if(collider_commands.fittable_bodies),
            ),
            Command(
                "make_solid",
                "Make &Solid",
                on_selection(collider_commands.make_solid),
                menu="Physics",
                order=410,
                icon="wall",
                keys="Shift+S",
                enabled=enabled_if(collider_commands.visuals_without_body),
            ),
            Command(
                "lock",
                "&Lock",
                lock,
                menu="Arrange",
                order=300,
                icon="lock-outline",
                keys="Ctrl+L",
                enabled=has_enough_nodes(1),
                checked=are_locked,
            ),
            Command(
                "hide",
                "&Hide or Show",
                on_selection(arrange.toggle_hidden),
                menu="Arrange",
                order=310,
                icon="eye-off-outline",
                keys="H",
                enabled=hideable,
            ),
        ]
        for family, text in _BODY_TYPES.items():
            convert = on_selection(partial(collider_commands.convert_body_type, family=family))
            commands.append(
                Command(
                    f"to_{family}",
                    text,
                    convert,
                    menu="Physics/Change Type",
                    order=100,
                    enabled=enabled_if(collider_commands.convertible_bodies),
                )
            )
        for axis, letter in enumerate("XYZ"):
            spread = on_selection(partial(arrange.distribute, axis=axis))
            commands.append(
                Command(
                    f"distribute_{letter}",
                    f"Distribute Along {letter}",
                    spread,
                    menu="Arrange/Distribute",
                    order=100,
                    enabled=has_enough_nodes(3, axis),
                )
            )
            for name, share in _ALIGNMENTS.items():
                align = on_selection(partial(arrange.align, axis=axis, share=share))
                commands.append(
                    Command(
                        f"align_{name}_{letter}",
                        f"Align {name} {letter}",
                        align,
                        menu="Arrange/Align",
                        order=100 * axis,
                        enabled=has_enough_nodes(2, axis),
                    )
                )
        return commands

    def _prefab_commands(self) -> list[Command]:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        files = self.files

        def source() -> Path | None:
            return (
                operations.prefab_path_of(self._selected_nodes[-1])
                if self._is_editing() and self._selected_nodes
                else None
            )

        def is_one_branch() -> bool:
            return len(self._selected_nodes) == 1 and self._has_movable_selection()

        return [
            Command(
                "save_prefab",
                "Save as Pre&fab…",
                files.save_prefab,
                menu="Arrange",
                order=400,
                icon="movie-open-plus-outline",
                enabled=is_one_branch,
            ),
            Command(
                "open_prefab",
                "&Open Prefab",
                lambda: files.open_path(source() or Path()),
                menu="Arrange",
                order=410,
                icon="movie-open-outline",
                enabled=source,
            ),
            Command(
                "make_local",
                "Make &Local",
                on_selection(operations.make_local),
                menu="Arrange",
                order=420,
                icon="package-variant",
                enabled=enabled_if(operations.instances_among),
            ),
            Command(
                "revert",
                "&Revert Overrides",
                on_selection(operations.revert_overrides),
                menu="Arrange",
                order=430,
                icon="restore",
                enabled=enabled_if(operations.overridden_instances),
            ),
        ]


def _with_step(verb: str, step: str) -> str:
    return f"{verb} {plain_menu_text(step)}".strip()
