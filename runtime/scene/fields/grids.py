"""Declarations of props that hold thousands of numbers. Brushes edit them, so the inspector leaves them out."""

import base64
import re
import zlib
from contextlib import suppress
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, is_number
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json

_GRID_PATTERN = re.compile(r"(\d{1,5})x(\d{1,5}):(.*)")
_CELL = np.dtype("<i4")


class EncodedGrid(str):
    """A grid of integers as text: `WIDTHxHEIGHT:`, then the int32 deltas between cells, in zlib and base64."""

    @classmethod
    def from_cells(cls, cells: NDArray[np.integer]) -> "EncodedGrid":
        steps = np.diff(cells.ravel(), prepend=0).astype(_CELL)
        return cls(f"{cells.shape[1]}x{cells.shape[0]}:{base64.b64encode(zlib.compress(steps.tobytes())).decode()}")

    @cached_property
    def cells(self) -> NDArray[np.int32]:
        """The cells, indexed by row first. The array is shared, so it is read-only. Raises ValueError or zlib.error."""
        if not (form := _GRID_PATTERN.fullmatch(self)):
            return np.zeros((0, 0), np.int32)
        width, height = int(form[1]), int(form[2])
        packed = zlib.decompressobj().decompress(base64.b64decode(form[3]), width * height * _CELL.itemsize + 1)
        cells = np.frombuffer(packed, _CELL).cumsum(dtype=np.int32).reshape(height, width)
        cells.flags.writeable = False
        return cells


class PackedGrid(Field[EncodedGrid]):
    expected = "text"

    def __init__(self, help: str, max_side: int) -> None:
        super().__init__(EncodedGrid(), help, affects=Affects.GEOMETRY, incanto=Incanto.NO, when=lambda _: False)
        self.max_side = max_side

    def coerce(self, value: Any, at: Address) -> EncodedGrid:
        return value if isinstance(value, EncodedGrid) else super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, str)

    def constraints(self) -> dict[str, Json]:
        return {"type": "string"}

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> EncodedGrid:
        form = _GRID_PATTERN.fullmatch(value)
        grid = EncodedGrid(value)
        try:
            if form and max(int(form[1]), int(form[2])) > self.max_side:
                diagnostics.error(
                    "too-large", f"'{format_address(at)}' is more than {self.max_side:,} cells a side.", at
                )
            elif grid.cells.size or not value:
                return grid
            else:
                raise ValueError
        except (ValueError, zlib.error):
            diagnostics.error(
                "bad-grid", f"'{format_address(at)}' is damaged: it is not a packed grid of the size it states.", at
            )
        return EncodedGrid()


class NumberRows(Field[tuple[tuple[float, ...], ...]]):
    """A list of rows of numbers. A short row is completed from `default_row`, and a long one is cut to its length."""

    _MAX_SHOWN = 100

    def __init__(
        self, help: str, default_row: tuple[float, ...], max_rows: int, **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__((), help, **options)
        self.when = lambda node: len(node.get(self.name)) <= self._MAX_SHOWN
        self.expected = "a list of lists of 3 or more numbers"
        self.default_row = default_row
        self.max_rows = max_rows

    def coerce(self, value: Any, at: Address) -> tuple[tuple[float, ...], ...]:
        """Checks full rows all at once, since a game may change one of thousands on any step."""
        with suppress(TypeError, ValueError):
            rows = np.asarray(value)
            is_whole = rows.shape[1:] == (len(self.default_row),) and len(rows) <= self.max_rows
            if is_whole and (np.abs(rows) <= MAX_NUMBER).all():
                return tuple(map(tuple, rows.tolist()))
        return super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and all(
            isinstance(row, list | tuple)
            and len(row) >= 3
            and all(is_number(it) and abs(it) <= MAX_NUMBER for it in row)
            for row in value
        )

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> tuple[tuple[float, ...], ...]:
        if len(value) > self.max_rows:
            diagnostics.error(
                "too-large", f"'{format_address(at)}' has {len(value):,} rows, and may have {self.max_rows:,}.", at
            )
            return ()
        return tuple([(*row, *self.default_row[len(row) :])[: len(self.default_row)] for row in value])

    def constraints(self) -> dict[str, Json]:
        return {"type": "array", "items": {"type": "array", "items": {"type": "number"}, "minItems": 3}}
