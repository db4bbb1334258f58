"""Reads which DLLs one of Windows' 64-bit PE binaries imports."""

import mmap
import struct
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.scene.problems import SceneError

_SIGNATURE_POINTER = 0x3C
_FILE_HEADER = struct.Struct("<4s2xH12xH2x")  # the signature, the number of sections and the optional header's size
_OPTIONAL_HEADER = struct.Struct("<H118xI")  # its kind, and the address of the import table
_SECTION = struct.Struct("<12xIII16x")
_IMPORT = struct.Struct("<12xI4x")  # the address of the DLL's name, which is 0 after the last
_PE32_PLUS = 0x20B
_MAX_NAME_BYTES = 260


class _Section(NamedTuple):
    address: int
    size: int
    offset: int


def imported_dlls(path: Path) -> list[str]:
    """Returns their names in lower case, or none for a 32-bit binary. Raises SceneError if the file is damaged."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return _imports(content)
    except (OSError, ValueError, struct.error) as error:
        raise SceneError.in_file(path, "bad-file", f"This library can't be read: {error}.") from None


def _imports(content: mmap.mmap) -> list[str]:
    [start] = struct.unpack_from("<I", content, _SIGNATURE_POINTER)
    signature, section_count, optional_size = _FILE_HEADER.unpack_from(content, start)
    if signature != b"PE\0\0":
        raise ValueError("it is not a Windows binary")
    kind, table = _OPTIONAL_HEADER.unpack_from(content, start + _FILE_HEADER.size)
    if kind != _PE32_PLUS or not table:
        return []
    first = start + _FILE_HEADER.size + optional_size
    sections = [_Section(*_SECTION.unpack_from(content, first + it * _SECTION.size)) for it in range(section_count)]
    names = []
    entry = _file_offset(table, sections)
    while address := _IMPORT.unpack_from(content, entry)[0]:
        offset = _file_offset(address, sections)
        names.append(content[offset : offset + _MAX_NAME_BYTES].partition(b"\0")[0].decode().lower())
        entry += _IMPORT.size
    return names


def _file_offset(address: int, sections: list[_Section]) -> int:
    for section in sections:
        if 0 <= address - section.address < section.size:
            return section.offset + address - section.address
    raise ValueError("an address is outside its sections")
