"""The pop-up that adds a track: choose a node on the left, and then one of its properties on the right."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from diorama.editor.animation.preview import property_label
from diorama.editor.edited_scene import EditedScene
from diorama.panels.dialogs.node_picker import NodeChooser
from diorama.panels.theme import icon, plain_tooltip
from diorama.panels.widgets.common import SearchField, configured
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Vector
from diorama.runtime.scene.fields.text import Color

_FIRST = ("position", "rotation", "scale", "visible")
_ICONS = ((Vector, "axis-arrow"), (Color, "palette-outline"), (Flag, "checkbox-marked-outline"), (Field, "numeric"))
_NAME = Qt.ItemDataRole.UserRole


class AddTrackPopup(QDialog):
    def __init__(self, over: QWidget, scene: EditedScene, node: Node | None, add: Callable[[Node, str], None]) -> None:
        """`add` is given the node and the property's name, which is empty for a call track."""
        super().__init__(over.window(), Qt.WindowType.Popup)
        configured(self, objectName="popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._add = add
        self.chooser = NodeChooser(scene, node)
        self.properties = configured(QListWidget(), objectName="animations", iconSize=QSize(16, 16))
        self.search = SearchField("Search properties", self.properties)
        self.chooser.changed.connect(self._list_properties)
        self.search.textChanged.connect(self._list_properties)
        self.search.returnPressed.connect(self.accept)
        self.properties.itemClicked.connect(self.accept)
        self.properties.itemActivated.connect(self.accept)
        right = QVBoxLayout()
        right.addWidget(self.search)
        right.addWidget(self.properties)
        layout = QHBoxLayout(self)
        layout.addWidget(self.chooser, 1)
        layout.addLayout(right, 1)
        self._list_properties()
        self.resize(540, 380)
        corner = over.mapToGlobal(QPoint(0, -self.height()))
        self.move(corner.x(), max(corner.y(), over.screen().availableGeometry().top()))
        self.show()
        self.search.setFocus()

    def done(self, result: int) -> None:
        node, item, was_open = self.chooser.node, self.properties.currentItem(), self.isVisible()
        name = item.data(_NAME) if item else None
        self.chooser.close()
        super().done(result)
        if result and was_open and node and name is not None:
            self._add(node, name)

    def _list_properties(self) -> None:
        self.properties.clear()
        if not (node := self.chooser.node):
            return
        fields = animatable_properties(node)
        entries = [
            (name, property_label(name), next(it for kind, it in _ICONS if isinstance(fields[name], kind)))
            for name in dict.fromkeys([*(it for it in _FIRST if it in fields), *fields])
        ]
        entries.insert(len(fields.keys() & _FIRST), ("", "Call a Handler…", "function-variant"))
        words = self.search.text().casefold().split()
        for name, label, icon_name in entries:
            if all(word in label.casefold() for word in words):
                item = QListWidgetItem(icon(f"mdi6.{icon_name}", "dim" if name else "warning"), label, self.properties)
                item.setData(_NAME, name)
                item.setToolTip(plain_tooltip(fields[name].help if name else "Calls one of the node's handlers."))
        self.properties.setCurrentRow(0)
