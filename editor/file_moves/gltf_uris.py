"""Rewrites the paths of a glTF or GLB file's buffers and images, and leaves every other byte as it is."""

import json
import re
import struct
from collections.abc import Mapping
from urllib.parse import quote, unquote

_URI = re.compile(rb'("uri"\s*:\s*)("(?!data:)(?:[^"\\]|\\.)*")')
_GLB_JSON_START = 20
_NOT_UTF_8 = re.compile("[\ud800-\udfff]")  # a URI can't hold such a name


def with_new_uris(content: bytes, new_names: Mapping[str, str]) -> tuple[bytes, set[str]]:
    """Returns the file's new content, and those of the old names that were replaced in it."""
    found = set()

    def rewritten(match: re.Match[bytes]) -> bytes:
        name = unquote(json.loads(match[2].decode(errors="replace")))
        if name not in new_names or _NOT_UTF_8.search(new_names[name]):
            return match[0]
        found.add(name)
        return match[1] + json.dumps(quote(new_names[name])).encode()

    if not content.startswith(b"glTF"):
        return _URI.sub(rewritten, content), found
    end = _GLB_JSON_START + int.from_bytes(content[12:16], "little")
    text, rest = _URI.sub(rewritten, content[_GLB_JSON_START:end].rstrip(b" \0")), content[end:]
    text += b" " * (-len(text) % 4)
    lengths = struct.pack("<II", _GLB_JSON_START + len(text) + len(rest), len(text))
    return content[:8] + lengths + b"JSON" + text + rest, found
