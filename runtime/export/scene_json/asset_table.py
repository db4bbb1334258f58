"""Merges asset entries from other files into a scene's `assets`."""

import re
from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from pathlib import Path

from diorama.runtime.scene.json_address import value_at, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import ASSET
from diorama.runtime.scene.urls import resolve_url, url_rebaser
from diorama.runtime.tree.files.uses import files_in_value


class AssetTable:
    """A scene's assets plus new entries. The scene is not changed: `added` holds the new entries."""

    def __init__(self, scene: SceneFile) -> None:
        assets = scene.data.get("assets")
        self.added: dict[str, Json] = {}
        self._folder = scene.folder
        self._entries = dict(assets) if isinstance(assets, dict) else {}

    def import_entry(self, key: str, entry: Json, folder: Path) -> str:
        """Adds an entry whose URL is relative to `folder`, and returns its $key. An equal entry is reused."""
        for found in files_in_value(ASSET, entry, ()):
            entry = with_value(entry, found.address, url_rebaser(folder, self._folder)(found.url))
        namesakes = self._keys_by_file[self._file_of(entry)]
        if equal := [it for it in namesakes if _without_url(self._entries[it]) == _without_url(entry)]:
            return "$" + (key if key in equal else equal[0])
        key = unique_name(key, self._entries)
        self.added[key] = self._entries[key] = entry
        namesakes.append(key)
        return f"${key}"

    @cached_property
    def _keys_by_file(self) -> defaultdict[Path | str | None, list[str]]:
        """Resolving a URL asks the file system, so each is resolved only once."""
        keys = defaultdict(list)
        for key, entry in self._entries.items():
            keys[self._file_of(entry)].append(key)
        return keys

    def _file_of(self, entry: Json) -> Path | str | None:
        url = _url_of(entry)
        return url and (resolve_url(url, self._folder) or url)


def _url_of(entry: Json) -> str | None:
    url = value_at(entry, ("url",))
    return url if isinstance(url, str) else None


def _without_url(entry: Json) -> Json:
    return entry if _url_of(entry) is None else entry | {"url": ""}


def unique_name(name: str, taken: Container[str]) -> str:
    """Returns the name, or the next one in its series that is not taken: Crate, Crate2, Crate3."""
    match = re.fullmatch(r"(.*?)(\d{0,9})", name, re.DOTALL)
    assert match is not None
    stem = match[1]
    digits = len(match[2])
    number = int(match[2] or 1)
    while name in taken:
        number += 1
        name = f"{stem}{number:0{digits}}"
    return name
