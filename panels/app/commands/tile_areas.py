"""The command that turns a tile map's tagged tiles into an area."""

from dataclasses import dataclass

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.tile_areas import add_tag_area, tile_maps_in
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.tag_area import TagAreaDialog


@dataclass
class TileAreaCommands(CommandGroup):
    def commands(self) -> list[Command]:
        return [
            Command(
                "add_tag_area",
                "Add Area for Ta&g…",
                self._add_area,
                menu="Physics",
                order=412,
                icon="tag-plus-outline",
                enabled=self._enabled_if(tile_maps_in),
            )
        ]

    def _add_area(self) -> None:
        tile_map = next(tile_maps_in(self._selected_nodes))
        tile_map.finish_loading()
        if not (tags := tile_map.tiles.tags):
            raise EditError(f"No tile of '{tile_map.name}' has a tag. Give some tiles one in its tile set first.")
        dialog = TagAreaDialog(self.window, tags)
        if dialog.exec():
            add_tag_area(self.session.scenes.current, tile_map, dialog.tag, dialog.script)
        dialog.deleteLater()
