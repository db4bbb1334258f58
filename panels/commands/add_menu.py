"""The Add menu, which lists the presets and then every node type of the scene's dimension."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from diorama.editor.assets.parallax_background import add_parallax_background
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.operations.add_node import add_node_of_type, add_preset, node_types_for
from diorama.editor.operations.presets import Preset, gameplay_presets_for, presets_for
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import icon, node_icon, plain_tooltip
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node


class AddMenu(QMenu):
    added = Signal()  # the new node is selected

    def __init__(
        self,
        scenes: OpenScenes,
        checks: CheckRunner,
        run_command: Callable[[Callable[[], None]], None],
        view: Callable[[], View],
        parent: QWidget,
    ) -> None:
        super().__init__("&Add", parent)
        self._window = parent
        self._scenes = scenes
        self._run_command = run_command
        self._view = view
        self.setToolTipsVisible(True)
        scenes.switched.connect(self._rebuild)
        checks.changed.connect(self._on_scripts_checked)
        self._rebuild()

    def add_background(self, image: Path) -> None:
        self._run_command(partial(add_parallax_background, self._scenes.current, image, self._view()))

    def _choose_background(self) -> None:
        folder = self._scenes.current.document.file.folder
        if image := choose_asset(self._window, "Choose an Image", folder, IMAGE_SUFFIXES):
            self.add_background(image)

    def _add_preset(self, preset: Preset) -> None:
        view = self._view()
        add_preset(self._scenes.current, preset, view.focal_point, view)
        self.added.emit()

    def _add_node(self, node_type: type[Node]) -> None:
        add_node_of_type(self._scenes.current, node_type, self._view())
        self.added.emit()

    def _on_scripts_checked(self) -> None:
        if self._types is not self._scenes.current.project.types:
            self._rebuild()

    def _list_presets(self, menu: QMenu, presets: list[Preset]) -> None:
        for preset in presets:
            add = partial(self._add_preset, preset)
            action = menu.addAction(icon(preset.icon, "go"), preset.label, partial(self._run_command, add))
            if preset.help:
                action.setToolTip(plain_tooltip(preset.help))

    def _rebuild(self) -> None:
        edited_scene = self._scenes.current
        self._types: dict[str, type[Node]] = edited_scene.project.types
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        self._list_presets(self, presets_for(edited_scene.tree.dimension))
        if edited_scene.tree.dimension == 2:
            self.addAction(icon("mdi6.image-filter-hdr", "go"), "Parallax Background…", self._choose_background)
        gameplay = self.addMenu(icon("mdi6.gamepad-variant", "go"), "Gameplay")
        gameplay.setToolTipsVisible(True)
        self._list_presets(gameplay, gameplay_presets_for(edited_scene.tree.dimension))
        self.addSeparator()
        menus: dict[str, QMenu] = {}
        for node_type in sorted(node_types_for(edited_scene), key=lambda it: bool(it.category)):
            if node_type.category not in menus:
                menus[node_type.category] = self.addMenu(node_icon(node_type), node_type.category or "Nodes")
                menus[node_type.category].setToolTipsVisible(True)
            add = partial(self._add_node, node_type)
            action = menus[node_type.category].addAction(
                node_icon(node_type), node_type.__name__, partial(self._run_command, add)
            )
            action.setToolTip(plain_tooltip(inspect.getdoc(node_type) or ""))
        for action in self.actions():
            action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would take a script's ExitDoor for Quit
