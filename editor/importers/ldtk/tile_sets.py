"""LDtk's tile sets, with their enum tags and custom data, and the parts of them that entities show."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk import limits
from diorama.editor.importers.ldtk.meanings import LADDER, PLATFORM, WALL, meaning_of
from diorama.editor.importers.ldtk.project import Project
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.runtime.assets.images import MAX_IMAGE_SIZE, image_size
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE, MAX_TILES
from diorama.runtime.scene.fields.custom_properties import make_entry
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled


class Image(NamedTuple):
    url: str
    size: tuple[int, int] | None  # None if it can't be read


class Sheet:
    """One tile set's image. LDtk counts a last column that is cut off, and Diorama does not, so numbers may differ."""

    def __init__(self, record: Record, project: Project, plan: ImportPlan) -> None:
        self.record = record
        self.name = record.text("identifier")
        self.tile_size = record.whole("tileGridSize", low=1, high=MAX_TILE_SIDE)
        self.margin = record.whole("padding", 0, 0, MAX_IMAGE_SIZE)
        self.spacing = record.whole("spacing", 0, 0, MAX_IMAGE_SIZE)
        self.image = image_at(record, "relPath", project, plan)
        stated_size = (record.whole("pxWid", 0, 0), record.whole("pxHei", 0, 0))
        self.size = (self.image and self.image.size) or stated_size
        self._step = self.tile_size + self.spacing
        self._counts = np.maximum(np.subtract(self.size, self.margin - self.spacing) // self._step, 0)
        self._ldtk_columns = max(record.whole("__cWid", -((2 * self.margin - stated_size[0]) // self._step)), 1)
        if self.image and self._counts.prod() > MAX_TILES:
            raise record.error(f"It has {self._counts.prod():,} tiles, and the limit is {MAX_TILES:,}.", "too-large")
        tag_count = sum(len(it.items("tileIds")) for it in record.children("enumTags", "enum tag"))
        project.budget.spend(limits.TAGGED_TILES, tag_count + len(record.items("customData")))
        self.has_tile_data = bool(tag_count or record.items("customData"))
        self.url = plan.add_tile_set(self.name, self._tile_set(self.image, plan)) if self.image else ""

    def corners_of(self, ldtk_ids: int | list[int]) -> Array:
        rows, columns = np.divmod(np.array(ldtk_ids, int), self._ldtk_columns)
        return np.stack([columns, rows], axis=-1) * self._step + self.margin

    def numbers_at(self, corners: Array) -> Array:
        """Returns the number of the tile that starts at each pixel, or -1 where no whole tile does."""
        cells, rest = np.divmod(corners - self.margin, self._step)
        is_whole = ((rest == 0) & (cells >= 0) & (cells < self._counts)).all(axis=-1)
        return np.where(is_whole, cells[..., 1] * self._counts[0] + cells[..., 0], -1).astype(int)

    def _tile_set(self, image: Image, plan: ImportPlan) -> Json:
        data: Json = {"tileSize": [self.tile_size] * 2, "texture": image.url, "collision": NO_COLLISION}
        data |= {key: value for key, value in (("margin", self.margin), ("spacing", self.spacing)) if value}
        if tags := self.record.texts("tags"):
            data["customProperties"] = {"tags": make_entry("text", tags, is_list=True)}
        by_id: dict[int, Json] = defaultdict(dict)
        for tag in self.record.children("enumTags", "enum tag"):
            self._add_tag(tag, by_id, plan)
        for entry in self.record.children("customData", "custom data"):
            by_id[entry.whole("tileId", low=0)]["customProperties"] = {"data": make_entry("text", entry.text("data"))}
        for tile in by_id.values():
            if "tags" in tile:
                tile["tags"] = list(dict.fromkeys(filter(None, tile["tags"])))
        tiles = dict(zip(self.numbers_at(self.corners_of(list(by_id))).tolist(), by_id.values(), strict=True))
        plan.leave_out("the tags and data of tiles that the image does not hold whole", self.name, tiles.pop(-1, None))
        return data | ({"tiles": {str(number): tiles[number] for number in sorted(tiles)}} if tiles else {})

    def _add_tag(self, record: Record, by_id: dict[int, Json], plan: ImportPlan) -> None:
        name, ids = record.text("enumValueId"), record.wholes("tileIds").tolist()
        meaning = meaning_of(name)
        for ldtk_id in ids:
            tile = by_id[ldtk_id]
            tile.setdefault("tags", []).extend((name, meaning and meaning.tag))
            if meaning in (WALL, PLATFORM):
                tile["collision"] = meaning.collision
        if ids and meaning in (WALL, PLATFORM, LADDER):
            plan.warn(DECIDED, f"In the tile set {self.name[:60]}, a tile tagged {name[:60]} is {meaning.description}.")


class TileRect(NamedTuple):
    """A part of a tile set's image."""

    sheet: Sheet
    region: Array  # left, top, width and height


def tile_rect(record: Record, sheets: dict[int, Sheet]) -> TileRect | None:
    """Returns None if its tile set has been deleted, which LDtk allows."""
    if not (sheet := sheets.get(record.uid("tilesetUid"))):
        return None
    if record.has("srcRect"):  # before LDtk 1.0
        return TileRect(sheet, np.maximum(record.numbers("srcRect", 4), (0, 0, 1, 1)))
    corner = [record.whole(key, low=0) for key in ("x", "y")]
    return TileRect(sheet, np.array([*corner, *(record.whole(key, low=1, high=MAX_IMAGE_SIZE) for key in ("w", "h"))]))


def image_at(record: Record, key: str, project: Project, plan: ImportPlan) -> Image | None:
    """Returns the image that a key names, if it names one, and warns if that can't be read."""
    raise_if_cancelled()
    if not (file := record.path(key, project.folder)):
        return None
    url = plan.url_of(file)
    if file not in project.image_sizes:
        try:
            project.image_sizes[file] = image_size(fetch_asset(file).data)
        except AssetError as error:
            project.image_sizes[file] = None
            plan.warn("missing-asset", f"The image {record.text(key)[:200]} can't be used. {error}")
    return Image(url, project.image_sizes[file])
