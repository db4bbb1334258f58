"""Reads and strips Linux's 64-bit little-endian ELF binaries, so that a build needs no binutils.

Each function raises SceneError for a binary that is damaged.
"""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from diorama.runtime.scene.problems import SceneError

_MAGIC = b"\x7fELF\x02\x01"
_PROGRAM_HEADER = struct.Struct("<IIQQQQQQ")
_DYNAMIC_ENTRY = struct.Struct("<qQ")
_E_PHOFF, _E_SHOFF, _E_PHNUM, _E_SHNUM = 0x20, 0x28, 0x38, 0x3C
_HEADER_SIZE = 64
_PT_LOAD, _PT_DYNAMIC = 1, 2
_DT_NULL, _DT_NEEDED, _DT_STRTAB, _DT_SONAME, _DT_RPATH, _DT_RUNPATH = 0, 1, 5, 14, 15, 29
_DT_CHECKSUM = 0x6FFFFDF8  # the loader ignores this tag
_MAX_NAME_BYTES = 4096
_LEAST_SAVING = 0.05  # a binary that would shrink by less is copied unchanged


class _Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    address: int
    physical_address: int
    size: int
    memory_size: int
    alignment: int

    def cut(self, end: int) -> "_Segment":
        size = end - self.offset
        return self._replace(size=size, memory_size=size) if 0 < size < self.size else self


def is_elf(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC


def needed_libraries(path: Path) -> list[str]:
    """Returns the names of the shared libraries that a binary links to directly."""
    with _refusing_damage(path), path.open("rb") as stream:
        return list(_dynamic_strings(stream, _DT_NEEDED).values())


def soname(path: Path) -> str:
    """Returns the name by which other binaries link to a library."""
    with _refusing_damage(path), path.open("rb") as stream:
        return next(iter(_dynamic_strings(stream, _DT_SONAME).values()), path.name)


def read_portable(path: Path) -> bytes:
    """Returns a stripped binary that no longer looks for libraries in the folders of the machine that compiled it."""
    binary = read_stripped(path)
    with _refusing_damage(path):
        search_paths = _dynamic_strings(io.BytesIO(binary), _DT_RPATH, _DT_RUNPATH)
    for offset, folders in search_paths.items():
        if "ORIGIN" not in folders:
            binary = binary[:offset] + _DYNAMIC_ENTRY.pack(_DT_CHECKSUM, 0) + binary[offset + _DYNAMIC_ENTRY.size :]
    return binary


def read_stripped(path: Path, cut_at: int = 0) -> bytes:
    """Returns a binary with only the segments that the loader maps, which leaves out debug information.

    If `cut_at` is an offset inside a segment, that segment ends there.
    """
    with _refusing_damage(path):
        return _stripped(path, cut_at)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (struct.error, ValueError, LookupError):
        message = "This program or library is damaged. Install what it belongs to again, then build again."
        raise SceneError.in_file(path, "bad-file", message) from None


def _stripped(path: Path, cut_at: int) -> bytes:
    with path.open("rb") as stream:
        table_offset, segments = _read_segments(stream)
        segments = [it.cut(cut_at) for it in segments]
        loaded = sorted((it for it in segments if it.type == _PT_LOAD), key=lambda it: it.offset)
        if not loaded:
            return path.read_bytes()
        alignment = max(it.alignment for it in loaded) or 1
        content, shifts, shift = bytearray(), [], 0
        for segment in loaded:
            # patchelf puts segments after the debug information. They may move only by whole multiples of a page.
            shift += max(segment.offset - shift - len(content), 0) // alignment * alignment
            shifts.append((segment.offset, shift))
            _seek(stream, len(content) + shift)
            content += stream.read(max(segment.offset + segment.size - stream.tell(), 0))
    if len(content) > path.stat().st_size * (1 - _LEAST_SAVING):
        return path.read_bytes()

    def moved(offset: int) -> int:
        return offset - max((shift for start, shift in shifts if start <= offset), default=0)

    for index, segment in enumerate(segments):
        position = moved(table_offset) + index * _PROGRAM_HEADER.size
        _PROGRAM_HEADER.pack_into(content, position, *segment._replace(offset=moved(segment.offset)))
    struct.pack_into("<Q", content, _E_PHOFF, moved(table_offset))
    struct.pack_into("<Q", content, _E_SHOFF, 0)
    struct.pack_into("<HH", content, _E_SHNUM, 0, 0)
    return bytes(content)


def _read_segments(stream: BinaryIO) -> tuple[int, list[_Segment]]:
    """Returns the offset of the program header table, and its entries."""
    header = stream.read(_HEADER_SIZE)
    (offset,), (count,) = struct.unpack_from("<Q", header, _E_PHOFF), struct.unpack_from("<H", header, _E_PHNUM)
    _seek(stream, offset)
    segments = [_Segment(*it) for it in _PROGRAM_HEADER.iter_unpack(stream.read(count * _PROGRAM_HEADER.size))]
    _seek(
        stream,
        max((it.offset + it.size for it in segments if it.type in (_PT_LOAD, _PT_DYNAMIC) and it.size), default=0),
    )
    return offset, segments


def _seek(stream: BinaryIO, offset: int) -> None:
    """Raises ValueError if the offset lies outside the file."""
    if not 0 <= offset <= stream.seek(0, os.SEEK_END):
        raise ValueError(offset)
    stream.seek(offset)


def _dynamic_strings(stream: BinaryIO, *tags: int) -> dict[int, str]:
    """Returns the strings that the dynamic section gives for these tags, by the offsets of their entries."""
    segments = _read_segments(stream)[1]
    if not (dynamic := next((it for it in segments if it.type == _PT_DYNAMIC and it.size), None)):
        return {}
    stream.seek(dynamic.offset)
    entries = list(_DYNAMIC_ENTRY.iter_unpack(stream.read(dynamic.size)))
    entries = entries[: [tag for tag, _ in entries].index(_DT_NULL)]
    address = dict(entries)[_DT_STRTAB]
    holder, *_ = (it for it in segments if it.type == _PT_LOAD and it.address <= address < it.address + it.size)
    strings = {}
    for index, (tag, position) in enumerate(entries):
        if tag in tags:
            _seek(stream, holder.offset + address - holder.address + position)
            text = stream.read(_MAX_NAME_BYTES).partition(b"\0")[0]
            strings[dynamic.offset + index * _DYNAMIC_ENTRY.size] = os.fsdecode(text)
    return strings
