"""The HUD overlay, which keeps a Qt widget over a view for each HUD node of a tree."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

import resources
from runtime.game import Game
from runtime.host.hud.controls import ButtonFace, DialogueFace, SelectFace, SliderFace, W, named
from runtime.host.hud.faces import BarFace, Context, Face, PanelFace, TextFace
from runtime.input.bindings import Slot
from runtime.input.events import Call
from runtime.input.labels import label_of
from runtime.nodes.hud.controls import UiButton
from runtime.nodes.hud.dialogue import UiDialogue
from runtime.nodes.hud.displays import Caption, UiBar
from runtime.nodes.hud.layer import HudLayer
from runtime.nodes.hud.settings import Setting, UiVolumeSlider
from runtime.nodes.hud.strings import ENGLISH, translated
from runtime.nodes.hud.widget import ANCHORS, HudNode, UiPanel, Widget
from runtime.nodes.node import Node
from runtime.tree.observer import TreeObserver
from runtime.tree.scene_tree import SceneTree

_FACES: dict[type[Node], type[Face]] = {
    UiPanel: PanelFace,
    Caption: TextFace,
    UiBar: BarFace,
    UiButton: ButtonFace,
    UiVolumeSlider: SliderFace,
    Setting: SelectFace,
    UiDialogue: DialogueFace,
}
_MARGIN = 16
_GAP = 8
_PROMPT_SHARE = 0.72  # of the view's height, from the top


class HudScreen(QObject, TreeObserver):
    """Collects changes to HUD nodes, and applies them in `sync`.

    Without a game it is a preview, which mouse events pass through.
    """

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.faces: dict[Widget, Face] = {}
        self._view = view
        self._tree: SceneTree | None = None
        self._game: Game | None = None
        self._needs_building = False
        self._shown_for: object = None
        self.bars = [self._adopt(named(QFrame(), "letterbox")) for _ in range(2)]
        self.prompt = self._adopt(named(QLabel(), "prompt"))
        for widget in (*self.bars, self.prompt):
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def follow(self, tree: SceneTree | None, game: Game | None = None) -> None:
        if tree is not self._tree:
            if self._tree:
                self._tree.observers.remove(self)
            if tree:
                tree.observers.append(self)
            self._tree = tree
            self._game = game
            self._needs_building = True

    def sync(self, revealed: Sequence[Node] = ()) -> None:
        """Updates the widgets.

        A preview shows the `revealed` nodes even if they are hidden, in place of other panels at their anchor.
        """
        game = self._game
        state = (game.time_runs, dict(game.stored), game.prompts()) if game else None
        if self._needs_building:
            self._build()
        wanted = (state, self._view.size(), list(revealed))
        if self._shown_for != wanted:
            self._shown_for = wanted
            self._show({it for node in revealed for it in node.lineage()})
            self._show_prompt()

    def added(self, top: Node) -> None:
        self._needs_building |= any(isinstance(it, HudNode) for it in top.walk())

    def removed(self, top: Node) -> None:
        self.added(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self.added(top)

    def changed(self, node: Node, prop: str) -> None:
        if isinstance(node, HudNode):
            self._shown_for = None

    def settings_changed(self) -> None:
        self._shown_for = None

    def _build(self) -> None:
        for widget in self.faces.values():
            widget.hide()
            widget.deleteLater()
        self.faces = {}
        self._needs_building = False
        self._shown_for = None
        context = Context(self._view, self._call, self._game is None)
        layers = self._tree.of_type(HudLayer) if self._tree else []
        for node in dict.fromkeys(it for layer in layers for it in layer.walk() if isinstance(it, Widget)):
            kind = next((_FACES[base] for base in type(node).__mro__ if base in _FACES), Face)
            widget = self.faces[node] = kind(node, context)
            if node.panel and isinstance(holder := self.faces.get(node.panel), PanelFace):
                holder.box.addWidget(widget)
            else:
                self._adopt(widget)
                if context.is_preview:
                    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def _show(self, revealed: set[Node]) -> None:
        layer = HudLayer.listening(self._tree) if self._tree and self._game else None
        focused = layer.focused if layer else None
        stacks: dict[str, list[Face]] = {anchor: [] for anchor in ANCHORS}
        taken = {it.anchor for it in revealed if isinstance(it, UiPanel) and not it.panel}
        for node, widget in reversed(self.faces.items()):
            is_shown = all(it.visible or it in revealed for it in node.hud_lineage) and not node.is_template
            is_replaced = isinstance(node, UiPanel) and not node.panel and node.anchor in taken and node not in revealed
            widget.setVisible(is_shown and not is_replaced and widget.refresh(focused))
            if not node.panel and not widget.isHidden():
                stacks[node.anchor].insert(0, widget)
        layers = self._tree.of_type(HudLayer) if self._tree else []
        width, height = self._view.width(), self._view.height()
        bar = round(height * max((it.letterbox for it in layers if it.visible), default=0))
        for letterbox, top in zip(self.bars, (0, height - bar), strict=True):
            letterbox.setGeometry(0, top, width, bar)
            letterbox.setVisible(bar > 0)
        for index, stack in enumerate(stacks.values()):
            row, column = divmod(index, 3)
            self._place(stack, row / 2, column / 2)

    def _place(self, stack: list[Face], align_y: float, align_x: float) -> None:
        available = self._view.size() - QSize(2 * _MARGIN, 2 * _MARGIN)
        sizes = [widget.sizeHint().boundedTo(self._view.size()) for widget in stack]
        y = _MARGIN + (available.height() - sum(it.height() + _GAP for it in sizes) + _GAP) * align_y
        for widget, size in zip(stack, sizes, strict=True):
            x = _MARGIN + (available.width() - size.width()) * align_x
            widget.resize(size)
            widget.move(QPoint(round(x + widget.node.offset[0]), round(y + widget.node.offset[1])))
            y += size.height() + _GAP

    def _show_prompt(self) -> None:
        lines = []
        if game := self._game:
            for action, text in game.prompts():
                keys = game.input.devices.bindings.get(Slot(action)) or []
                words = translated(text, game.tree.root, str(game.stored.get("language", ENGLISH)))
                lines.append(f"[{label_of(keys[0])}]  {words}" if keys else words)
        self.prompt.setText("\n".join(lines))
        self.prompt.adjustSize()
        self.prompt.move((self._view.width() - self.prompt.width()) // 2, round(self._view.height() * _PROMPT_SHARE))
        self.prompt.setVisible(bool(lines))

    def _adopt(self, widget: W) -> W:
        widget.setParent(self._view)
        widget.setStyleSheet(resources.text("hud.qss"))
        widget.hide()
        return widget

    def _call(self, node: Node, handler: str, *arguments: object) -> None:
        if self._game and node in self._game.tree and node.answerer(handler):
            self._game.input.send(Call(node.path, handler, arguments))
