"""Finds the keys of call tracks in a raw node, since their arguments may name files."""

from collections.abc import Iterator

from diorama.runtime.scene.json_address import Address, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES


def call_keys_of(raw: Json) -> Iterator[tuple[Address, str, list[Json]]]:
    """Yields the address of each key's arguments, its handler's name, and the arguments."""
    holders: list[Address] = [("props",), ("overrides",), *_entries(raw, (INNER_OVERRIDES,))]
    for holder in holders:
        for clip in _entries(raw, (*holder, "clips")):
            for track in _entries(raw, (*clip, "tracks")):
                for at in _entries(raw, (*track, "keys")):
                    if isinstance(arguments := value_at(raw, (*at, "args")), list):
                        yield (*at, "args"), str(value_at(raw, (*at, "handler"))), arguments


def _entries(raw: Json, at: Address) -> list[Address]:
    value = value_at(raw, at)
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    return [(*at, key) for key in keys]
