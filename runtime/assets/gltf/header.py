"""Splits a glTF or GLB file into its JSON and its binary chunk."""

import json
import struct

from diorama.runtime.assets.model import AssetError
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

_MAX_JSON_VALUES = 4_000_000


def damaged(cause: str) -> AssetError:
    return AssetError(f"It is damaged: {cause}.")


def read_header(data: bytes) -> Json:
    """Returns the JSON object of a glTF or GLB file, with its entries unchecked. Raises AssetError."""
    is_binary = data.startswith(b"glTF")
    text = bytes(_chunk(data, 12, b"JSON")).rstrip(b"\0") if is_binary else data
    if sum(map(text.count, (b",", b"[", b"{"))) > _MAX_JSON_VALUES:
        raise AssetError(f"Its JSON holds more than {_MAX_JSON_VALUES:,} values.")
    try:
        header = json.loads(text.decode(json.detect_encoding(text), "replace"))
    except json.JSONDecodeError as error:
        if error.pos or is_binary:
            raise damaged(f"its JSON is wrong at line {error.lineno}, column {error.colno}") from None
        header = None
    except (RecursionError, ValueError):
        raise damaged("its JSON is nested too deeply, or has a number that is too long") from None
    if not isinstance(header, dict):
        raise AssetError("It is not a glTF or GLB file.")
    return header


def check_version(header: Json) -> None:
    asset = header.get("asset")
    version = asset.get("minVersion", asset.get("version", "2.0")) if isinstance(asset, dict) else "2.0"
    if str(version).partition(".")[0] != "2":
        raise AssetError(f"It is glTF version {excerpt(version)}, and only version 2 is read.")


def binary_chunk(data: bytes) -> memoryview | None:
    """Returns the buffer that a GLB file holds, if it has one."""
    start = 20 + int.from_bytes(data[12:16], "little")
    has_one = data.startswith(b"glTF") and data[start + 4 : start + 8] == b"BIN\0"
    return _chunk(data, start, b"BIN\0") if has_one else None


def _chunk(data: bytes, start: int, kind: bytes) -> memoryview:
    if len(data) < start + 8:
        raise damaged("the file is cut short")
    if (version := int.from_bytes(data[4:8], "little")) != 2:
        raise AssetError(f"It is GLB version {version}, and only version 2 is read.")
    length, found = struct.unpack_from("<I4s", data, start)
    if found != kind:
        raise damaged("it does not start with a JSON chunk")
    if len(data) < start + 8 + length:
        raise damaged("the file is cut short")
    return memoryview(data)[start + 8 : start + 8 + length]
