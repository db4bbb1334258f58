"""Commands that make tile sets and open their editor."""

from dataclasses import dataclass

from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.tile_sets.windows import TileSetWindows

_MENU = "Tools/Tile Set"


@dataclass
class TileSetCommands(CommandGroup):
    tile_sets: TileSetWindows

    def commands(self) -> list[Command]:
        tile_sets = self.tile_sets
        return [
            Command(
                "new_tile_set", "&New Tile Set…", tile_sets.choose_image, menu=_MENU, order=570, icon="view-grid-plus"
            ),
            Command("open_tile_set", "&Open Tile Set…", tile_sets.choose_and_open, menu=_MENU, order=571),
            Command(
                "edit_tile_set",
                "&Edit Tile Set",
                tile_sets.open_for_selection,
                menu=_MENU,
                order=600,
                icon="view-grid",
                enabled=lambda: (it := tile_sets.selected_map) and it.tile_set_path,
            ),
            Command(
                "convert_to_tile_set",
                "&Convert to Tile Set",
                tile_sets.convert_selection,
                menu=_MENU,
                order=601,
                icon="view-grid",
                enabled=lambda: self._has_plain_map(has_texture=True),
            ),
            Command(
                "new_map_tile_set",
                "New Tile Set for This &Map…",
                tile_sets.choose_image,
                menu=_MENU,
                order=602,
                icon="view-grid-plus",
                enabled=lambda: self._has_plain_map(has_texture=False),
            ),
        ]

    def _has_plain_map(self, has_texture: bool) -> bool:
        tile_map = self.tile_sets.selected_map
        return bool(self._is_editing() and tile_map and not tile_map.tile_set and bool(tile_map.texture) == has_texture)
