"""Collision layers: the filter that says which bodies meet, and the fields that name layers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, Unpack

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json

DEFAULT_LAYER = "default"

Layers = tuple[str, ...]
Mask = Layers | None  # None stands for every layer

T = TypeVar("T", bound=Mask)


class CollisionFilter(NamedTuple):
    """The layers that a body is in, and the layers that it meets. A mask of None has every layer."""

    layers: frozenset[str] = frozenset({DEFAULT_LAYER})
    mask: frozenset[str] | None = None

    def accepts(self, other: CollisionFilter) -> bool:
        """Returns whether this mask has a layer of the other."""
        return bool(other.layers) if self.mask is None else not self.mask.isdisjoint(other.layers)

    def meets(self, other: CollisionFilter) -> bool:
        return self.accepts(other) and other.accepts(self)


@lru_cache(maxsize=1024)
def filter_of(layers: Layers, mask: Mask) -> CollisionFilter:
    return CollisionFilter(frozenset(layers), None if mask is None else frozenset(mask))


def layer_order(name: str) -> tuple[bool, str, str]:
    """A sort key that puts the default layer first, and the others in alphabetical order."""
    return name != DEFAULT_LAYER, name.casefold(), name


def with_renamed(names: Iterable[str], old: str, new: str) -> list[str]:
    return list(dict.fromkeys(new if it == old else it for it in names))


class LayerNames(Field[T]):
    """A list of collision layers, by name."""

    expected = "a list of layer names"

    def __init__(self, default: T, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(default, help, **FieldOptions(affects=Affects.NOTHING, incanto=Incanto.NO) | options)

    def coerce(self, value: Any, at: Address) -> T:
        """Also takes one name, or a set of names."""
        if isinstance(value, str):
            value = [value]
        elif isinstance(value, set | frozenset):
            value = sorted(value, key=str)
        elif isinstance(value, Iterable) and not isinstance(value, Mapping):
            value = list(value)
        return super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(name, str) and name.strip() for name in value)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Any:
        return tuple(dict.fromkeys(value))

    def constraints(self) -> dict[str, Json]:
        return {"type": "array", "items": {"type": "string", "pattern": r"\S"}}


class LayerMask(LayerNames[Mask]):
    """A list of collision layers that may be absent, which is not the same as empty."""

    def __init__(self, help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(None, help, **options)

    def accepts(self, value: Json) -> bool:
        return value is None or super().accepts(value)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Any:
        return None if value is None else super().convert(value, at, diagnostics)

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"type": ["array", "null"]}


class BlockingLayers(LayerMask):
    """The layers that block a line of sight or a camera. If it is absent, whatever its body meets blocks it."""

    def __init__(self, what: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__(f"The layers that block {what}. If absent, those that its own body meets do.", **options)
