"""The stack of open menu screens, of which only the top one is visible, and the default screens."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.protocols import GameContext


class ScreenStack:
    def __init__(self) -> None:
        self._stack: list[Node] = []

    @property
    def stack(self) -> list[Node]:
        """The open screens from bottom to top, without those that have been freed."""
        return [it for it in self._stack if it in it.tree]

    def push(self, screen: Node) -> None:
        """Opens a screen. If it is already open, the screens above it are closed instead."""
        stack = self.stack
        if screen in stack:
            self.truncate(stack.index(screen) + 1)
            return
        self._show([*stack, screen])
        if layer := next((it for it in screen.self_and_ancestors() if isinstance(it, HudLayer)), None):
            layer.focus_first_control(screen)

    def truncate(self, count: int) -> None:
        """Closes all but the bottom `count` screens."""
        self._show(self.stack[:count])

    def _show(self, stack: list[Node]) -> None:
        """Shows only the top screen, and any screen that is its ancestor, since hiding that would hide it too."""
        shown = list(stack[-1].self_and_ancestors()) if stack else []
        for screen in dict.fromkeys(self.stack + stack):
            screen.set("visible", screen in shown)
        self._stack = stack


def add_default_screen(
    game: GameContext, parent: Node, heading: str, buttons: Mapping[str, Callable[[], None]]
) -> Node:
    """Adds a hidden panel, for a game that has none of its own."""
    widgets = [{"name": "Heading", "type": "UiText", "props": {"text": heading, "size": 28}}]
    widgets += [{"name": text, "type": "UiButton", "props": {"text": text, "size": 18}} for text in buttons]
    props = {"anchor": "center", "gap": 12, "padding": 24, "visible": False}
    panel = {"name": "Panel", "type": "UiPanel", "props": props, "children": widgets}
    name = game.tree.unique_child_name("Screen", parent)
    screen = game.spawn({"name": name, "type": "HudLayer", "children": [panel]}, parent).children[0]
    for button, action in zip(screen.children[1:], buttons.values(), strict=True):
        button.connect("pressed", action)
    return screen
