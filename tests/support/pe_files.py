"""Writes the smallest Windows binaries that name the DLLs they import."""

import struct

_SECTION_ADDRESS, _SECTION_OFFSET = 0x1000, 0x200


def write_pe(path, *imports):
    table, names = b"", b""
    for name in imports:
        table += struct.pack("<12xI4x", _SECTION_ADDRESS + 20 * (len(imports) + 1) + len(names))
        names += name.encode() + b"\0"
    section = table + bytes(20) + names
    headers = struct.pack("<2s58xI", b"MZ", 64) + struct.pack("<4sHH12xH2x", b"PE", 0x8664, 1, 240)
    headers += struct.pack("<H118xI116x", 0x20B, _SECTION_ADDRESS)
    headers += struct.pack("<8sIIII16x", b".rdata", len(section), _SECTION_ADDRESS, len(section), _SECTION_OFFSET)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(headers.ljust(_SECTION_OFFSET, b"\0") + section)
    return path
