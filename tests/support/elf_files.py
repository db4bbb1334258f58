"""A very small ELF library, with the parts that a build reads and strips."""

import struct

_LOAD, _DYNAMIC = 1, 2
_NEEDED, _STRING_TABLE, _SONAME, _RUN_PATH = 1, 5, 14, 29
_PROGRAM_HEADER_SIZE = 56


def small_library():
    """It is libsmall.so.1, needs libc.so.6, looks in /opt/lib, and has debug information between its segments."""
    strings_at, dynamic_at, address = 232, 512, 4096
    strings = b"\0libc.so.6\0libsmall.so.1\0/opt/lib\0"
    dynamic = struct.pack("<10Q", _NEEDED, 1, _SONAME, 11, _RUN_PATH, 25, _STRING_TABLE, strings_at, 0, 0)
    segments = [
        (_LOAD, 0, 0, strings_at + len(strings)),
        (_LOAD, dynamic_at, address, len(dynamic)),
        (_DYNAMIC, dynamic_at, address, len(dynamic)),
    ]
    content = struct.pack(
        "<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 3, 62, 1, 0, 64, 0, 0, 64, _PROGRAM_HEADER_SIZE, len(segments), 0, 0, 0
    )
    for kind, offset, start, size in segments:
        content += struct.pack("<IIQQQQQQ", kind, 4, offset, start, start, size, size, 16)
    return (content + strings).ljust(dynamic_at, b"?") + dynamic
