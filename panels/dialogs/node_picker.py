"""Widgets for choosing a node from a small view of the scene tree."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QDialog, QTreeView, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import SceneAccess
from diorama.panels.scene_tree.filter import SceneTreeFilter
from diorama.panels.scene_tree.model import NAME, SceneTreeModel
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node


class NodeChooser(QWidget):
    changed = Signal()
    clicked = Signal()

    def __init__(self, scene: SceneAccess, node: Node | None) -> None:
        """The caller must call `close`, since the chooser observes the scene until then."""
        super().__init__()
        self._model = SceneTreeModel(scene)
        self._model.is_read_only = True
        self.view = configured(
            QTreeView(), headerHidden=True, uniformRowHeights=True, indentation=15, objectName="list"
        )
        self.view.ensurePolished()  # otherwise the first row is measured without the theme's padding
        self.view.setModel(self._model)
        for column in range(NAME + 1, self._model.columnCount()):
            self.view.hideColumn(column)
        self.view.expand(self._model.index_of(scene.tree.root))
        self.filter = SceneTreeFilter(self.view)
        self.filter.textChanged.connect(lambda: self.choose(next(iter(self.filter.matches), self.node)))
        self.view.selectionModel().currentChanged.connect(self.changed)
        self.view.clicked.connect(self.clicked)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.filter)
        layout.addWidget(self.view)
        self.choose(node)

    @property
    def node(self) -> Node | None:
        index = self.view.currentIndex()
        return self._model.node(index) if index.isValid() else None

    def choose(self, node: Node | None) -> None:
        index = self._model.index_of(node) if node else QModelIndex()
        self.view.setCurrentIndex(index)
        self.view.scrollTo(index)

    def close(self) -> bool:
        self._model.close()
        return super().close()


class NodePickerPopup(QDialog):
    """A pop-up in which a click or Enter picks a node."""

    def __init__(self, under: QWidget, scene: SceneAccess, node: Node | None, picked: Callable[[Node], None]) -> None:
        super().__init__(under.window(), Qt.WindowType.Popup)
        configured(self, objectName="popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._on_picked = picked
        self.chooser = NodeChooser(scene, node)
        self.chooser.clicked.connect(self.accept)
        self.chooser.filter.returnPressed.connect(self.accept)
        self.chooser.view.activated.connect(self.accept)
        QVBoxLayout(self).addWidget(self.chooser)
        self.resize(300, 380)
        corner, screen = under.mapToGlobal(under.rect().bottomRight()), under.screen().availableGeometry()
        self.move(QPoint(corner.x() - self.width(), min(corner.y(), screen.bottom() - self.height())))
        self.show()
        self.chooser.filter.setFocus()

    def done(self, result: int) -> None:
        node, was_open = self.chooser.node, self.isVisible()
        self.chooser.close()
        super().done(result)
        if result and node and was_open:
            self._on_picked(node)
