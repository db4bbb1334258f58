"""The legend of the wireframes' colours. A click on an entry hides or shows that layer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.viewport.view_options import ViewOptions
from diorama.panels.commands.actions import EditorActions
from diorama.panels.theme import swatch_icon
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, PLAY_LAYERS, DebugLayer, WireframeMode


class ColliderLegend(QFrame):
    def __init__(self, play_mode: PlayMode, view_options: ViewOptions, actions: EditorActions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self._play_mode = play_mode
        self._view_options = view_options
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
        for signal in (view_options.changed, play_mode.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        inspection = self._view_options.debug_draw
        covers_hud = self._play_mode.run and self._play_mode.run.game.tree.of_type(HudLayer)
        self.setVisible(inspection.wireframes is not WireframeMode.OFF and not covers_hud)
        for layer, chip in self.chips.items():
            chip.setChecked(inspection.shows(layer))
            chip.setIcon(swatch_icon(LAYER_COLORS[layer], filled=inspection.shows(layer)))
            chip.setVisible(layer not in PLAY_LAYERS or self._play_mode.run is not None)
