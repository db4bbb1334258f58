"""The values of Godot's text format. Users' text reaches a file only through `quoted`, or as a file's safe name."""

import base64
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from diorama.runtime.geometry.rotations import Array

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_NOT_IN_NAMES = re.compile('[.:@/"%\0-\x1f\ud800-\udfff]')


class Literal(str):
    """A value that is already in Godot's syntax, such as `Vector2(1, 2)`."""

    __slots__ = ()


class Resource:
    """A resource that is stored inside the file that uses it. Equal ones are stored once."""

    __slots__ = ("key", "properties", "type")

    def __init__(self, type_name: str, properties: dict[str, Any] | None = None, /, **more: Any) -> None:
        self.type = type_name
        self.properties = (properties or {}) | more
        self.key = f"{type_name}{self.properties}"

    def __repr__(self) -> str:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resource) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class ExternalResource(Resource):
    """A resource in a file of its own."""

    __slots__ = ()

    def __init__(self, type_name: str, path: str) -> None:
        super().__init__(type_name, path=path)


def quoted(text: str) -> str:
    if text.isidentifier():
        return f'"{text}"'
    return '"' + _UNWRITABLE.sub("\ufffd", text).replace("\\", "\\\\").replace('"', '\\"').replace("\r", "\\r") + '"'


def node_name(text: str) -> str:
    """Returns a name without the characters that Godot forbids in one."""
    return _NOT_IN_NAMES.sub("_", text).strip() or "Node"


def unique_name(name: str, taken: set[str]) -> str:
    """Returns the name, numbered if it is taken, and adds it to `taken`."""
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}_{number}"
    taken.add(unique)
    return unique


def string_name(text: str) -> Literal:
    return Literal("&" + quoted(text))


def constructed(type_name: str, parts: Iterable[float]) -> Literal:
    """Returns a value such as `Rect2(0, 0, 8, 8)`, with the seven digits that Godot's floats hold."""
    return Literal(f"{type_name}({', '.join([f'{part + 0.0:.7g}' for part in parts])})")


def vector(parts: Sequence[float]) -> Literal:
    return constructed(f"Vector{len(parts)}", parts)


def packed(type_name: str, values: Any) -> Literal:
    return constructed(f"Packed{type_name}Array", np.round(np.ravel(values), 6).tolist())


def packed_bytes(content: bytes) -> Literal:
    return Literal(f'PackedByteArray("{base64.b64encode(content).decode()}")')


def color(parts: Sequence[float]) -> Literal:
    """Returns an sRGB colour, which is opaque unless it has a fourth part."""
    return constructed("Color", [round(part, 4) for part in (*parts, 1.0)[:4]])


def srgb(linear: Any) -> Array:
    values = np.maximum(linear, 0.0)
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)


def color_from_linear(parts: Sequence[float]) -> Literal:
    return color([*srgb(parts[:3]).tolist(), *parts[3:]])


WHITE = color((1, 1, 1))
