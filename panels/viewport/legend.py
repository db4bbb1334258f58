"""The legend of the wireframes' colours. A click on an entry hides or shows that layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from editor.session import Session
from panels.theme import swatch
from panels.widgets import configured
from runtime.nodes.hud.layer import HudLayer
from runtime.render.inspection import LAYER_COLORS, PLAY_LAYERS, Layer, Wires

if TYPE_CHECKING:
    from panels.actions import Actions


class Legend(QFrame):
    def __init__(self, session: Session, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self._session = session
        self.chips: dict[Layer, QToolButton] = {}
        grid = configured(QGridLayout(self), spacing=0, sizeConstraint=QGridLayout.SizeConstraint.SetFixedSize)
        grid.setContentsMargins(3, 2, 3, 2)
        for index, layer in enumerate(Layer):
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
            grid.addWidget(chip, *divmod(index, len(Layer) - len(PLAY_LAYERS)), Qt.AlignmentFlag.AlignLeft)
        for signal in (session.options_changed, session.play_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        inspection = self._session.inspection
        covers_hud = self._session.play and self._session.play.game.tree.of_type(HudLayer)
        self.setVisible(inspection.wires is not Wires.OFF and not covers_hud)
        for layer, chip in self.chips.items():
            chip.setChecked(inspection.shows(layer))
            chip.setIcon(swatch(LAYER_COLORS[layer], filled=inspection.shows(layer)))
            chip.setVisible(layer not in PLAY_LAYERS or self._session.play is not None)
