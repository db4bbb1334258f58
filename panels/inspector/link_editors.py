"""Editors for a node's references to other nodes, files, actions and groups."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu

from diorama.editor.assets.instantiate import assign_asset
from diorama.editor.document.scene_access import MIXED
from diorama.editor.operations.connections import groups_in, inherited_groups
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.inspector.field_editors import StringListEditor, TextEditor
from diorama.panels.theme import plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import dropped_files, icon_button, menu_button
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.references import FileReference, LinkedFile
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.node_paths import path_to


class LinkEditor(TextEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._line_edit.empty_text = "none"
        if declared.kind is ReferenceKind.ACTION:
            self._layout.addWidget(menu_button("chevron-down", "Choose an action", self._list_actions))
        else:
            self._layout.addWidget(icon_button("target", "Pick a node", self._pick))

    def _list_actions(self, menu: QMenu) -> None:
        for name in self.context.scene.tree.settings["input"]:
            menu.addAction(plain_menu_text(name), partial(self.set, name))
        menu.addAction("None", partial(self.set, ""))

    def _pick(self) -> None:
        scene = self.context.scene
        text = "" if self.row.value is MIXED else self.row.value

        def picked(target: Node) -> None:
            self.set(lambda node: path_to(target, node, scene.tree.root, like=text))

        NodePickerPopup(self, scene, scene.tree.find(text, self.context.node), picked)


class FileEditor(TextEditor):
    """Edits a file reference, and accepts a dropped file. A model, image or sound is stored as a $key.

    The field shows the path that the key stands for.
    """

    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._link = declared if isinstance(declared, FileReference) else None
        self._suffixes = declared.suffixes if isinstance(declared, FileReference | LinkedFile) else ()
        self._line_edit.setAcceptDrops(False)
        self.setAcceptDrops(True)
        if self._link and self._link.asset_type == "tileSet" and self.context.scene.tree.scope.project_file:
            self._layout.addWidget(menu_button("chevron-down", "The project's tile sets", self._list_tile_sets))
        self._layout.addWidget(icon_button("folder-open-outline", "Choose a file", self._browse))

    def show_value(self, value: Json) -> None:
        path = self._path_of_asset(value)
        super().show_value(path or value)
        self._line_edit.setToolTip(plain_tooltip(f"{path}, which the scene calls {value}") if path else "")

    def _path_of_asset(self, value: Json) -> str:
        """Returns the path of the asset that a $key names. It is empty for any other value, and for embedded data."""
        if not self._link or not str(value).startswith("$"):
            return ""
        node = self.context.node
        scope = node.prop_layer_of(self._link.name).scope if node else self.context.scene.tree.scope
        url = scope.settings["assets"].get(value[1:], {"url": ""})["url"]
        return "" if url.startswith("data:") else url

    def _list_tile_sets(self, menu: QMenu) -> None:
        project = self.context.scene.tree.scope.project_file
        for file in project.tile_sets if project else ():
            menu.addAction(plain_menu_text(file.name), partial(self._assign_file, file))
        if menu.isEmpty():
            menu.addAction("Add tile sets in File > Project Settings").setEnabled(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        files = dropped_files(event)
        event.setAccepted(len(files) == 1 and (not self._suffixes or files[0].name.lower().endswith(self._suffixes)))

    def dropEvent(self, event: QDropEvent) -> None:
        self._assign_file(dropped_files(event)[0])

    def _browse(self) -> None:
        if file := choose_asset(self, "Choose a File", self._folder, self._suffixes):
            self._assign_file(file)

    @property
    def _scene_file(self) -> SceneFile:
        return self.context.scene.tree.scope.file

    @property
    def _folder(self) -> Path:
        return self._scene_file.folder

    def _assign_file(self, file: Path) -> None:
        if self._link and self.context.node and not self.context.session.play_mode.run:
            assign_asset(self.context.session.scenes.current, self.context.nodes, self._link, file)
        else:
            self.set(self._scene_file.url_of(file))


class GroupsEditor(StringListEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._layout.addWidget(menu_button("chevron-down", "The scene's groups", self._list_groups))

    def _list_groups(self, menu: QMenu) -> None:
        for group in groups_in(self.context.scene.tree):
            all_in_group = all(group in node.groups for node in self.context.nodes)
            action = menu.addAction(
                plain_menu_text(group), partial(self.set, partial(_groups_after_toggle, group, not all_in_group))
            )
            action.setCheckable(True)
            action.setChecked(all_in_group)
            action.setEnabled(not all_in_group or group not in self._prefab_groups())
        menu.addAction("New Group", self._begin_new_group)

    def _on_text_committed(self, text: str) -> None:
        super()._on_text_committed(text)
        if left_out := self._prefab_groups() - {word.strip() for word in text.split(",")}:
            self._line_edit.show_error(f"An instance stays in its prefab's groups: {', '.join(sorted(left_out))}.")

    def _prefab_groups(self) -> set[str]:
        return {group for node in self.context.nodes for group in inherited_groups(node)}

    def _begin_new_group(self) -> None:
        self._line_edit.setFocus()
        self._line_edit.end(False)
        self._line_edit.insert(", " if self._line_edit.text() else "")


def _groups_after_toggle(group: str, joins: bool, node: Node) -> Json:
    groups = [it for it in node.groups if it != group]
    if joins:
        groups.append(group)
    return groups or MISSING
