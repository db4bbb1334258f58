"""Commands that split the viewport."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.settings.preferences import PaneLayout
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.viewport.panes import ViewportPanes

_MENU = "View/Split Viewport"
_LAYOUTS = (
    (PaneLayout.SINGLE, "&One Pane", "square-outline", "Ctrl+1"),
    (PaneLayout.SIDE_BY_SIDE, "Two Panes &Side by Side", "view-split-vertical", "Ctrl+2"),
    (PaneLayout.STACKED, "Two Panes S&tacked", "view-split-horizontal", "Ctrl+3"),
    (PaneLayout.FOUR, "&Four Panes", "view-grid-outline", "Ctrl+4"),
)


@dataclass
class PaneCommands(CommandGroup):
    panes: ViewportPanes

    def commands(self) -> list[Command]:
        panes = self.panes
        layouts = [
            Command(
                f"panes_{layout.value}",
                text,
                partial(panes.set_pane_layout, layout),
                menu=_MENU,
                order=100,
                icon=icon,
                keys=keys,
                enabled=self._is_editing,
                checked=partial(lambda it: panes.pane_layout is it, layout),
            )
            for layout, text, icon, keys in _LAYOUTS
        ]
        maximise = Command(
            "maximise_pane",
            "&Maximise Pane",
            panes.toggle_maximised,
            menu=_MENU,
            order=200,
            icon="fullscreen",
            keys="Ctrl+M",
            enabled=lambda: self._is_editing() and panes.pane_layout is not PaneLayout.SINGLE,
            checked=lambda: panes.is_maximised,
        )
        return [*layouts, maximise]
