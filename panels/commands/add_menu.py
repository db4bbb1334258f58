"""The Add menu, which lists the presets and then every node type of the scene's dimension."""

import inspect
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from diorama.editor.operations.add_node import add_node_of_type, add_preset, node_types_for, presets_for
from diorama.editor.session import Session
from diorama.panels.app.theme import icon, node_icon, plain_tooltip
from diorama.runtime.nodes.core.node import Node


class AddMenu(QMenu):
    def __init__(self, session: Session, attempt: Callable[[Callable[[], None]], None], parent: QWidget) -> None:
        super().__init__("&Add", parent)
        self._session = session
        self._run_command = attempt
        self.setToolTipsVisible(True)
        session.edited_scene_changed.connect(self._rebuild)
        session.diagnostics_changed.connect(self._on_scripts_checked)
        self._rebuild()

    def _on_scripts_checked(self) -> None:
        if self._types is not self._session.edited_scene.project.types:
            self._rebuild()

    def _rebuild(self) -> None:
        edited_scene = self._session.edited_scene
        self._types: dict[str, type[Node]] = edited_scene.project.types
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        for preset in presets_for(edited_scene.tree.dimension):
            add = partial(add_preset, edited_scene, preset)
            self.addAction(icon(preset.icon, "go"), preset.label, partial(self._run_command, add))
        self.addSeparator()
        menus: dict[str, QMenu] = {"": self}
        for node_type in sorted(node_types_for(edited_scene), key=lambda it: bool(it.category)):
            if node_type.category not in menus:
                menus[node_type.category] = self.addMenu(node_icon(node_type), node_type.category)
                menus[node_type.category].setToolTipsVisible(True)
            add = partial(add_node_of_type, edited_scene, node_type)
            action = menus[node_type.category].addAction(
                node_icon(node_type), node_type.__name__, partial(self._run_command, add)
            )
            action.setToolTip(plain_tooltip(inspect.getdoc(node_type) or ""))
