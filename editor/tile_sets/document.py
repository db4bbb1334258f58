"""A tile set file that is being edited."""

from pathlib import Path

from diorama.editor.document.asset_document import AssetDocument
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.nodes.tiles.tile_set_file import tile_set_from_json


class TileSetDocument(AssetDocument[TileSet]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, tile_set_from_json, TileSet((16, 16)))

    @property
    def tile_set(self) -> TileSet:
        return self.value
