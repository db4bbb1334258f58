"""Editors for a node's references to other nodes, files, actions, groups, behaviours and connections."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu

from editor.access import MIXED
from editor.placing import assign
from editor.rows import ADD_CONNECTION
from editor.wiring import groups_in, new_script
from panels.dialogs.common import choose_asset
from panels.dialogs.connection import ConnectionDialog
from panels.dialogs.new_script import NewScriptDialog
from panels.dialogs.node_picker import NodePicker
from panels.inspector.editors import Editor, TextEditor, WordsEditor
from panels.theme import icon, plain_menu_text, plain_tip
from panels.widgets import dropped_files, icon_button, menu_button, text_button
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING
from runtime.scene.fields import Field
from runtime.scene.jsontext import Json
from runtime.scene.links import FileLink
from runtime.scene.notes import Refers
from runtime.scene.scene_file import SceneFile
from runtime.tree.paths import spell


class LinkEditor(TextEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._line.when_empty = "none"
        if declared.kind is Refers.ACTION:
            self._box.addWidget(menu_button("chevron-down", "Choose an action", self._list_actions))
        else:
            self._box.addWidget(icon_button("target", "Pick a node", self._pick))

    def _list_actions(self, menu: QMenu) -> None:
        for name in self.subject.scene.tree.settings["input"]:
            menu.addAction(plain_menu_text(name), partial(self.set, name))
        menu.addAction("None", partial(self.set, ""))

    def _pick(self) -> None:
        scene = self.subject.scene
        text = "" if self.row.value is MIXED else self.row.value

        def picked(target: Node) -> None:
            self.set(lambda node: spell(target, node, scene.tree.root, like=text))

        NodePicker(self, scene, scene.tree.find(text, self.subject.node), picked)


class FileEditor(TextEditor):
    """Edits a file reference, and accepts a dropped file. A node stores a $key for it, and a scene asset its URL."""

    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._link = declared if isinstance(declared, FileLink) else None
        self._line.setAcceptDrops(False)
        self.setAcceptDrops(True)
        self._box.addWidget(icon_button("folder-open-outline", "Choose a file", self._browse))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        files = dropped_files(event)
        event.setAccepted(len(files) == 1 and (not self._link or files[0].suffix.lower() in self._link.suffixes))

    def dropEvent(self, event: QDropEvent) -> None:
        self._use(dropped_files(event)[0])

    def _browse(self) -> None:
        suffixes = self._link.suffixes if self._link else [""]
        if file := choose_asset(self, "Choose a File", self._scene_file.folder, suffixes):
            self._use(file)

    @property
    def _scene_file(self) -> SceneFile:
        return self.subject.scene.tree.scope.file

    def _use(self, file: Path) -> None:
        if self._link and not self.subject.session.play:
            assign(self.subject.session.workspace, self.subject.nodes, self._link, file)
        else:
            self.set(self._scene_file.url_of(file))


class GroupsEditor(WordsEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._box.addWidget(menu_button("chevron-down", "The scene's groups", self._list_groups))

    def _list_groups(self, menu: QMenu) -> None:
        for group in groups_in(self.subject.scene.tree):
            all_in_group = all(group in node.groups for node in self.subject.nodes)
            action = menu.addAction(
                plain_menu_text(group), partial(self.set, partial(_toggled, group, not all_in_group))
            )
            action.setCheckable(True)
            action.setChecked(all_in_group)
        menu.addAction("New Group", self._start_another)

    def _start_another(self) -> None:
        self._line.setFocus()
        self._line.end(False)
        self._line.insert(", " if self._line.text() else "")


def _toggled(group: str, joins: bool, node: Node) -> Json:
    groups = [it for it in node.groups if it != group]
    if joins:
        groups.append(group)
    return groups or MISSING


class ScriptEditor(Editor):
    def build(self, declared: Field[Any]) -> None:
        self._button = menu_button("script-text-outline", "", self._list_behaviors, text_button())
        self._box.addWidget(self._button)

    def show_value(self, value: Json) -> None:
        self._button.setText("mixed" if value is MIXED else plain_menu_text(value) or "none")

    def _list_behaviors(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        menu.addAction("None", partial(self._choose, ""))
        tree = self.subject.scene.tree
        submenus: dict[str, QMenu] = {}
        for name, kind in tree.builder.project.behaviors(tree.dimension).items():
            if kind.category not in submenus:
                submenus[kind.category] = menu.addMenu(kind.category)
                submenus[kind.category].setToolTipsVisible(True)
            choice = submenus[kind.category].addAction(name, partial(self._choose, name))
            choice.setToolTip(plain_tip(kind.props(tree.dimension).help))
        menu.addSeparator()
        menu.addAction(icon("mdi6.language-python"), "New Script…", self._start_new)

    def _start_new(self) -> None:
        NewScriptDialog(self.window(), self.subject.session, self.subject.nodes).open()

    def _choose(self, name: str) -> None:
        if name != self.row.value:
            edit = self.subject.scene.edit(self.subject.nodes, ("script",), "Change Script")
            edit.update(partial(new_script, name) if name else MISSING)
            edit.commit()


class ConnectionEditor(Editor):
    is_labelled = False
    is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self._button = text_button()
        self._button.setIcon(
            icon("mdi6.plus", "go") if declared is ADD_CONNECTION else icon("mdi6.connection", "accent")
        )
        self._button.clicked.connect(self._open)
        self._box.addWidget(self._button)

    def show_value(self, value: Json) -> None:
        self._button.setText(plain_menu_text(value or self.row.label))
        self._button.setToolTip(plain_tip(value) if value else "")

    def _open(self) -> None:
        session = self.subject.session
        number = self.row.address[1] if len(self.row.address) > 1 else None
        session.settle()
        assert not isinstance(number, str)
        ConnectionDialog(self.window(), session.workspace, self.subject.node, number).open()
