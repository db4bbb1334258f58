"""The Add menu, which lists the presets and then every node type of the scene's dimension."""

import inspect
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from editor.presets import add_preset, add_type, presets_for, types_for
from editor.session import Session
from panels.theme import icon, node_icon, plain_tip
from runtime.nodes.node import Node


class AddMenu(QMenu):
    def __init__(self, session: Session, attempt: Callable[[Callable[[], None]], None], parent: QWidget) -> None:
        super().__init__("&Add", parent)
        self._session = session
        self._attempt = attempt
        self.setToolTipsVisible(True)
        session.workspace_changed.connect(self._fill)
        session.findings_changed.connect(self._follow_scripts)
        self._fill()

    def _follow_scripts(self) -> None:
        if self._types is not self._session.workspace.project.types:
            self._fill()

    def _fill(self) -> None:
        workspace = self._session.workspace
        self._types: dict[str, type[Node]] = workspace.project.types
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        for preset in presets_for(workspace.tree.dimension):
            add = partial(add_preset, workspace, preset)
            self.addAction(icon(preset.icon, "go"), preset.label, partial(self._attempt, add))
        self.addSeparator()
        menus: dict[str, QMenu] = {"": self}
        for node_type in sorted(types_for(workspace), key=lambda it: bool(it.category)):
            if node_type.category not in menus:
                menus[node_type.category] = self.addMenu(node_icon(node_type), node_type.category)
                menus[node_type.category].setToolTipsVisible(True)
            add = partial(add_type, workspace, node_type)
            action = menus[node_type.category].addAction(
                node_icon(node_type), node_type.__name__, partial(self._attempt, add)
            )
            action.setToolTip(plain_tip(inspect.getdoc(node_type) or ""))
