"""The context menu for nodes, in the viewport and in the scene tree."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from diorama.editor.edited_scene import EditedScene
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.menu_bar import MenuBar
from diorama.panels.theme import icon, node_icon, plain_menu_text
from diorama.runtime.nodes.core.node import Node

_SECTIONS = (  # the ids of commands
    "cut copy paste duplicate delete rename",
    "drop settle repeat group ungroup make_parallax lock hide",
    "edit_material make_material_unique",
    "save_prefab make_autoload open_prefab make_local revert",
    "add_behavior connect animate fit best_fit trace_outline split_collider make_solid add_tag_area frame",
)
_MAX_NODES_LISTED = 12


class NodeContextMenu:
    def __init__(self, actions: EditorActions, menu_bar: MenuBar, add_menu: QMenu) -> None:
        self._actions = actions
        self._menu_bar = menu_bar
        self._add_menu = add_menu

    def show(self, edited_scene: EditedScene, under_cursor: list[Node], position: QPoint) -> None:
        """Shows the applicable commands, after a list of the nodes under the cursor for picking a hidden one."""
        actions, menu = self._actions, QMenu(self._menu_bar.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for node in under_cursor[:_MAX_NODES_LISTED]:
            name = f"{node.parent.name} / {node.name}" if node.parent in under_cursor and node.parent else node.name
            item_icon = icon("mdi6.lock", "warning") if edited_scene.is_locked(node) else node_icon(node)
            menu.addAction(item_icon, plain_menu_text(name), partial(edited_scene.selection.set, [node]))
        menu.addSeparator()
        if under_cursor and "play_here" in actions.registry:
            menu.addAction(actions["play_here"])
        menu.addMenu(self._add_menu)
        for ids in _SECTIONS:
            menu.addSeparator()
            menu.addActions([actions[id] for id in ids.split() if id in actions.registry and actions[id].isEnabled()])
        if any(action.isEnabled() for action in self._menu_bar.menu("Physics/Change Type").actions()):
            self._copy_submenu("Physics/Change Type", menu)
        if len(edited_scene.selection.keys) > 1:
            self._copy_submenu("Arrange/Align", menu)
            self._copy_submenu("Arrange/Distribute", menu)
        menu.popup(position)

    def _copy_submenu(self, path: str, menu: QMenu) -> None:
        original = self._menu_bar.menu(path)
        menu.addMenu(original.title()).addActions(original.actions())
