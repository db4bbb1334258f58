"""The `tiles` collider, by which an area covers the tiles of its parent tile map that have a tag."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Protocol, runtime_checkable

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.shapes import PlacedShape, Shape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.containers import Variant
from diorama.runtime.scene.fields.text import as_choice
from diorama.runtime.scene.problems import did_you_mean, excerpt

TILES_SHAPE = "tiles"
TILES_SHAPE_RULE = "A tiles collider is for an Area2D that is a child of a TileMap2D."


@runtime_checkable
class TaggedTiles(Protocol):
    """What an area needs from a tile map."""

    @property
    def tile_tags(self) -> Sequence[str] | None: ...
    def tile_shape(self, tag: str | None = None) -> Shape | None: ...


def covers_tiles(node: Node) -> bool:
    return bool(node.values.get("collider", {}).get("shape") == TILES_SHAPE)


def tile_map_of(node: Node) -> TaggedTiles | None:
    return node.parent if isinstance(node.parent, TaggedTiles) else None


def tagged_tiles_shape(area: Node) -> PlacedShape | None:
    """The shape stays on the tiles, whatever the area's own position and rotation."""
    collider, tile_map = area.get("collider"), tile_map_of(area)
    if not (tile_map and (shape := tile_map.tile_shape(collider["tag"]))):
        return None
    in_map = np.array([*rotations.in_3d(area.get("position")), *rotations.from_euler((0, 0, area.get("rotation")))])
    offset = np.array([*rotations.in_3d(collider["offset"]), *rotations.IDENTITY])
    return PlacedShape(shape, tuple(compose(invert(in_map), offset).tolist()))


def check_tag(area: Node) -> Iterator[Diagnostic]:
    tile_map, tag = tile_map_of(area), area.get("collider").get("tag", "")
    if tile_map and (tags := tile_map.tile_tags) is not None and tag not in tags:
        message = f"No tile of its map has the tag {excerpt(tag)}, so it covers nothing.{did_you_mean(tag, tags)}"
        yield Diagnostic("warning", "unknown-tag", message, ("props", "collider", "tag"))


def with_tag_choices(collider: Variant, area: Node) -> Variant:
    """Returns the collider field as the inspector shows it, with the map's tags to choose from."""
    tile_map = tile_map_of(area)
    if not (tile_map and covers_tiles(area)):
        return collider
    return _with_choices(collider, area.get("collider")["tag"], tuple(tile_map.tile_tags or ()))


@lru_cache(maxsize=16)
def _with_choices(collider: Variant, tag: str, tags: tuple[str, ...]) -> Variant:
    record: Any = copy.copy(collider.cases[TILES_SHAPE])
    choice = copy.copy(as_choice(record.fields["tag"], tag, tags))
    choice.choices = tuple(it for it in choice.choices if it or it == tag)
    record.fields = {**record.fields, "tag": choice}
    shown = copy.copy(collider)
    shown.cases = {**collider.cases, TILES_SHAPE: record}
    return shown
