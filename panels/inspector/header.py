"""The parts of the inspector that are not rows: the selection's name, and the summary of what it is."""

import inspect
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import SceneAccess
from diorama.editor.inspector.behavior_info import as_paragraph
from diorama.editor.session import Session
from diorama.panels.dialogs.behavior_picker import BehaviorPicker
from diorama.panels.dialogs.common import note_label
from diorama.panels.layers.verdict_card import VerdictCard
from diorama.panels.theme import icon, node_icon
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, text_button
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.nodes.core.node import Node

_ADD_TIP = "Gives the selection one more behaviour, such as Health or Patrol."
_IN_PREFAB_TIP = "This node is part of a prefab. Open the prefab to give it a behaviour."


class Header(QWidget):
    """It is equally tall for every node, so that the Transform section under it stays in one place."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._icon = QLabel()
        self.name = configured(LineEdit(), objectName="name")
        self._type = configured(ElidedLabel(), objectName="dim")
        self.add_behavior = configured(text_button(), text="Add Behaviour…", icon=icon("mdi6.plus", "go"))
        self.add_behavior.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.add_behavior.clicked.connect(
            lambda: BehaviorPicker(self.add_behavior, session, session.scenes.current.selection.nodes)
        )
        grid = configured(QGridLayout(self), spacing=6)
        grid.setContentsMargins(8, 4, 8, 4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self._icon, 0, 0)
        grid.addWidget(self.name, 0, 1, 1, 2)
        grid.addWidget(self._type, 1, 0, 1, 2)
        grid.addWidget(self.add_behavior, 1, 2)

    def show_for(self, scene: SceneAccess, nodes: Sequence[Node]) -> None:
        if nodes[1:]:
            header_icon, name = icon("mdi6.select-multiple"), f"{len(nodes):,} nodes"
        elif nodes:
            header_icon, name = node_icon(nodes[0]), nodes[0].name
        else:
            header_icon, name = icon("mdi6.cog-outline"), "Scene Settings"
        self._icon.setPixmap(header_icon.pixmap(22, 22))
        self.name.show_text(name)
        self.name.setEnabled(len(nodes) == 1 and scene.can_edit(nodes[0], ("name",)))
        self._type.setText(", ".join(sorted({it.type_name for it in nodes})))
        is_in_prefab = any(it.key.inner for it in nodes)
        self.add_behavior.setEnabled(bool(nodes) and not is_in_prefab and scene.can_edit(nodes[0], ("script",)))
        self.add_behavior.setToolTip(_IN_PREFAB_TIP if is_in_prefab else _ADD_TIP)
        for widget in (self._type, self.add_behavior):
            widget.setVisible(bool(nodes))


class Summary(QWidget):
    """The help for the selection's type, a notice about editing it, and the buttons of the commands that apply."""

    def __init__(self) -> None:
        super().__init__()
        self.description = note_label()
        self.notice = configured(QLabel(), objectName="notice", wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.verdict = VerdictCard()
        self._layout = configured(QVBoxLayout(self), spacing=4)
        self._layout.setContentsMargins(0, 4, 0, 0)
        for widget in (self.description, self.notice, self.verdict):
            widget.setMinimumWidth(1)
            self._layout.addWidget(widget)

    def add_action_buttons(self, actions: Sequence[QAction]) -> None:
        """Adds a row of buttons. Each button is visible while its action is enabled."""
        line = hbox(spacing=4)
        self._layout.addLayout(line)
        for action in actions:
            button = text_button()
            button.setDefaultAction(action)
            line.addWidget(button)
            button.setVisible(action.isEnabled())
            action.enabledChanged.connect(button.setVisible)

    def show_for(self, session: Session, scene: SceneAccess, nodes: Sequence[Node]) -> None:
        if nodes[1:]:
            description, notice = "Changes go to all the selected nodes.", ""
        elif nodes:
            description = as_paragraph(inspect.getdoc(type(nodes[0])) or "")
            notice = scene.edit_notice(nodes[0])
        else:
            description = f"A {scene.tree.dimension}D scene. Select a node to see its props."
            is_freed = session.play_mode.run and session.scenes.current.selection.keys
            notice = "The game has freed the selected node." if is_freed else scene.edit_notice(None)
        self.description.setText(description)
        self.notice.setText(notice)
        self.notice.setVisible(bool(notice))
