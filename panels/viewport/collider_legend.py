"""The legend of the wireframes' colours. A click on an entry hides or shows what it names."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.panels.commands.actions import EditorActions
from diorama.panels.theme import plain_menu_text, plain_tooltip, swatch_icon
from diorama.panels.widgets.common import DeferredCall, configured
from diorama.runtime.host.hud.overlay import HudOverlay
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, PLAY_LAYERS, DebugLayer, WireframeMode
from diorama.runtime.render.layer_colors import layer_colors
from diorama.runtime.tree.scene_layers import layers_in

_NEUTRAL_COLOR = (0.57, 0.61, 0.67)
_KINDS = [DebugLayer(it.value) for it in BodyKind]
_COLUMNS = len(DebugLayer) - len(PLAY_LAYERS)
_MAX_COLLISION_LAYERS = 4 * _COLUMNS  # the Layers panel lists them all
_MAX_NAME_PIXELS = 90
_GAP = 8


class ColliderLegend(QFrame):
    def __init__(self, session: Session, actions: EditorActions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self._play_mode = session.play_mode
        self._view_options = session.view_options
        self._corner = QPoint()
        self._huds: list[HudOverlay] = []
        self.chips: dict[DebugLayer, QToolButton] = {}
        self.collision_layer_chips: dict[str, QToolButton] = {}
        layout = configured(QVBoxLayout(self), spacing=0, sizeConstraint=QGridLayout.SizeConstraint.SetFixedSize)
        layout.setContentsMargins(3, 2, 3, 2)
        grid, self._collision_layer_grid = (configured(QGridLayout(), spacing=0) for _ in range(2))
        for each in (grid, self._collision_layer_grid):
            each.setColumnStretch(_COLUMNS, 1)
            layout.addLayout(each)
        for index, layer in enumerate(DebugLayer):
            action = actions[f"show_{layer.value}"]
            self.chips[layer] = _add_chip(grid, index, layer.value, f"Show or hide {action.text().lower()}")
            self.chips[layer].clicked.connect(action.trigger)
        for signal in (self._view_options.changed, self._play_mode.changed):
            signal.connect(self._refresh)
        deferred = DeferredCall(self._show_collision_layers, self)
        for signal in (session.scenes.edited, session.scenes.rebuilt):
            signal.connect(deferred.request)
        self._refresh()

    def set_corner(self, corner: QPoint) -> None:
        self._corner = corner
        self._place()

    def keep_clear_of(self, hud: HudOverlay) -> None:
        self._huds.append(hud)
        hud.laid_out.connect(self._place)

    def _place(self) -> None:
        """Moves down from its corner until it covers no part of a HUD's preview. Over a game's HUD, it hides."""
        holder = self.parentWidget()
        assert holder
        widgets = (it for hud in self._huds for it in hud.widgets.values() if it.isVisibleTo(holder))
        place = QRect(self._corner, self.sizeHint())
        for taken in sorted((QRect(it.mapTo(holder, QPoint()), it.size()) for it in widgets), key=QRect.top):
            if taken.intersects(place):
                place.moveTop(taken.bottom() + _GAP)
        self.move(place.topLeft())
        has_game_hud = self._play_mode.run and self._play_mode.run.game.tree.of_type(HudLayer)
        self.setVisible(self._view_options.debug_draw.wireframes is not WireframeMode.OFF and not has_game_hud)

    def _refresh(self) -> None:
        inspection = self._view_options.debug_draw
        for layer, chip in self.chips.items():
            color = _NEUTRAL_COLOR if inspection.colors_by_collision_layer and layer in _KINDS else LAYER_COLORS[layer]
            _show_chip(chip, color, inspection.shows(layer))
            chip.setVisible(layer not in PLAY_LAYERS or self._play_mode.run is not None)
        self._show_collision_layers()
        self._place()

    def _show_collision_layers(self) -> None:
        """Lists the layers while they colour the wireframes. A hidden one is listed anyway, lest it be forgotten."""
        inspection = self._view_options.debug_draw
        is_colored, hidden = inspection.colors_by_collision_layer, inspection.hidden_collision_layers
        colors = layer_colors(layers_in(self._play_mode.shown_scene.tree).names) if is_colored or hidden else {}
        names = [it for it in colors if is_colored or it in hidden][:_MAX_COLLISION_LAYERS]
        if names != list(self.collision_layer_chips):
            for chip in self.collision_layer_chips.values():
                chip.hide()
                chip.deleteLater()
            self.collision_layer_chips = {name: self._add_layer_chip(index, name) for index, name in enumerate(names)}
        for name, chip in self.collision_layer_chips.items():
            _show_chip(chip, colors[name], name not in hidden)

    def _add_layer_chip(self, index: int, name: str) -> QToolButton:
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _MAX_NAME_PIXELS)
        chip = _add_chip(self._collision_layer_grid, index, text, f"Show or hide the layer '{name}'")
        chip.clicked.connect(lambda: self._view_options.toggle_collision_layer(name))
        return chip


def _add_chip(grid: QGridLayout, index: int, text: str, tooltip: str) -> QToolButton:
    chip = configured(QToolButton(), checkable=True, iconSize=QSize(11, 11), focusPolicy=Qt.FocusPolicy.NoFocus)
    configured(chip, text=plain_menu_text(text), toolTip=plain_tooltip(tooltip))
    chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    grid.addWidget(chip, *divmod(index, _COLUMNS), Qt.AlignmentFlag.AlignLeft)
    return chip


def _show_chip(chip: QToolButton, color: tuple[float, float, float], is_shown: bool) -> None:
    chip.setChecked(is_shown)
    chip.setIcon(swatch_icon(color, filled=is_shown))
