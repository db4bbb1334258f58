"""The root node of a HUD, which tracks keyboard and gamepad focus in its menus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from runtime.nodes.declared import handler
from runtime.nodes.hud.controls import Control, UiButton
from runtime.nodes.hud.dialogue import UiDialogue
from runtime.nodes.hud.widget import HudNode, UiPanel
from runtime.nodes.node import Node
from runtime.scene.fields import Choice, Number, Text
from runtime.scene.notes import Incanto

if TYPE_CHECKING:
    from runtime.tree.scene_tree import SceneTree

STEPS = {"up": -1, "down": 1, "left": -1, "right": 1}
WAYS = (*STEPS, "accept", "back")


class HudLayer(HudNode):
    """Holds the widgets that are drawn over the game."""

    icon = "mdi6.view-dashboard-outline"
    is_layer = True
    signals = ("cancelled",)

    letterbox = Number(
        0.0, "The share of the screen's height that each black bar covers.", minimum=0, maximum=0.5, step=0.002
    )

    closing_action = ""  # this action's keys still reach the game, since they close the menu

    _visited: tuple[Control, ...] = ()  # most recent first, so that a reopened screen gets its focus back

    @classmethod
    def listening(cls, tree: SceneTree) -> HudLayer | None:
        """Returns the layer that gets keyboard and gamepad input. A menu takes priority over a dialogue."""
        layers = tree.of_type(cls)[::-1]
        return next((it for it in layers if it.menu), None) or next((it for it in layers if it.dialogue), None)

    @property
    def is_holding(self) -> bool:
        return self.game is not None and not self.game.time_runs

    @property
    def menu(self) -> list[Control]:
        """The controls that can take the focus. While the game runs, only those in a `menu` panel can."""
        if self.is_holding:
            controls = _usable_under(self)
            return controls if any(map(_opens_a_menu, controls)) else []
        panels = [it for it in self.tree.of_type(UiPanel) if it.menu and self in it.lineage() and it.is_shown]
        return _usable_under(panels[-1]) if panels else []

    @property
    def dialogue(self) -> UiDialogue | None:
        if self.is_holding:
            return None
        speaking = (it for it in self.tree.of_type(UiDialogue) if it.line and it.is_shown and self in it.lineage())
        return next(speaking, None)

    @property
    def focused(self) -> Control | None:
        menu = self.menu
        return next((it for it in (*self._visited, *filter(_opens_a_menu, menu)) if it in menu), None)

    @property
    def ways(self) -> tuple[str, ...]:
        """The menu actions that the layer responds to now."""
        if self.menu:
            return WAYS
        if dialogue := self.dialogue:
            return ("up", "down", "accept") if dialogue.choices else ("accept",)
        return ()

    def readbacks(self) -> dict[str, Any]:
        return {"focused": self.focused}

    def enter(self, screen: Node) -> None:
        """Gives the focus to the first control of a screen that has just opened."""
        if controls := _usable_under(screen):
            self._focus(controls[0])

    @handler(
        "pointAt", Text("", "the path of a control or dialogue"), Number(0.0, "choice"), optional=1, incanto=Incanto.NO
    )
    def point_at(self, path: str, choice: float = 0) -> None:
        """Moves the focus to the control or dialogue choice that is under the pointer."""
        node = self.tree.find(path, self)
        if isinstance(node, UiDialogue):
            node.highlight(int(choice))
        elif isinstance(node, Control) and node in self.menu:
            self._focus(node)

    @handler("navigate", Choice("accept", WAYS, "way"), incanto=Incanto.NO)
    def navigate(self, way: str) -> None:
        if way not in WAYS:
            raise ValueError(f"'{way}' is none of {', '.join(WAYS)}")
        if way == "back":
            self.emit("cancelled")
        elif focused := self.focused:
            self._work(focused, way)
        elif dialogue := self.dialogue:
            _answer(dialogue, way)

    def _work(self, focused: Control, way: str) -> None:
        if way == "accept":
            focused.press()
        elif way in ("up", "down") or not focused.adjust(STEPS[way]):
            menu = self.menu
            self._focus(menu[(menu.index(focused) + STEPS[way]) % len(menu)])

    def _focus(self, control: Control) -> None:
        self._visited = (control, *(it for it in self._visited if it is not control and it in self.tree))
        self.announce()


def _usable_under(top: Node) -> list[Control]:
    return [it for it in top.walk() if isinstance(it, Control) and it.is_usable]


def _opens_a_menu(control: Control) -> bool:
    """Returns whether a control counts as a menu. A setting outside any panel does not."""
    return isinstance(control, UiButton) or control.panel is not None


def _answer(dialogue: UiDialogue, way: str) -> None:
    if way in STEPS:
        dialogue.highlight(dialogue.highlighted + STEPS[way])
    elif dialogue.choices:
        dialogue.choose(dialogue.highlighted)
    else:
        dialogue.advance()
