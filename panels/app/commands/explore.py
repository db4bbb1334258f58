"""Commands that explore the level, and that mark its targets and the regions that are out of bounds."""

from dataclasses import dataclass

from diorama.editor.exploring.marking import add_out_of_bounds_region, are_marked, markable, toggle_targets
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.commands.command import Command
from diorama.panels.viewport.panes import ViewportPanes


@dataclass
class ExploreCommands(CommandGroup):
    panes: ViewportPanes
    dock_layout: DockLayout

    def commands(self) -> list[Command]:
        explore = self.session.explore
        return [
            Command(
                "explore",
                "&Explore",
                self._explore,
                menu="Play",
                order=500,
                icon="compass-outline",
                color="accent",
                keys="F12",
                enabled=self._is_editing,
            ),
            Command(
                "cancel_explore",
                "Cancel Explore",
                explore.cancel,
                menu="Play",
                order=510,
                icon="close",
                keys="Shift+F12",
                enabled=lambda: explore.results.search,
            ),
            Command(
                "clear_explore",
                "Clear Explore Results",
                explore.clear,
                menu="Play",
                order=520,
                enabled=lambda: explore.results.version,
            ),
            Command(
                "mark_target",
                "Mark as Explore Target",
                self._on_selection(toggle_targets),
                menu="Play",
                order=530,
                icon="target",
                enabled=self._enabled_if(markable),
                checked=lambda: are_marked(self._selected_nodes),
            ),
            Command(
                "add_out_of_bounds",
                "Add Out-of-Bounds Region",
                lambda: add_out_of_bounds_region(self.session.scenes.current, self.panes.active.view),
                menu="Play",
                order=540,
                icon="selection-remove",
                enabled=self._is_editing,
            ),
            Command(
                "explore_map",
                "Explore Map and Markers",
                explore.toggle_shown,
                menu="View",
                order=448,
                icon="map-outline",
                keys="Ctrl+F12",
                enabled=lambda: explore.results.exploration,
                checked=lambda: explore.is_shown and explore.results.exploration,
            ),
        ]

    def _explore(self) -> None:
        if self.session.walkable.is_shown:  # it would be shown in place of the map
            self.session.walkable.toggle()
        self.session.explore.start()
        self.dock_layout.raise_dock("Explore")
