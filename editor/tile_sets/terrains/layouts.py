"""The common arrangements of a terrain's tiles in a sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from diorama.runtime.nodes.tiles.terrain_patterns import Pattern, in_mode

_TOP, _TOP_RIGHT, _RIGHT, _BOTTOM_RIGHT, _BOTTOM, _BOTTOM_LEFT, _LEFT, _TOP_LEFT = (1 << bit for bit in range(8))


class Layout(NamedTuple):
    """A block of tiles. Each mask has a bit for each peering bit that has the terrain, or is None for a gap."""

    name: str
    mode: str
    masks: tuple[tuple[int | None, ...], ...]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.masks[0]), len(self.masks)

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """Yields the column, row and mask of each tile."""
        for row, masks in enumerate(self.masks):
            yield from ((column, row, mask) for column, mask in enumerate(masks) if mask is not None)


def pattern_of_mask(mask: int, mode: str, terrain: int = 1, outside: int = 0) -> Pattern:
    return in_mode([terrain if mask >> bit & 1 else outside for bit in range(8)], mode)


def _layout(name: str, mode: str, table: str) -> Layout:
    rows = (row.split() for row in table.split("/"))
    return Layout(name, mode, tuple(tuple(None if it == "." else int(it) for it in row) for row in rows))


def _in_rows(name: str, mode: str, masks: list[int | None], columns: int) -> Layout:
    masks = masks + [None] * (-len(masks) % columns)
    return Layout(name, mode, tuple(tuple(masks[it : it + columns]) for it in range(0, len(masks), columns)))


def _sums(*weights: int) -> list[int]:
    """Returns the sum of each choice of the weights, counting in binary with the first as the lowest digit."""
    return [sum(it for digit, it in enumerate(weights) if count >> digit & 1) for count in range(2 ** len(weights))]


def _blob_by_open_sides() -> list[int | None]:
    """Returns the order of GameMaker and RPG Maker: by which sides are open, and then by which corners."""
    groups = (
        (_TOP + _RIGHT + _BOTTOM + _LEFT, _TOP_LEFT, _TOP_RIGHT, _BOTTOM_RIGHT, _BOTTOM_LEFT),
        (_TOP + _RIGHT + _BOTTOM, _TOP_RIGHT, _BOTTOM_RIGHT),
        (_RIGHT + _BOTTOM + _LEFT, _BOTTOM_RIGHT, _BOTTOM_LEFT),
        (_BOTTOM + _LEFT + _TOP, _BOTTOM_LEFT, _TOP_LEFT),
        (_LEFT + _TOP + _RIGHT, _TOP_LEFT, _TOP_RIGHT),
        (_TOP + _BOTTOM,),
        (_LEFT + _RIGHT,),
        (_RIGHT + _BOTTOM, _BOTTOM_RIGHT),
        (_BOTTOM + _LEFT, _BOTTOM_LEFT),
        (_LEFT + _TOP, _TOP_LEFT),
        (_TOP + _RIGHT, _TOP_RIGHT),
        *((edge,) for edge in (_BOTTOM, _RIGHT, _TOP, _LEFT, 0)),
    )
    return [edges + sum(corners) - missing for edges, *corners in groups for missing in _sums(*corners)]


_BLOB = "cornersAndEdges"

LAYOUTS = (
    _layout(
        "47 tiles, Godot",
        _BLOB,
        "16 20 84 80 213 92 116 87 28 125 124 112 / 17 21 85 81 29 127 253 113 31 119 . 245 /"
        "1 5 69 65 23 223 247 209 95 255 221 241 / 0 4 68 64 117 71 197 93 7 199 215 193",
    ),
    _layout(
        "47 tiles, Tilesetter",
        _BLOB,
        "28 124 112 16 20 116 92 80 84 221 . / 31 255 241 17 23 247 223 209 215 119 . /"
        "7 199 193 1 29 253 127 113 125 93 117 / 4 68 64 0 5 197 71 65 69 87 213 / . . . . 21 245 95 81 85 . .",
    ),
    _layout(
        "47 tiles, Wang blob",
        _BLOB,
        "0 4 92 124 116 80 . / 16 20 87 223 241 21 64 / 29 117 85 71 221 125 112 / 31 253 113 28 127 247 209 /"
        "23 199 213 95 255 245 81 / 5 84 93 119 215 193 17 / . 1 7 197 69 68 65",
    ),
    _in_rows("47 tiles, GameMaker", _BLOB, [None, *_blob_by_open_sides()], 8),
    _in_rows("47 tiles, RPG Maker order", _BLOB, _blob_by_open_sides(), 8),
    _layout("16 edges, Godot", "edges", "16 20 84 80 / 17 21 85 81 / 1 5 69 65 / 0 4 68 64"),
    _layout("16 edges, box first", "edges", "20 84 80 16 / 21 85 81 17 / 5 69 65 1 / 4 68 64 0"),
    _in_rows("16 edges, binary order", "edges", [*_sums(_TOP, _RIGHT, _BOTTOM, _LEFT)], 4),
    _layout("16 corners, Godot", "corners", "32 10 168 40 / 136 42 170 162 / 2 130 138 160 / 0 8 34 128"),
    _in_rows("16 corners, binary order", "corners", [*_sums(_TOP_RIGHT, _BOTTOM_RIGHT, _BOTTOM_LEFT, _TOP_LEFT)], 4),
    _layout("Box and inner corners", _BLOB, "28 124 112 247 223 / 31 255 241 253 127 / 7 199 193 . ."),
    _layout("Box", "edges", "20 84 80 / 21 85 81 / 5 69 65"),
)
