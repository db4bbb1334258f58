"""The card in the inspector that says whether two selected bodies collide."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from diorama.editor.layers.verdict import Outcome, Verdict, collision_verdict, selected_pair
from diorama.panels.theme import COLORS, icon
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld

_LOOKS = {
    Outcome.COLLIDE: ("mdi6.check-circle", "go"),
    Outcome.DETECT: ("mdi6.selection", "accent"),
    Outcome.IGNORE: ("mdi6.cancel", "warning"),
}


class VerdictCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="verdict", visible=False)
        self._shown: Verdict | None = None
        self._icon = QLabel()
        self.headline, self.reasons = (
            configured(QLabel(), objectName=name, wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
            for name in ("headline", "reasons")
        )
        self.reasons.setTextFormat(Qt.TextFormat.RichText)
        grid = configured(QGridLayout(self), spacing=5)
        grid.setContentsMargins(8, 7, 7, 7)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self._icon, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.headline, 0, 1)
        grid.addWidget(self.reasons, 1, 1)

    def show_for(self, physics: PhysicsWorld, nodes: Sequence[Node]) -> None:
        pair = selected_pair(nodes)
        verdict = collision_verdict(physics, *pair) if pair else None
        if verdict == self._shown:
            return
        self._shown = verdict
        self.setVisible(verdict is not None)
        if verdict:
            name, color = _LOOKS[verdict.outcome]
            self._icon.setPixmap(icon(name, color).pixmap(17, 17))
            self.setStyleSheet(f"#verdict {{ border-left-color: {COLORS[color]} }}")
            self.headline.setText(verdict.headline)
            self.reasons.setText("".join(f"<p style='margin: 6px 0'>{html.escape(it)}</p>" for it in verdict.reasons))
            self.reasons.setVisible(bool(verdict.reasons))
