"""The HUD overlay, which keeps a Qt widget over a view for each HUD node of a tree."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from diorama import resources
from diorama.runtime.game import Game
from diorama.runtime.host.hud.art import with_face
from diorama.runtime.host.hud.controls import (
    HudButtonWidget,
    HudDialogueWidget,
    HudSelectWidget,
    HudSliderWidget,
    W,
    configure_hud_widget,
)
from diorama.runtime.host.hud.widgets import (
    HudBarWidget,
    HudContext,
    HudImageWidget,
    HudPanelWidget,
    HudTextWidget,
    HudWidget,
)
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.input.events import CallHandlerEvent
from diorama.runtime.input.key_labels import chord_label
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.base import ANCHORS, HudElement, HudNode, UiPanel
from diorama.runtime.nodes.hud.controls import UiButton
from diorama.runtime.nodes.hud.dialogue import UiDialogue
from diorama.runtime.nodes.hud.displays import FormattedText, UiBar, UiImage
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.hud.localization import ENGLISH, translated
from diorama.runtime.nodes.hud.settings import SettingControl, UiVolumeSlider
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree

_WIDGET_TYPES: dict[type[Node], type[HudWidget]] = {
    UiPanel: HudPanelWidget,
    FormattedText: HudTextWidget,
    UiImage: HudImageWidget,
    UiBar: HudBarWidget,
    UiButton: HudButtonWidget,
    UiVolumeSlider: HudSliderWidget,
    SettingControl: HudSelectWidget,
    UiDialogue: HudDialogueWidget,
}
_MARGIN = 16
_GAP = 8
_PROMPT_Y_FRACTION = 0.72  # of the view's height, from the top


class HudOverlay(QObject, TreeObserver):
    """Collects changes to HUD nodes, and applies them in `sync`.

    Without a game it is a preview, which mouse events pass through.
    """

    laid_out = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.widgets: dict[HudElement, HudWidget] = {}
        self._view = view
        self._tree: SceneTree | None = None
        self._game: Game | None = None
        self._needs_rebuild = False
        self._shown_state: object = None
        self.letterbox_bars = [self._add_to_view(configure_hud_widget(QFrame(), "letterbox")) for _ in range(2)]
        self.prompt = self._add_to_view(configure_hud_widget(QLabel(), "prompt"))
        for widget in (*self.letterbox_bars, self.prompt):
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def set_tree(self, tree: SceneTree | None, game: Game | None = None) -> None:
        if tree is not self._tree:
            if self._tree:
                self._tree.observers.remove(self)
            if tree:
                tree.observers.append(self)
            self._tree = tree
            self._game = game
            self._needs_rebuild = True

    def sync(self, revealed: Sequence[Node] = ()) -> None:
        """Updates the widgets.

        A preview shows the `revealed` nodes even if they are hidden, in place of other panels at their anchor.
        """
        game = self._game
        state = (game.is_time_running, dict(game.stored), game.prompts()) if game else None
        if self._needs_rebuild:
            self._rebuild()
        wanted = (state, self._view.size(), list(revealed))
        if self._shown_state != wanted:
            self._shown_state = wanted
            self._update_widgets({it for node in revealed for it in node.self_and_ancestors()})
            self._update_prompt()
            self.laid_out.emit()

    def added(self, top: Node) -> None:
        self._needs_rebuild |= any(isinstance(it, HudNode) for it in top.walk())

    def removed(self, top: Node) -> None:
        self.added(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self.added(top)

    def changed(self, node: Node, prop: str) -> None:
        if isinstance(node, HudNode):
            self._shown_state = None

    def settings_changed(self) -> None:
        self._shown_state = None

    def _rebuild(self) -> None:
        for widget in self.widgets.values():
            widget.hide()
            widget.deleteLater()
        self.widgets = {}
        self._needs_rebuild = False
        self._shown_state = None
        context = HudContext(self._view, self._call_handler, self._game is None)
        layers = self._tree.of_type(HudLayer) if self._tree else []
        for node in dict.fromkeys(it for layer in layers for it in layer.walk() if isinstance(it, HudElement)):
            kind = next((_WIDGET_TYPES[base] for base in type(node).__mro__ if base in _WIDGET_TYPES), HudWidget)
            widget = self.widgets[node] = kind(node, context)
            if node.panel and isinstance(holder := self.widgets.get(node.panel), HudPanelWidget):
                holder.box_layout.addWidget(widget)
            else:
                self._add_to_view(widget)
                if context.is_preview:
                    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def _update_widgets(self, revealed: set[Node]) -> None:
        layer = HudLayer.input_target(self._tree) if self._tree and self._game else None
        focused = layer.focused if layer else None
        stacks: dict[str, list[HudWidget]] = {anchor: [] for anchor in ANCHORS}
        taken = {it.anchor for it in revealed if isinstance(it, UiPanel) and not it.panel}
        for node, widget in reversed(self.widgets.items()):
            is_shown = all(it.visible or it in revealed for it in node.hud_chain) and not node.is_template
            is_replaced = isinstance(node, UiPanel) and not node.panel and node.anchor in taken and node not in revealed
            widget.setVisible(is_shown and not is_replaced and widget.refresh(focused))
            if not node.panel and not widget.isHidden():
                stacks[node.anchor].insert(0, widget)
        layers = self._tree.of_type(HudLayer) if self._tree else []
        width, height = self._view.width(), self._view.height()
        bar = round(height * max((it.letterbox for it in layers if it.visible), default=0))
        for letterbox, top in zip(self.letterbox_bars, (0, height - bar), strict=True):
            letterbox.setGeometry(0, top, width, bar)
            letterbox.setVisible(bar > 0)
        for index, stack in enumerate(stacks.values()):
            row, column = divmod(index, 3)
            self._lay_out_stack(stack, row / 2, column / 2)

    def _lay_out_stack(self, stack: list[HudWidget], align_y: float, align_x: float) -> None:
        available = self._view.size() - QSize(2 * _MARGIN, 2 * _MARGIN)
        sizes = [widget.sizeHint().boundedTo(self._view.size()) for widget in stack]
        y = _MARGIN + (available.height() - sum(it.height() + _GAP for it in sizes) + _GAP) * align_y
        for widget, size in zip(stack, sizes, strict=True):
            x = _MARGIN + (available.width() - size.width()) * align_x
            widget.resize(size)
            widget.move(QPoint(round(x + widget.node.offset[0]), round(y + widget.node.offset[1])))
            y += size.height() + _GAP

    def _update_prompt(self) -> None:
        lines = []
        if game := self._game:
            for action, text in game.prompts():
                keys = game.input.devices.bindings.get(ActionSlot(action)) or []
                words = translated(text, game.tree.root, str(game.stored.get("language", ENGLISH)))
                lines.append(f"[{chord_label(keys[0])}]  {words}" if keys else words)
        self.prompt.setText("\n".join(lines))
        layers = self._tree.of_type(HudLayer) if self._tree else []
        font = next((it.font_file.value for it in layers if it.font_file.value), None)
        self.prompt.setFont(with_face(QFont(), font) if font else QFont())
        self.prompt.adjustSize()
        self.prompt.move(
            (self._view.width() - self.prompt.width()) // 2, round(self._view.height() * _PROMPT_Y_FRACTION)
        )
        self.prompt.setVisible(bool(lines))

    def _add_to_view(self, widget: W) -> W:
        widget.setParent(self._view)
        widget.setStyleSheet(resources.text("hud.qss"))
        widget.hide()
        return widget

    def _call_handler(self, node: Node, handler: str, *arguments: object) -> None:
        if self._game and node in self._game.tree and node.handler_owner(handler):
            self._game.input.send(CallHandlerEvent(node.path, handler, arguments))
