"""The legend of the wireframes' colours. A click on an entry hides or shows that layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from diorama.editor.session import Session
from diorama.panels.app.theme import swatch_icon
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, PLAY_LAYERS, DebugLayer, WireframeMode

if TYPE_CHECKING:
    from diorama.panels.commands.actions import EditorActions


class ColliderLegend(QFrame):
    def __init__(self, session: Session, actions: EditorActions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self._session = session
        self.chips: dict[DebugLayer, QToolButton] = {}
        grid = configured(QGridLayout(self), spacing=0, sizeConstraint=QGridLayout.SizeConstraint.SetFixedSize)
        grid.setContentsMargins(3, 2, 3, 2)
        for index, layer in enumerate(DebugLayer):
            action = actions[f"show_{layer.value}"]
            chip = self.chips[layer] = configured(
                QToolButton(),
                text=layer.value,
                checkable=True,
                iconSize=QSize(11, 11),
                focusPolicy=Qt.FocusPolicy.NoFocus,
            )
            chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            chip.setToolTip(f"Show or hide {action.text().lower()}")
            chip.clicked.connect(action.trigger)
            grid.addWidget(chip, *divmod(index, len(DebugLayer) - len(PLAY_LAYERS)), Qt.AlignmentFlag.AlignLeft)
        for signal in (session.options_changed, session.play_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        inspection = self._session.debug_draw
        covers_hud = self._session.play and self._session.play.game.tree.of_type(HudLayer)
        self.setVisible(inspection.wireframes is not WireframeMode.OFF and not covers_hud)
        for layer, chip in self.chips.items():
            chip.setChecked(inspection.shows(layer))
            chip.setIcon(swatch_icon(LAYER_COLORS[layer], filled=inspection.shows(layer)))
            chip.setVisible(layer not in PLAY_LAYERS or self._session.play is not None)
