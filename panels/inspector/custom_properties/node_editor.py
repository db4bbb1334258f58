"""The inspector's section for the custom properties of the selected nodes, in the document or in a running game."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from PySide6.QtWidgets import QWidget

from diorama.editor.document.custom_overrides import CUSTOM_ADDRESS, inherited_entries
from diorama.editor.document.scene_access import PropertyEdit
from diorama.editor.inspector.custom_entries import renamed
from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.inspector.custom_properties.property_list import PropertyList
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.runtime.nodes.core.custom_values import custom_entries
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.custom_properties import converted_value
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.node_paths import path_to


class NodePropertiesEditor(FieldEditor):
    """Its row's value is the list of `ShownProperty`."""

    has_label = False
    is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self.list = PropertyList(self)
        self.list.finished.connect(self.finished)
        self._layout.addWidget(self.list)

    def show_value(self, value: Json) -> None:
        self.list.show_properties(value)

    @property
    def folder(self) -> Path:
        return self.context.scene.tree.scope.file.folder

    @property
    def node_actions(self) -> Self:
        return self

    @property
    def can_reorder(self) -> bool:
        return not self.context.session.play_mode.run  # Keep takes values one by one, and would lose their order

    def begin_edit(self, address: Address, label: str) -> PropertyEdit:
        return self.context.scene.edit(self.context.nodes, (*CUSTOM_ADDRESS, *address), label)

    def change(self, address: Address, label: str, changed: Callable[[Json], Json]) -> None:
        self.context.session.scenes.commit_pending()  # the list's buttons take no focus, so typing may be unfinished
        self._set_each(address, label, lambda node: changed(as_json(value_at(custom_entries(node), address))))

    def rename(self, old: str, new: str) -> None:
        label, nodes = f"Rename {old}", [node for node in self.context.nodes if old in custom_entries(node)]
        if self.context.session.play_mode.run:  # one name at a time, or Keep would take what scripts did to the others
            self._set_each((new,), label, lambda node: as_json(custom_entries(node)[old]), nodes)
            self._set_each((old,), label, lambda node: MISSING, nodes)
        else:
            self._set_each((), label, lambda node: as_json(renamed(custom_entries(node), old, new)), nodes)

    def pick_node(self, under: QWidget, address: Address, label: str) -> None:
        scene, last = self.context.scene, self.context.nodes[-1]
        path = value_at(custom_entries(last), address)

        def picked(target: Node) -> None:
            self._set_each(address, label, lambda node: path_to(target, node, scene.tree.root, like=path))

        NodePickerPopup(under, scene, scene.tree.find(path, last), picked)

    def add_to_all(self, name: str) -> None:
        source = next(node for node in reversed(self.context.nodes) if name in custom_entries(node))
        entry, tree = custom_entries(source)[name], self.context.scene.tree

        def copy_for(node: Node) -> Json:
            def same_target(path: str) -> str:
                return path_to(target, node, tree.root, like=path) if (target := tree.find(path, source)) else path

            return as_json(entry | {"value": converted_value(entry, {"node": same_target})})

        lacking = [node for node in self.context.nodes if name not in custom_entries(node)]
        self._set_each((name,), f"Add {name}", copy_for, lacking)

    def revert(self, name: str) -> None:
        self.context.session.scenes.commit_pending()
        inheriting = [node for node in self.context.nodes if value_at(inherited_entries(node), (name,)) is not MISSING]
        self._set_each((name,), f"Revert {name}", lambda node: MISSING, inheriting)

    def _set_each(
        self, address: Address, label: str, value_for: Callable[[Node], Json], nodes: list[Node] | None = None
    ) -> None:
        nodes = self.context.nodes if nodes is None else nodes
        if nodes and self.context.has_row(self.row):
            edit = self.context.scene.edit(nodes, (*CUSTOM_ADDRESS, *address), label)
            edit.update(value_for)
            edit.commit()
            self.finished.emit()
