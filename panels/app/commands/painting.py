"""The commands for painting tiles, and what the Edit menu's commands do while a brush is in use."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QApplication

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.tile_maps import add_tile_map_like, select_next_tile_map
from diorama.editor.tools.paint.tiles.base import STAMP_BRUSH_ID, TileBrush
from diorama.editor.tools.paint.tiles.regions import painted_rect
from diorama.editor.tools.paint.tiles.select_tool import SELECT_TOOL_ID
from diorama.editor.tools.paint.tiles.selection import selection_of
from diorama.editor.tools.paint.tiles.stamp import (
    FLIP_HORIZONTALLY,
    FLIP_VERTICALLY,
    ROTATE_LEFT,
    ROTATE_RIGHT,
    Stamp,
    Turn,
)
from diorama.editor.tools.paint.tiles.stamp_brushes import StampBrush, TurningBrush
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

_MENU = "Tools/TileMap2D Brushes"
_TURNS = {  # the text, the icon, the keys, and the turn
    "flip_stamp_x": ("Flip Horizontally", "flip-horizontal", "X", FLIP_HORIZONTALLY),
    "flip_stamp_y": ("Flip Vertically", "flip-vertical", "Shift+X", FLIP_VERTICALLY),
    "rotate_stamp_left": ("Rotate Left", "rotate-left", "Shift+Z", ROTATE_LEFT),
    "rotate_stamp_right": ("Rotate Right", "rotate-right", "Z", ROTATE_RIGHT),
}


@dataclass
class PaintingCommands(CommandGroup):
    def commands(self) -> list[Command]:
        scenes = self.session.scenes

        def has_tile_map() -> bool:
            return self._is_editing() and scenes.current.active_tile_map is not None

        def add_tile_map() -> None:
            if model := scenes.current.active_tile_map:
                add_tile_map_like(scenes.current, model)

        commands = [
            Command(
                id,
                text,
                partial(self._turn, turn),
                menu=_MENU,
                order=600,
                icon=icon,
                keys=keys,
                enabled=lambda: self._is_editing() and isinstance(self.session.toolbox.current, TurningBrush),
            )
            for id, (text, icon, keys, turn) in _TURNS.items()
        ]
        commands += [
            Command(
                "random_tiles",
                "Random Mode",
                self._toggle_random_mode,
                menu=_MENU,
                order=610,
                icon="dice-multiple-outline",
                keys="D",
                enabled=self._has_stamp_brush,
                checked=lambda: self._has_stamp_brush() and self._stamp_brush.is_random,
            ),
            Command(
                "add_tile_map",
                "New Map with the Same Tiles",
                add_tile_map,
                menu=_MENU,
                order=720,
                icon="layers-plus",
                enabled=has_tile_map,
            ),
            self._preference_toggle(
                "dim_other_tile_maps",
                "Dim the Other Maps While Painting",
                "dims_other_tile_maps",
                menu=_MENU,
                order=730,
                icon="circle-half-full",
                keys="Shift+H",
                enabled=has_tile_map,
            ),
        ]
        for id, text, keys, step in (
            ("tile_map_above", "Select the Map in Front", "Ctrl+PgUp", -1),
            ("tile_map_below", "Select the Map Behind", "Ctrl+PgDown", 1),
        ):
            select = partial(lambda step: select_next_tile_map(scenes.current, step), step)
            commands.append(Command(id, text, select, menu=_MENU, order=700, keys=keys, enabled=has_tile_map))
        return commands

    @property
    def _stamp_brush(self) -> StampBrush:
        brush = self.session.toolbox.current
        assert isinstance(brush, StampBrush)
        return brush

    def _has_stamp_brush(self) -> bool:
        return self._is_editing() and isinstance(self.session.toolbox.current, StampBrush)

    def _turn(self, turn: Turn) -> None:
        brush = self.session.toolbox.current
        assert isinstance(brush, TurningBrush)
        brush.turn(self.session.scenes.current, turn)
        self.session.toolbox.options_changed.emit()

    def _toggle_random_mode(self) -> None:
        self._stamp_brush.is_random = not self._stamp_brush.is_random
        self.session.toolbox.options_changed.emit()


@dataclass
class BrushEditing(CommandGroup):
    """While a brush is in use, Delete and the clipboard act on tiles, and never on the node that is being painted."""

    def redirected(self, command: Command) -> Command:
        """Returns a command of the Edit menu that acts on tiles where it should."""
        variants = {
            "cut": ("Cu&t Tiles", self._cut),
            "copy": ("&Copy Tiles", self._copy),
            "paste": ("&Paste Tiles", self._paste),
            "paste_inside": ("Paste Tiles &in Place", self._paste_in_place),
            "duplicate": ("Dup&licate Tiles", self._duplicate),
            "delete": ("&Delete Tiles", self._delete),
            "select_all": ("S&elect All Tiles", self._select_all),
        }
        if command.id not in variants:
            return command
        text, run_on_tiles = variants[command.id]

        def run() -> None:
            toolbox = self.session.toolbox
            if tile_map := self._painted_map():
                run_on_tiles(tile_map)
                toolbox.used.emit()
            elif command.id in ("paste", "paste_inside") and Stamp.from_text(QApplication.clipboard().text()):
                run_on_tiles(self._selected_map())
            elif command.id in ("cut", "delete") and toolbox.current_brush:
                raise EditError("A brush is in use. Leave it (W) to remove the node itself.")
            else:
                command.run()

        return replace(
            command,
            run=run,
            enabled=lambda: self._painted_map() or command.enabled(),
            current_text=lambda: text if self._painted_map() else command.text,
        )

    def _painted_map(self) -> TileMap2D | None:
        brush = self.session.toolbox.current
        is_painting = self._is_editing() and isinstance(brush, TileBrush)
        return self._tile_brush.target_node(self.session.scenes.current) if is_painting else None

    def _selected_map(self) -> TileMap2D:
        if not (tile_map := self._tile_brush.target_node(self.session.scenes.current)):
            raise EditError("The clipboard holds tiles. Select a tile map to paste them into.")
        return tile_map

    @property
    def _tile_brush(self) -> TileBrush:
        brush = self.session.toolbox.registry[STAMP_BRUSH_ID]
        assert isinstance(brush, TileBrush)
        return brush

    def _copy(self, tile_map: TileMap2D) -> None:
        QApplication.clipboard().setText(selection_of(tile_map).to_stamp(tile_map).to_text())

    def _cut(self, tile_map: TileMap2D) -> None:
        self._copy(tile_map)
        self._delete(tile_map, "Cut Tiles")

    def _paste(self, tile_map: TileMap2D) -> None:
        """As in Tiled, the copied tiles become the stamp, and a click puts them down."""
        stamp = _copied_stamp(tile_map)
        selection_of(tile_map).clear()
        self._tile_brush.set("isRandom", False)
        self._tile_brush.use_stamp(tile_map, stamp)

    def _paste_in_place(self, tile_map: TileMap2D) -> None:
        stamp = _copied_stamp(tile_map)
        with self.session.scenes.current.document.begin("Paste Tiles") as transaction:
            selection_of(tile_map).paste_in_place(transaction, tile_map, stamp)
        self._tile_brush.switch_to(SELECT_TOOL_ID)

    def _duplicate(self, tile_map: TileMap2D) -> None:
        with self.session.scenes.current.document.begin("Duplicate Tiles") as transaction:
            selection_of(tile_map).duplicate(transaction, tile_map)

    def _delete(self, tile_map: TileMap2D, label: str = "Delete Tiles") -> None:
        with self.session.scenes.current.document.begin(label) as transaction:
            selection_of(tile_map).delete(transaction, tile_map)
        selection_of(tile_map).clear()

    def _select_all(self, tile_map: TileMap2D) -> None:
        selection_of(tile_map).select(QRegion(painted_rect(tile_map.layout)))


def _copied_stamp(tile_map: TileMap2D) -> Stamp:
    """Returns the clipboard's tiles. Raises EditError if there are none that the map could hold."""
    if not (stamp := Stamp.from_text(QApplication.clipboard().text())):
        raise EditError("The clipboard holds no tiles. Leave the brush (W) to paste nodes.")
    if missing := [it for it in sorted(stamp.numbers) if it not in tile_map.tiles]:
        raise EditError(f"The copied tiles include tile {missing[0]}, which {tile_map.name} does not have.")
    return stamp
