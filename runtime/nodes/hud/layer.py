"""The root node of a HUD, which tracks keyboard and gamepad focus in its menus."""

from __future__ import annotations

from typing import Any

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import HudNode, UiPanel
from diorama.runtime.nodes.hud.controls import HudControl, UiButton
from diorama.runtime.nodes.hud.dialogue import UiDialogue
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice, Text

_FOCUS_STEPS = {"up": -1, "down": 1, "left": -1, "right": 1}
MENU_ACTIONS = (*_FOCUS_STEPS, "accept", "back")


class HudLayer(HudNode):
    """Holds the widgets that are drawn over the game."""

    icon = "mdi6.view-dashboard-outline"
    is_layer = True
    signals = ("cancelled",)

    letterbox = Number(
        0.0, "The share of the screen's height that each black bar covers.", minimum=0, maximum=0.5, step=0.002
    )

    closing_action = ""  # this action's keys still reach the game, since they close the menu

    _focus_history: tuple[HudControl, ...] = ()  # most recent first, so that a reopened screen gets its focus back

    @classmethod
    def input_target(cls, tree: NodeTree) -> HudLayer | None:
        """Returns the layer that gets keyboard and gamepad input. A menu takes priority over a dialogue."""
        layers = tree.of_type(cls)[::-1]
        return next((it for it in layers if it.menu_controls), None) or next((it for it in layers if it.dialogue), None)

    @property
    def is_game_paused(self) -> bool:
        return self.game is not None and not self.game.is_time_running

    @property
    def menu_controls(self) -> list[HudControl]:
        """The controls that can take the focus. While the game runs, only those in a `menu` panel can."""
        if self.is_game_paused:
            controls = _usable_controls(self)
            return controls if any(map(_opens_a_menu, controls)) else []
        panels = [
            it for it in self.tree.of_type(UiPanel) if it.menu and self in it.self_and_ancestors() and it.is_shown
        ]
        return _usable_controls(panels[-1]) if panels else []

    @property
    def dialogue(self) -> UiDialogue | None:
        if self.is_game_paused:
            return None
        speaking = (
            it for it in self.tree.of_type(UiDialogue) if it.line and it.is_shown and self in it.self_and_ancestors()
        )
        return next(speaking, None)

    @property
    def focused(self) -> HudControl | None:
        menu = self.menu_controls
        return next((it for it in (*self._focus_history, *filter(_opens_a_menu, menu)) if it in menu), None)

    @property
    def accepted_actions(self) -> tuple[str, ...]:
        """The menu actions that the layer responds to now."""
        if self.menu_controls:
            return MENU_ACTIONS
        if dialogue := self.dialogue:
            return ("up", "down", "accept") if dialogue.choices else ("accept",)
        return ()

    def readonly_props(self) -> dict[str, Any]:
        return {"focused": self.focused}

    def focus_first_control(self, screen: Node) -> None:
        """Gives the focus to the first control of a screen that has just opened."""
        if controls := _usable_controls(screen):
            self._focus(controls[0])

    @handler(
        "pointAt", Text("", "the path of a control or dialogue"), Number(0.0, "choice"), optional=1, incanto=Incanto.NO
    )
    def point_at(self, path: str, choice: float = 0) -> None:
        """Moves the focus to the control or dialogue choice that is under the pointer."""
        node = self.tree.find(path, self)
        if isinstance(node, UiDialogue):
            node.highlight(int(choice))
        elif isinstance(node, HudControl) and node in self.menu_controls:
            self._focus(node)

    @handler("navigate", Choice("accept", MENU_ACTIONS, "way"), incanto=Incanto.NO)
    def navigate(self, way: str) -> None:
        """Works the open menu or dialogue as a key would: up, down, left, right, accept or back."""
        if way not in MENU_ACTIONS:
            raise ValueError(f"'{way}' is none of {', '.join(MENU_ACTIONS)}")
        if way == "back":
            self.emit("cancelled")
        elif focused := self.focused:
            self._navigate_menu(focused, way)
        elif dialogue := self.dialogue:
            _navigate_dialogue(dialogue, way)

    def _navigate_menu(self, focused: HudControl, way: str) -> None:
        if way == "accept":
            focused.press()
        elif way in ("up", "down") or not focused.adjust(_FOCUS_STEPS[way]):
            menu = self.menu_controls
            self._focus(menu[(menu.index(focused) + _FOCUS_STEPS[way]) % len(menu)])

    def _focus(self, control: HudControl) -> None:
        self._focus_history = (control, *(it for it in self._focus_history if it is not control and it in self.tree))
        self.announce_state_change()


def _usable_controls(top: Node) -> list[HudControl]:
    return [it for it in top.walk() if isinstance(it, HudControl) and it.is_usable]


def _opens_a_menu(control: HudControl) -> bool:
    """Returns whether a control counts as a menu. A setting outside any panel does not."""
    return isinstance(control, UiButton) or control.panel is not None


def _navigate_dialogue(dialogue: UiDialogue, way: str) -> None:
    if way in _FOCUS_STEPS:
        dialogue.highlight(dialogue.highlighted + _FOCUS_STEPS[way])
    elif dialogue.choices:
        dialogue.choose(dialogue.highlighted)
    else:
        dialogue.advance()
